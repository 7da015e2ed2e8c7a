#include "sinter/reflection.hpp"

#include <algorithm>

#include "tests/device/harness.hpp"

namespace sinter::device {
namespace {

using reflection::BindingKind;
using reflection::TypeKind;
using testing::ElementsAre;

Reflection reflect_source(const Source& source) { return load_all({source}).front().reflection; }

template <class T>
const T& named(const std::vector<T>& items, const std::string& name) {
  const auto found = std::ranges::find(items, name, &T::name);
  if (found == items.end()) throw std::runtime_error("nothing is named " + name);
  return *found;
}

TEST(Reflect, BindingsAndTheirUse) {
  const Reflection module = reflect_source({"frag", R"(
    #extension GL_EXT_nonuniform_qualifier : require
    layout(set = 2, binding = 5) uniform texture2DArray shadows[3];
    layout(binding = 1) uniform samplerShadow comparer;
    layout(binding = 2) uniform sampler2D textures[];
    layout(binding = 3, r32ui) uniform uimageBuffer unused;
    layout(location = 0) flat in int i;
    layout(location = 0) out vec4 c;
    float lit(texture2DArray t) { return texture(sampler2DArrayShadow(t, comparer), vec4(0)); }
    void main() { c = lit(shadows[1]) * texture(textures[i], vec2(0)); })"});
  const auto& shadows = named(module.bindings, "shadows");
  EXPECT_EQ(std::tuple(shadows.set, shadows.binding, shadows.count), std::tuple(2, 5, 3));
  EXPECT_EQ(shadows.kind, BindingKind::SampledImage);
  EXPECT_TRUE(shadows.image->arrayed);
  EXPECT_TRUE(shadows.compares_depth);
  EXPECT_TRUE(named(module.bindings, "comparer").compares_depth);
  EXPECT_FALSE(named(module.bindings, "textures").compares_depth);
  EXPECT_EQ(named(module.bindings, "textures").count, 0);
  EXPECT_EQ(named(module.bindings, "unused").kind, BindingKind::StorageTexelBuffer);

  std::vector<std::string> used;
  for (const auto index : module.entry_points.at(0).bindings) {
    used.push_back(module.bindings[index].name);
  }
  EXPECT_THAT(used, testing::UnorderedElementsAre("shadows", "comparer", "textures"));
}

TEST(Reflect, LayoutsAndSpecialisation) {
  const Reflection module = reflect_source({"comp", R"(
    layout(local_size_x = 4, local_size_y = 2, local_size_x_id = 7) in;
    layout(constant_id = 1) const int LENGTH = 3;
    layout(constant_id = 2) const float GAIN = 2;
    layout(push_constant) uniform P { layout(offset = 8) float bias; };
    layout(binding = 0) buffer B { layout(row_major) mat2x3 m; vec3 v[LENGTH * 2 + 1]; } b;
    void main() { b.v[0].x = GAIN + bias; })"});
  const auto& block = module.types[named(module.bindings, "b").type];
  EXPECT_EQ(named(module.bindings, "b").kind, BindingKind::StorageBuffer);
  EXPECT_TRUE(named(block.members, "m").row_major);
  EXPECT_EQ(named(block.members, "m").matrix_stride, 8);
  EXPECT_EQ(named(block.members, "v").offset, 32);
  const auto& array = module.types[named(block.members, "v").type];
  EXPECT_EQ(std::tuple(array.kind, array.length, array.stride), std::tuple(TypeKind::Array, 7, 16));

  EXPECT_TRUE(named(module.spec_constants, "LENGTH").sets_size);
  const auto& gain = named(module.spec_constants, "GAIN");
  EXPECT_EQ(std::tuple(gain.id, gain.default_value, gain.sets_size),
            std::tuple(2, 0x40000000, false));
  const auto& entry = module.entry_points.at(0);
  EXPECT_THAT(entry.workgroup_size, ElementsAre(4, 2, 1));
  EXPECT_EQ(module.types[entry.push_constants.value()].members.at(0).offset, 8);
}

TEST(Reflect, InterfaceOfAnArrayedStage) {
  const Reflection module = reflect_source({"tesc", R"(
    layout(vertices = 4) out;
    layout(location = 2, component = 1) in vec2 given[];
    layout(location = 5) patch out float weights[2];
    void main() { gl_out[gl_InvocationID].gl_Position = given[0].xyxy; })"});
  const auto& entry = module.entry_points.at(0);
  const auto& given = named(entry.inputs, "given");
  EXPECT_EQ(std::tuple(given.slot.location, given.slot.component), std::tuple(2, 1));
  EXPECT_EQ(module.types[given.type].kind, TypeKind::Vector);
  const auto& weights = named(entry.outputs, "weights");
  EXPECT_TRUE(weights.patch);
  EXPECT_FALSE(weights.used);
  EXPECT_EQ(module.types[weights.type].length, 2);
  EXPECT_TRUE(named(entry.outputs, "gl_Position").used);
  EXPECT_FALSE(named(entry.outputs, "gl_PointSize").used);
  EXPECT_THAT(entry.modes.at(0).operands, ElementsAre(4));
  EXPECT_EQ(module.capabilities.at(0).name, "Tessellation");
}

}  // namespace
}  // namespace sinter::device
