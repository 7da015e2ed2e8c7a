#include "lower/raster/outputs.hpp"

#include "analysis/layout.hpp"
#include "ir/declarations.hpp"
#include "ir/decorations.hpp"
#include "stage/accesses.hpp"
#include "stage/blocks.hpp"
#include "stage/ports.hpp"
#include "stage/shadows.hpp"

namespace sinter::lowering {
namespace {

using namespace ir;
using grammar::BuiltIn;
using grammar::Decoration;
using grammar::StorageClass;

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
  for (const Port& port : built_ins_of(shader, StorageClass::Output)) {
    if (shader.module()[pointee_of(shader.module(), port.variable)].op != Op::TypeStruct) continue;
    const Accesses accesses(shader.module(), port);
    split_block(shader, port, [&](uint32_t member) {
      const Leaf& leaf = port.leaves[member];
      return leaf.built_in == BuiltIn::Position || leaf.qualifiers.has(Qualifier::Captured) ||
             accesses.reach(leaf.place);
    });
  }
  return shader.find_built_in(StorageClass::Output, which).value_or(Place()).variable;
}

Value add_output(Shader& shader, Value type) {
  const Value position = loose_output(shader, BuiltIn::Position);
  const Value variable = shader.add_variable(StorageClass::Output, type);
  copy_decoration(shader, position, variable, Decoration::Stream);
  return variable;
}

Value add_built_in_output(Shader& shader, BuiltIn which, Value type) {
  const Value variable = add_output(shader, type);
  decorate(shader.module(), variable, Decoration::BuiltIn, {static_cast<uint32_t>(which)});
  return variable;
}

void edit_output(Shader& shader, const Place& place, const std::function<Term(const Term&)>& edit) {
  Builder& builder = shader.builder();
  edit_outputs(shader, {place.variable}, [&](Value whole) {
    Value part = whole;
    for (const uint32_t index : place.path) part = builder.extract(part, index);
    const Term written(builder, part);
    const Value result = edit(written.to(kFloat)).to(written.number()).value();
    if (place.path.empty()) return result;
    return builder.build(Op::CompositeInsert, shader.module()[whole].type, {result, whole},
                         place.path);
  });
}

bool edit_position(Shader& shader, const std::function<Term(const Term&)>& edit) {
  if (!find_written(shader, BuiltIn::Position)) return false;
  const Value position = loose_output(shader, BuiltIn::Position);
  capture_apart(shader, position);
  edit_output(shader, {position}, edit);
  return true;
}

void capture_apart(Shader& shader, Value variable) {
  ir::Module& module = shader.module();
  const std::optional<uint32_t> offset = decoration_value(module, variable, Decoration::Offset);
  if (!offset) return;
  std::vector<Value> copies;
  const auto add_copy = [&](Value type) {
    const uint32_t location = Locations(shader, StorageClass::Output).first_free(1);
    const Value copy = add_varying(shader, StorageClass::Output, type, location);
    for (const Decoration kept :
         {Decoration::XfbBuffer, Decoration::XfbStride, Decoration::Stream}) {
      copy_decoration(shader, variable, copy, kept);
    }
    const auto floats = static_cast<uint32_t>(kMaxLanes * copies.size());
    decorate(shader.module(), copy, Decoration::Offset, {*offset + analysis::kWordBytes * floats});
    copies.push_back(copy);
  };
  edit_outputs(shader, {variable}, [&](Value written) {
    const std::vector<Term> fours = in_fours(shader.builder(), written);
    for (size_t i = 0; i < fours.size(); ++i) {
      if (i == copies.size()) add_copy(fours[i].type());
      shader.store({copies[i]}, fours[i]);
    }
    return written;
  });
  filter_decorations(module, variable, [](const Inst& note) {
    return decoration_of(note.spec()) != Decoration::Offset;
  });
}

}  // namespace sinter::lowering
