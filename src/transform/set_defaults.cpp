// A default is no more than a literal: nothing in the IR is derived from it.

#include "transform/set_defaults.hpp"

#include <string>

#include "eval/evaluate.hpp"
#include "ir/constants.hpp"
#include "ir/decorations.hpp"
#include "support/failure.hpp"
#include "transform/specialize.hpp"

namespace sinter::transform {
namespace {

using namespace ir;

bool is_for(const Module& module, const Specialization& request, Value constant, uint32_t id) {
  const auto* name = std::get_if<std::string>(&request.constant);
  return name != nullptr ? *name == name_of(module, constant)
                         : std::get<uint32_t>(request.constant) == id;
}

void set_default(Module& module, Value constant, uint64_t bits) {
  const Value type = module[constant].type;
  const TypeFacts kind = facts(module, type);
  if (kind.kind == ScalarKind::Bool) {
    return module.define(constant,
                         {bits != 0 ? Op::SpecConstantTrue : Op::SpecConstantFalse, type});
  }
  module.define(constant, {Op::SpecConstant, type, {}, spelling_of(kind, bits)});
}

}  // namespace

void set_defaults(Module& module, std::span<const Specialization> values) {
  IdSet<Value> not_positive;
  for (const Value value : module.insts(Section::Globals)) {
    const Inst& inst = module[value];
    if (inst.op == Op::TypeArray && not_positive.contains(inst.array_length())) {
      fail(ErrorKind::InvalidOption, "the default would give an array a length below 1");
    }
    const std::optional<uint32_t> id = decoration_value(module, value, grammar::Decoration::SpecId);
    if (!id || !eval::is_settable(inst)) continue;
    for (const Specialization& request : values) {
      if (!is_for(module, request, value, *id)) continue;
      const TypeFacts type = facts_of(module, value);
      const std::optional<uint64_t> bits = encode_specialization(type, request);
      const bool is_raw = std::holds_alternative<Specialization::Bits>(request.value);
      if (!bits || (is_raw && *bits > width_mask(type.width))) {
        fail(ErrorKind::InvalidOption,
             "the value does not fit the type of specialisation constant ", *id);
      }
      set_default(module, value, *bits);
      not_positive.erase(value);
      if (*bits == 0 || is_negative(type, *bits)) not_positive.insert(value);
    }
  }
}

}  // namespace sinter::transform
