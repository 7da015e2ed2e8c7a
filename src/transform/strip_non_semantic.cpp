// SPV_KHR_non_semantic_info lets only non-semantic instructions use the result of one, so they can
// all go together.

#include "transform/strip_non_semantic.hpp"

#include <algorithm>
#include <array>
#include <string>

#include "ir/debug_info.hpp"
#include "ir/declarations.hpp"
#include "ir/decorations.hpp"
#include "ir/walk.hpp"
#include "support/failure.hpp"

namespace sinter::transform {
namespace {

using namespace ir;
using grammar::Decoration;

constexpr std::array<std::string_view, 4> kExtensions = {
    "SPV_GOOGLE_hlsl_functionality1", "SPV_GOOGLE_user_type", "SPV_KHR_non_semantic_info",
    "SPV_KHR_relaxed_extended_instruction"};

bool is_non_semantic(const Module& module, const Inst& inst) {
  const Inst& import = is_ext_inst(inst.op) ? module[inst.operand(0)] : inst;
  return import.op == Op::ExtInstImport &&
         (set_of(import) == ExtSet::NonSemantic || set_of(import) == ExtSet::DebugInfo);
}

class Stripper {
 public:
  explicit Stripper(Module& module) : module_(module) {}

  void run() {
    for (uint32_t index = 1; index < module_.value_count(); ++index) {
      module_.drop_records(Value(index));
      strip_location(Value(index));
      strip_decorations(Value(index));
    }
    rewrite_all(module_, [&](Value value, const Inst& inst) { strip(value, inst); });
    // Debug info keeps the whole source text in strings.
    for (const Value value : module_.insts(Section::Sources)) {
      if (module_[value].op == Op::String && !used_.contains(value)) module_.remove(value);
    }
    for (const std::string_view name : kExtensions) remove_extension(module_, name);
    if (!has_string_decoration_) remove_extension(module_, "SPV_GOOGLE_decorate_string");
  }

 private:
  void strip(Value value, const Inst& inst) {
    if (is_non_semantic(module_, inst)) return module_.remove(value);
    for (const Value operand : inst.operands()) {
      if (is_non_semantic(module_, module_[operand])) {
        unsupported("code that depends on a non-semantic instruction");
      }
      used_.insert(operand);
    }
  }

  void strip_location(Value value) {
    const Location location = module_[module_[value].location];
    if (location.line) used_.insert(module_[location.line].operand(0));
    if (!location.debug_line && !location.debug_scope) return;
    if (location.line && !lines_.get(location.line)) {
      lines_[location.line] = module_.add_location({location.line});
    }
    module_.edit(value).location = lines_.get(location.line);
  }

  static bool is_for_reflection(const Inst& annotation) {
    const Decoration decoration = decoration_of(annotation.spec());
    return decoration == Decoration::UserSemantic || decoration == Decoration::UserTypeGOOGLE ||
           decoration == Decoration::CounterBuffer;
  }

  void strip_decorations(Value value) {
    filter_decorations(module_, value, [&](const Inst& annotation) {
      if (is_for_reflection(annotation)) return false;
      has_string_decoration_ |=
          annotation.op == Op::DecorateString || annotation.op == Op::MemberDecorateString;
      return true;
    });
  }

  Module& module_;
  IdSet<Value> used_;
  /// For each OpLine, the location that has nothing else.
  IdMap<Value, LocationId> lines_;
  bool has_string_decoration_ = false;
};

}  // namespace

void strip_non_semantic(Module& module) { Stripper(module).run(); }

}  // namespace sinter::transform
