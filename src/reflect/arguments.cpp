#include "reflect/arguments.hpp"

#include "ir/decorations.hpp"
#include "ir/types.hpp"

namespace sinter::reflecting {
namespace {

reflection::ArgumentKind argument_kind(const ir::Inst& type) {
  using Kind = reflection::ArgumentKind;
  using enum ir::Op;
  if (is_pointer(type)) {
    switch (type.storage_class()) {
      case grammar::StorageClass::CrossWorkgroup: return Kind::Global;
      case grammar::StorageClass::UniformConstant: return Kind::Constant;
      case grammar::StorageClass::Workgroup: return Kind::Local;
      // A struct that is passed by value.
      case grammar::StorageClass::Function: return Kind::Value;
      default: return Kind::Other;
    }
  }
  if (type.op == TypeImage) return Kind::Image;
  if (type.op == TypeSampler) return Kind::Sampler;
  const bool is_value =
      type.op == TypeInt || type.op == TypeFloat || type.op == TypeVector || type.op == TypeStruct;
  return is_value ? Kind::Value : Kind::Other;
}

std::optional<uint32_t> access_qualifier(const ir::Inst& type) {
  constexpr uint32_t kLiteralsWithQualifier = 7;
  const bool has_one =
      type.op == ir::Op::TypePipe ||
      (type.op == ir::Op::TypeImage && type.literal_count == kLiteralsWithQualifier);
  return has_one ? std::optional(type.literals().back()) : std::nullopt;
}

}  // namespace

std::vector<reflection::Argument> arguments_of(const ir::Module& module, ir::Value function,
                                               TypeTable& types) {
  std::vector<reflection::Argument> arguments;
  for (const ir::Value param : module[module[function].body()].params) {
    const ir::Value type = module[param].type;
    const ir::Value pointee = pointee_of(module, param);
    arguments.push_back({ir::name_of(module, param), argument_kind(module[type]),
                         types.index_of(pointee ? pointee : type), access_qualifier(module[type])});
  }
  return arguments;
}

}  // namespace sinter::reflecting
