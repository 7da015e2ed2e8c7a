#include "pipeline/declarations.hpp"

#include <algorithm>
#include <bit>
#include <optional>
#include <string>
#include <vector>

#include "analysis/layout.hpp"
#include "analysis/memory.hpp"
#include "ir/declarations.hpp"
#include "ir/decorations.hpp"
#include "ir/versions.hpp"
#include "pipeline/mistakes.hpp"
#include "stage/members.hpp"
#include "stage/ports.hpp"
#include "stage/spec_constants.hpp"
#include "stage/variables.hpp"

namespace sinter::pipeline {
namespace {

using namespace ir;
using grammar::Decoration;
using grammar::StorageClass;

/// Such as "set 0, binding 1 is taken by albedo".
template <class... Parts>
[[noreturn]] void clash(const std::string& owner, const Parts&... place) {
  mistake(place..., " is taken", owner.empty() ? "" : " by ", printable(owner),
          ", which is not declared alike");
}

bool has_32_bit_numbers(const ir::Module& module, Value type) {
  return facts(module, type).kind != ScalarKind::None && facts(module, type).width == 32;
}

/// Of a scalar or a vector. It is also their stride in an array.
uint32_t alignment_of(const ir::Module& module, Value type) {
  return analysis::kWordBytes * std::bit_ceil(uint32_t{facts(module, type).lanes});
}

/// Several may alias one descriptor, or be the halves of a combined one.
std::vector<Value> variables_at(const ir::Module& module, stage::Binding binding) {
  std::vector<Value> variables = declarations_of(module, Op::Variable);
  std::erase_if(variables, [&](Value each) { return stage::binding_of(module, each) != binding; });
  return variables;
}

/// The way to the part of `block` that starts at `offset` and is of the type `wanted`.
std::optional<std::vector<uint32_t>> path_to_member(const ir::Module& module, Value block,
                                                    uint64_t offset, Value wanted) {
  std::vector<uint32_t> path;
  analysis::MemberLayout layout;
  for (Value type = block; !layout.is_row_major;) {
    const std::optional<uint32_t> index = analysis::part_at(module, type, offset, layout);
    if (!index) break;
    path.push_back(*index);
    type = member_type(module, type, *index);
    const bool is_same_array =
        module[type].op == Op::TypeRuntimeArray && module[wanted].op == Op::TypeRuntimeArray &&
        module[type].operand(0) == module[wanted].operand(0) &&
        analysis::stride_of(module, type) == alignment_of(module, module[type].operand(0));
    if (offset == 0 && (type == wanted || is_same_array)) return path;
  }
  return std::nullopt;
}

/// A run-time array takes all the bytes from its offset on, and must be the last member.
void expect_room(const ir::Module& module, Value block, uint32_t offset, Value type) {
  const Inst& members = module[block];
  const uint32_t bytes = module[type].op == Op::TypeRuntimeArray
                             ? UINT32_MAX
                             : analysis::kWordBytes * facts(module, type).lanes;
  uint64_t within = offset;
  analysis::MemberLayout layout;
  if (const auto index = analysis::part_at(module, block, within, layout, bytes))
    clash(name_of(module, block, index), "offset ", offset);
  if (members.operand_count != 0 && module[members.operands().back()].op == Op::TypeRuntimeArray)
    mistake("no member can be added to a buffer that has a run-time array");
}

}  // namespace

template <class Declare>
stage::Place Declarations::once(const Request& request, Declare declare) {
  if (!answers_.contains(request)) answers_.emplace(request, declare());
  return answers_.at(request);
}

std::string_view Declarations::kept(std::string_view name) const {
  constexpr size_t kLongest = 1024;
  if (name.size() > kLongest) mistake("a name has more than ", kLongest, " bytes");
  return keeps_names_ ? name : "";
}

stage::Place Declarations::varying(StorageClass storage, uint32_t location, Value type,
                                   bool is_flat, std::string_view name) {
  return once({storage, type, location, {is_flat ? 1U : 0U}}, [&]() -> stage::Place {
    const ShaderStage kind = stage_.kind();
    const bool is_input = storage == StorageClass::Input;
    if (kind == ShaderStage::Compute || kind == ShaderStage::Task ||
        (kind == ShaderStage::Mesh && is_input)) {
      mistake(stage_.description(), " cannot have an ", is_input ? "input" : "output");
    }
    if (location >= stage::kMaxLocations)
      mistake("a Location must be below ", stage::kMaxLocations);
    const bool is_arrayed = module_[type].op == Op::TypeArray;
    const Value element = is_arrayed ? module_[type].operand(0) : type;
    if (!has_32_bit_numbers(module_, element)) mistake("a varying needs 32-bit numbers");
    const bool is_interpolated = is_input && kind == ShaderStage::Fragment;
    is_flat = is_interpolated && (is_flat || facts(module_, element).kind == ScalarKind::Int);

    for (const stage::Leaf& leaf : leaves_of(stage_, storage)) {
      if (!leaf.covers(location) || leaf.index != 0) continue;
      const Value whole = leaf.place.variable;
      const bool is_alike = stage_.is_arrayed(whole)
                                ? leaf.place.path.empty() && pointee_of(module_, whole) == type
                                : leaf.type == type;
      if (is_alike && leaf.slot == 4 * location &&
          (!is_interpolated || leaf.qualifiers.has(stage::Qualifier::Flat) == is_flat)) {
        return leaf.place;
      }
      clash(leaf.name, "Location ", location);
    }
    const Value variable = add_varying(stage_, storage, type, location, 0,
                                       is_flat ? stage::Qualifier::Flat : stage::Qualifiers());
    if (stage_.is_per_vertex(variable) != is_arrayed) {
      mistake("that varying of ", stage_.description(), " must ", is_arrayed ? "not " : "",
              "be an array, with an element for each vertex");
    }
    stage_.name_variable(variable, kept(name));
    return {variable};
  });
}

stage::Place Declarations::built_in(StorageClass storage, uint32_t which, Value type) {
  if (storage != StorageClass::Input && storage != StorageClass::Output)
    mistake("a built-in is an Input or an Output");
  if (grammar::find_enumerant(grammar::OperandKind::BuiltIn, which) == nullptr)
    mistake(which, " is not a built-in");
  if (!facts(module_, type).is_data) mistake("a built-in needs a type of data");
  stage::Place place = stage_.built_in(storage, grammar::BuiltIn{which}, type);
  if (!place.path.empty() && stage_.is_arrayed(place.variable))
    mistake("built-in ", which, " is in a block for each vertex, which no one pointer reaches");
  if (type_at(module_, pointee_of(module_, place.variable), place.path) != type)
    clash(name_of(module_, place.variable), "built-in ", which);
  // Vulkan asks for these, and a pass has no other way to give them.
  using grammar::ExecutionMode;
  if (grammar::BuiltIn{which} == grammar::BuiltIn::FragDepth)
    stage_.add_mode(ExecutionMode::DepthReplacing);
  if (grammar::BuiltIn{which} == grammar::BuiltIn::FragStencilRefEXT)
    stage_.add_mode(ExecutionMode::StencilRefReplacingEXT);
  if (stage::is_per_patch(module_, place.variable) &&
      !stage::is_declared(module_, place.variable, Decoration::Patch)) {
    decorate(module_, place.variable, Decoration::Patch);
  }
  return place;
}

std::vector<Value> Declarations::find_blocks(StorageClass storage, stage::Binding binding) const {
  if (storage == StorageClass::PushConstant) {
    const Value block = stage::find_push_constants(module_);
    return block ? std::vector{block} : std::vector<Value>();
  }
  std::vector<Value> blocks = variables_at(module_, binding);
  for (const Value variable : blocks) {
    // The optimiser trusts a buffer that says it is never written.
    const bool is_alike =
        module_[pointee_of(module_, variable)].op == Op::TypeStruct &&
        analysis::is_uniform_buffer(module_, variable) == (storage == StorageClass::Uniform) &&
        (storage == StorageClass::Uniform ||
         (!stage::is_declared(module_, variable, Decoration::NonWritable) &&
          !stage::is_declared(module_, variable, Decoration::NonReadable)));
    if (!is_alike) clash(name_of(module_, variable), binding.text());
  }
  return blocks;
}

stage::Place Declarations::member(StorageClass storage, stage::Binding binding, uint32_t offset,
                                  Value type, std::string_view name) {
  const bool is_array =
      storage == StorageClass::StorageBuffer && module_[type].op == Op::TypeRuntimeArray;
  const Value element = is_array ? module_[type].operand(0) : type;
  if (!has_32_bit_numbers(module_, element)) mistake("a member needs 32-bit numbers");
  if (offset % alignment_of(module_, element) != 0 || offset > INT32_MAX)
    mistake("the offset must be a multiple of ", alignment_of(module_, element), ", below 2 GiB");
  return once({storage, type, offset, binding},
              [&] { return add_member(storage, binding, offset, type, kept(name)); });
}

stage::Place Declarations::add_member(StorageClass storage, stage::Binding binding, uint32_t offset,
                                      Value type, std::string_view name) {
  const std::vector<Value> blocks = find_blocks(storage, binding);
  for (const Value block : blocks) {
    if (auto path = path_to_member(module_, pointee_of(module_, block), offset, type)) {
      stage_.use_variable(block);
      return {block, *std::move(path)};
    }
  }
  for (const Value block : blocks) expect_room(module_, pointee_of(module_, block), offset, type);
  if (module_[type].op == Op::TypeRuntimeArray) {
    const Value element = module_[type].operand(0);
    type = module_.create({Op::TypeRuntimeArray, {}, {element}});
    decorate(module_, type, Decoration::ArrayStride, {alignment_of(module_, element)});
    module_.declare(Section::Globals, type);
  }
  if (!blocks.empty()) {
    const Value block = blocks.front();
    stage::Place added = extend_block(stage_, block, {type, offset, name}, "a new member");
    for (auto& [request, place] : answers_) {
      if (place.variable == block) place.variable = added.variable;
    }
    return added;
  }
  const bool is_old_buffer = storage == StorageClass::StorageBuffer && !is_at_least(module_, 1, 3);
  stage::Place added =
      add_block(stage_, is_old_buffer ? StorageClass::Uniform : storage, {type, offset, name},
                is_old_buffer ? Decoration::BufferBlock : Decoration::Block);
  if (storage != StorageClass::PushConstant) bind_at(module_, added.variable, binding);
  return added;
}

stage::Place Declarations::handle(stage::Binding binding, Value type, std::string_view name) {
  if (!is_handle(module_[innermost_element(module_, type)]))
    mistake("a binding needs the type of an image or a sampler, or of an array of them");
  return once({StorageClass::UniformConstant, type, 0, binding}, [&]() -> stage::Place {
    const std::vector<Value> variables = variables_at(module_, binding);
    for (const Value variable : variables) {
      if (pointee_of(module_, variable) != type) continue;
      stage_.use_variable(variable);
      return {variable};
    }
    if (!variables.empty()) clash(name_of(module_, variables.front()), binding.text());
    const Value added = stage_.add_variable(StorageClass::UniformConstant, type);
    bind_at(module_, added, binding);
    stage_.name_variable(added, kept(name));
    return {added};
  });
}

Value Declarations::constant(uint32_t id, Value initial, std::string_view name) {
  const Inst& given = module_[initial];
  if (!facts(module_, given.type).is_scalar()) mistake("a specialisation constant is a scalar");
  const Op op = given.op == Op::ConstantTrue    ? Op::SpecConstantTrue
                : given.op == Op::ConstantFalse ? Op::SpecConstantFalse
                                                : Op::SpecConstant;
  const auto declare = [&]() -> stage::Place {
    const Value found = stage::find_spec_constant(module_, id);
    if (!found)
      return {add_spec_constant(stage_, {op, given.type, {}, given.literals()}, id, kept(name))};
    const Inst& there = module_[found];
    const bool is_alike = there.op == op && there.type == given.type &&
                          std::ranges::equal(there.literals(), given.literals());
    if (!is_alike) clash(name_of(module_, found), "specialisation constant ", id);
    return {found};
  };
  return once({StorageClass::Private, initial, id, {}}, declare).variable;
}

}  // namespace sinter::pipeline
