#include "ir/import.hpp"

#include <vector>

#include "ir/constants.hpp"
#include "ir/decorations.hpp"
#include "support/stack.hpp"

namespace sinter::ir {

using grammar::Decoration;

Value import_declaration(Module& target, const Module& source, Value original) {
  if (stack_is_low())
    return on_fresh_stack([&] { return import_declaration(target, source, original); });
  const Inst& inst = source[original];
  const Value type = inst.type ? import_declaration(target, source, inst.type) : Value();
  std::vector<Value> operands;
  for (const Value operand : inst.operands()) {
    const bool is_length = inst.op == Op::TypeArray && !operands.empty();
    operands.push_back(is_length ? make_uint(target, member_count(source, original).value_or(0))
                                 : import_declaration(target, source, operand));
  }
  const InstSpec spec = {inst.op, type, operands, inst.literals()};
  const bool has_layout =
      inst.op == Op::TypeStruct || (inst.op == Op::TypeArray && !is_handle(target[operands[0]]));
  if (!has_layout) return target.intern(spec);
  const Value copy = target.create(spec);
  import_annotations(target, copy, source, original);
  target.declare(Section::Globals, copy);
  return copy;
}

void import_annotations(Module& target, Value copy, const Module& source, Value original) {
  for (const Value name : source.list(source[original].names)) {
    target.annotate(copy, source[name].spec());
  }
  for (const Value annotation : source.list(source[original].decorations)) {
    switch (decoration_of(source[annotation].spec())) {
      case Decoration::DescriptorSet:
      case Decoration::Binding:
      case Decoration::Block:
      case Decoration::Offset:
      case Decoration::ArrayStride:
      case Decoration::MatrixStride:
      case Decoration::RowMajor:
      case Decoration::ColMajor: target.annotate(copy, source[annotation].spec()); break;
      default: break;
    }
  }
}

}  // namespace sinter::ir
