#include "lower/raster/outputs.hpp"

#include <algorithm>

#include "ir/constants.hpp"
#include "ir/declarations.hpp"
#include "ir/decorations.hpp"
#include "lower/block_layout.hpp"
#include "lower/raster/accesses.hpp"
#include "lower/raster/locations.hpp"

namespace sinter::lowering {
namespace {

using namespace ir;
using grammar::BuiltIn;
using grammar::Decoration;
using grammar::StorageClass;

bool is_built_in_block(const ir::Module& module, Value variable) {
  const Value type = pointee_of(module, variable);
  return module[type].op == Op::TypeStruct && has_decoration(module, type, Decoration::BuiltIn);
}

/// A variable with the decorations of a member and of its block.
Value add_loose_member(Shader& shader, Value block, uint32_t member) {
  ir::Module& module = shader.module();
  const Value type = pointee_of(module, block);
  const Value variable = shader.add_variable(StorageClass::Output, module[type].operand(member));
  for (const Value value : module.list(module[type].decorations)) {
    const Inst& note = module[value];
    if (!is_on_member(note.op) || note.literal(0) != member) continue;
    const Op op = note.op == Op::MemberDecorate         ? Op::Decorate
                  : note.op == Op::MemberDecorateString ? Op::DecorateString
                                                        : Op::DecorateId;
    module.annotate(variable, {op, {}, note.operands(), note.literals().subspan(1)});
  }
  for (const Value value : module.list(module[block].decorations)) {
    const InstSpec note = module[value].spec();
    if (!has_decoration(module, variable, decoration_of(note))) module.annotate(variable, note);
  }
  if (const std::string name = name_of(module, type, member); !name.empty()) {
    give_name(shader.module(), variable, name);
  }
  return variable;
}

void unpack(Shader& shader, Value block) {
  ir::Module& module = shader.module();
  const Value type = pointee_of(module, block);
  std::vector<Value> variables(module[type].operand_count);
  for (uint32_t i = 0; i < variables.size(); ++i) {
    const BuiltIn which{decoration_value(module, type, Decoration::BuiltIn, i).value_or(0)};
    if (which == BuiltIn::Position || find_decoration(module, type, Decoration::Offset, i) ||
        is_accessed(shader, {block, {i}})) {
      variables[i] = add_loose_member(shader, block, i);
    }
  }
  replace_accesses(shader, block, 1, [&](const Access& access) {
    // Only the initializer reaches a member that was left out.
    const Value variable = variables[known_index(module, access.path.front()).value_or(0)];
    return variable ? access.repeat(shader, variable, Values(access.path).subspan(1)) : Value();
  });
  module.remove(block);
}

/// At each exit, writes to `variable` what `edit` makes of its final value. Both are of bare type.
void edit_variable(Shader& shader, Value variable, const std::function<Value(Value)>& edit) {
  const Value shadow = shader.privatize({variable}).front();
  const Value type = pointee_of(shader.module(), variable);
  Builder& builder = shader.builder();
  shader.at_exits([&] {
    builder.store(variable, shader.shadows().convert(builder, edit(builder.load(shadow)), type));
  });
}

void copy_decoration(Shader& shader, Value from, Value to, Decoration decoration) {
  if (const auto parameters = find_decoration(shader.module(), from, decoration)) {
    decorate(shader.module(), to, decoration, *parameters);
  }
}

/// The lanes of a scalar, a vector or an array of scalars, four at a time.
std::vector<Term> in_fours(Builder& builder, Value value) {
  const ir::Module& module = builder.module();
  if (facts_of(module, value).lanes != 0) return {{builder, value}};
  const uint32_t count = member_count(module, module[value].type).value_or(0);
  std::vector<Term> fours;
  for (uint32_t first = 0; first < count; first += kMaxLanes) {
    InlineVector<Term, kMaxLanes> lanes;
    for (uint32_t i = first; i < count && !lanes.full(); ++i) {
      lanes.push_back({builder, builder.extract(value, i)});
    }
    fours.push_back(join(lanes));
  }
  return fours;
}

}  // namespace

void expect_exits(const Shader& shader, std::string_view key) {
  if (shader.kind() == ShaderStage::Mesh) bad_state(key, "cannot be compiled into a mesh stage");
  if (has_capability(shader.module(), grammar::Capability::GeometryShaderPassthroughNV)) {
    bad_state(key, "cannot be compiled into a pass-through geometry stage");
  }
}

std::optional<Place> find_written(const Shader& shader, BuiltIn which) {
  const std::optional<Place> place = shader.find_built_in(StorageClass::Output, which);
  return place && is_accessed(shader, *place) ? place : std::nullopt;
}

Value loose_output(Shader& shader, BuiltIn which) {
  for (const Value variable : shader.variables(StorageClass::Output)) {
    if (is_built_in_block(shader.module(), variable)) unpack(shader, variable);
  }
  return shader.find_built_in(StorageClass::Output, which).value_or(Place()).variable;
}

Value add_output(Shader& shader, Value type) {
  const Value position = loose_output(shader, BuiltIn::Position);
  const Value variable = shader.add_variable(StorageClass::Output, type);
  copy_decoration(shader, position, variable, Decoration::Stream);
  return variable;
}

void edit_output(Shader& shader, const Place& place, const std::function<Term(const Term&)>& edit) {
  Builder& builder = shader.builder();
  edit_variable(shader, place.variable, [&](Value whole) {
    Value part = whole;
    for (const uint32_t index : place.path) part = builder.extract(part, index);
    const Term written(builder, part);
    const Value edited = edit(written.to(Scalar::Float)).value();
    const Value result = shader.shadows().convert(builder, edited, written.type());
    if (place.path.empty()) return result;
    return builder.build(Op::CompositeInsert, shader.module()[whole].type, {result, whole},
                         place.path);
  });
}

void capture_apart(Shader& shader, Value variable) {
  ir::Module& module = shader.module();
  const std::optional<uint32_t> offset = decoration_value(module, variable, Decoration::Offset);
  if (!offset) return;
  std::vector<Value> copies;
  const auto add_copy = [&](Value type) {
    const uint32_t location = Locations(shader, StorageClass::Output).first_free(1);
    const Value copy = shader.add_varying(StorageClass::Output, type, location);
    for (const Decoration kept :
         {Decoration::XfbBuffer, Decoration::XfbStride, Decoration::Stream}) {
      copy_decoration(shader, variable, copy, kept);
    }
    const auto floats = static_cast<uint32_t>(kMaxLanes * copies.size());
    decorate(shader.module(), copy, Decoration::Offset, {*offset + kFloatBytes * floats});
    copies.push_back(copy);
  };
  edit_variable(shader, variable, [&](Value written) {
    const std::vector<Term> fours = in_fours(shader.builder(), written);
    for (size_t i = 0; i < fours.size(); ++i) {
      if (i == copies.size()) add_copy(fours[i].type());
      shader.store({copies[i], {}}, fours[i]);
    }
    return written;
  });
  for (const Value value : module.list(std::exchange(module.edit(variable).decorations, {}))) {
    const InstSpec note = module[value].spec();
    if (decoration_of(note) != Decoration::Offset) module.annotate(variable, note);
  }
}

}  // namespace sinter::lowering
