#include "ir/inlined_locations.hpp"

#include <unordered_map>
#include <vector>

#include "ir/constants.hpp"
#include "ir/debug_info.hpp"
#include "ir/walk.hpp"

namespace sinter::ir {
namespace {

using namespace debug_operand;

Value operand_or_null(const Inst& inst, size_t index) {
  return index < inst.operand_count ? inst.operand(index) : Value();
}

class Marker {
 public:
  Marker(Module& module, const Location& call)
      : module_(module), call_scope_(module[call.debug_scope]) {
    const Value line =
        call.debug_line ? module[call.debug_line].operand(kLineStart) : make_uint(module, 0);
    site_ = inlined_at(line, call_scope_.operand(kScopeScope),
                       operand_or_null(call_scope_, kScopeInlinedAt));
  }

  void mark(Value value) {
    const LocationId before = module_[value].location;
    Location location = module_[before];
    if (!location.debug_scope) return;
    LocationId& after = locations_[before.index()];
    if (!after) {
      Value& scope = scopes_[location.debug_scope.index()];
      if (!scope) scope = inlined_scope(module_[location.debug_scope]);
      location.debug_scope = scope;
      after = module_.add_location(location);
    }
    module_.edit(value).location = after;
  }

 private:
  /// A chain of inlinings longer than this is cut short, which keeps the work linear.
  static constexpr int kMaxChain = 32;

  Value make(DebugOp op, Values arguments) {
    std::vector<Value> operands = {call_scope_.operand(0)};
    for (const Value argument : arguments) {
      if (argument) operands.push_back(argument);
    }
    return module_.create({Op::ExtInst, call_scope_.type, operands, {static_cast<uint32_t>(op)}});
  }

  Value inlined_at(Value line, Value scope, Value outer) {
    const Value record = make(DebugOp::DebugInlinedAt, {line, scope, outer});
    module_.declare(Section::Globals, record);
    return record;
  }

  /// `chain` with the new call site at its outer end.
  Value extended(Value chain, int length) {
    const Inst& link = module_[chain];
    if (length == kMaxChain || debug_op(module_, link.spec()) != DebugOp::DebugInlinedAt ||
        link.operand_count <= kInlinedAtScope) {
      return site_;
    }
    Value& longer = chains_[chain.index()];
    if (!longer) {
      longer = inlined_at(link.operand(kInlinedAtLine), link.operand(kInlinedAtScope),
                          extended(operand_or_null(link, kInlinedAtOuter), length + 1));
    }
    return longer;
  }

  Value inlined_scope(const Inst& scope) {
    return make(DebugOp::DebugScope,
                {scope.operand(kScopeScope), extended(operand_or_null(scope, kScopeInlinedAt), 0)});
  }

  Module& module_;
  const Inst& call_scope_;
  Value site_;
  std::unordered_map<uint32_t, LocationId> locations_;
  std::unordered_map<uint32_t, Value> scopes_;
  std::unordered_map<uint32_t, Value> chains_;
};

}  // namespace

void mark_inlined(Module& module, RegionId region, LocationId call) {
  const Location site = module[call];
  if (!site.debug_scope) return;
  Marker marker(module, site);
  walk(module, region, [&](Value value, const Inst& /*inst*/) {
    marker.mark(value);
    for (const Value record : module.list(module.first_record(value))) marker.mark(record);
  });
}

}  // namespace sinter::ir
