// SPV_KHR_non_semantic_info lets only non-semantic instructions use the result of one, so they can
// all go together.

#include "transform/strip_non_semantic.hpp"

#include <algorithm>
#include <array>
#include <string>

#include "ir/debug_info.hpp"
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
    strip_extensions();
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

  bool is_for_reflection(Value annotation) const {
    const Decoration decoration = decoration_of(module_[annotation].spec());
    return decoration == Decoration::UserSemantic || decoration == Decoration::UserTypeGOOGLE ||
           decoration == Decoration::CounterBuffer;
  }

  /// Copies of an instruction share a list, so this makes a new one.
  void strip_decorations(Value value) {
    const Value first = module_[value].decorations;
    bool is_changed = false;
    for (const Value annotation : module_.list(first)) {
      const Op op = module_[annotation].op;
      const bool stays = !is_for_reflection(annotation);
      is_changed |= !stays;
      has_string_decoration_ |=
          stays && (op == Op::DecorateString || op == Op::MemberDecorateString);
    }
    if (!is_changed) return;
    module_.edit(value).decorations = {};
    for (const Value annotation : module_.list(first)) {
      if (!is_for_reflection(annotation)) module_.annotate(value, module_[annotation].spec());
    }
  }

  void strip_extensions() {
    for (const Value value : module_.insts(Section::Header)) {
      if (module_[value].op != Op::Extension) continue;
      const std::string name = decode_string(module_[value].literals());
      if (std::ranges::count(kExtensions, name) != 0 ||
          (name == "SPV_GOOGLE_decorate_string" && !has_string_decoration_)) {
        module_.remove(value);
      }
    }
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
