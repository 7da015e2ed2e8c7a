#include "ir/kernels.hpp"

#include "ir/decorations.hpp"
#include "ir/types.hpp"

namespace sinter::ir {

bool is_pointer_bitcast(const Module& module, const InstSpec& spec) {
  return spec.op == Op::Bitcast && module[spec.type].op == Op::TypePointer &&
         pointee_of(module, spec.operands[0]);
}

bool has_attribute(const Module& module, Value param, grammar::FunctionParameterAttribute wanted) {
  for (const Value value : module.list(module[param].decorations)) {
    const Inst& annotation = module[value];
    if (decoration_of(annotation.spec()) == grammar::Decoration::FuncParamAttr &&
        annotation.literals().back() == static_cast<uint32_t>(wanted)) {
      return true;
    }
  }
  return false;
}

bool only_relaxes(const Module& module, Value decorations) {
  const Inst& first = module[decorations];
  return is_kernel(module) && first.op == Op::Decorate && !first.next &&
         decoration_of(first.spec()) == grammar::Decoration::FPFastMathMode;
}

bool ignores_special_values(const Module& module, Value decorations) {
  using enum grammar::FPFastMathMode;
  constexpr uint32_t kAll = mask_of(NotNaN, NotInf, NSZ);
  return is_fast(module, decorations) || (only_relaxes(module, decorations) &&
                                          (module[decorations].literals().back() & kAll) == kAll);
}

bool is_fast(const Module& module, Value decorations) {
  return only_relaxes(module, decorations) &&
         (module[decorations].literals().back() & mask_of(grammar::FPFastMathMode::Fast)) != 0;
}

}  // namespace sinter::ir
