// Completes a graphics pipeline: its vertices, the stages that it lacks, and its attachments.
#include <algorithm>

#include "verify/flatten.hpp"
#include "verify/interface.hpp"
#include "verify/partners.hpp"
#include "verify/plan.hpp"
#include "verify/text.hpp"

namespace sinter::device {
namespace {

using reflection::Variable;
using spv::ExecutionMode;

constexpr std::uint32_t kMaxLocations = 64;
constexpr std::uint32_t kPatches = 4;

std::uint32_t choose_patch_size(const Stage& control, const Stage& evaluation) {
  std::uint32_t size = 3;
  for (const Stage* stage : {&control, &evaluation}) {
    if (stage->find_mode(ExecutionMode::Quads) != nullptr ||
        stage->find_mode(ExecutionMode::Isolines) != nullptr) {
      size = std::max(size, 4U);
    }
    const auto* vertices = stage->find_mode(ExecutionMode::OutputVertices);
    if (vertices != nullptr) size = std::max(size, vertices->operands.at(0));
  }
  return size;
}

VkPrimitiveTopology topology_for(const Stage& geometry) {
  const std::pair<ExecutionMode, VkPrimitiveTopology> inputs[] = {
      {ExecutionMode::InputPoints, VK_PRIMITIVE_TOPOLOGY_POINT_LIST},
      {ExecutionMode::InputLines, VK_PRIMITIVE_TOPOLOGY_LINE_LIST},
      {ExecutionMode::InputLinesAdjacency, VK_PRIMITIVE_TOPOLOGY_LINE_LIST_WITH_ADJACENCY},
      {ExecutionMode::InputTrianglesAdjacency, VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST_WITH_ADJACENCY}};
  for (const auto& [mode, topology] : inputs) {
    if (geometry.find_mode(mode) != nullptr) return topology;
  }
  return VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST;
}

void choose_primitives(Graphics& graphics, const Program& program) {
  const Stage* vertex = find_stage(program, Model::Vertex);
  const Stage* control = find_stage(program, Model::TessellationControl);
  const Stage* evaluation = find_stage(program, Model::TessellationEvaluation);
  const Stage* geometry = find_stage(program, Model::Geometry);
  const Stage* fragment = find_stage(program, Model::Fragment);
  if ((control == nullptr) != (evaluation == nullptr)) {
    throw Unsupported("cannot run one tessellation stage without the other");
  }
  if (control != nullptr) {
    graphics.topology = VK_PRIMITIVE_TOPOLOGY_PATCH_LIST;
    graphics.patch_size = choose_patch_size(*control, *evaluation);
  } else if (geometry != nullptr) {
    graphics.topology = topology_for(*geometry);
  } else if (fragment != nullptr && fragment->uses(spv::BuiltIn::PointCoord) &&
             (vertex == nullptr || vertex->uses(spv::BuiltIn::PointSize))) {
    graphics.topology = VK_PRIMITIVE_TOPOLOGY_POINT_LIST;
  }
}

/// By custom, the position is the input with the lowest location.
const Variable* find_position(const Stage& vertex) {
  const Variable* best = nullptr;
  for (const Variable& input : vertex.entry().inputs) {
    if (!input.slot.location) continue;
    if (best == nullptr || input.slot.location < best->slot.location) best = &input;
  }
  return best;
}

void add_attributes(Plan& plan, const Stage& stage) {
  Graphics& graphics = *plan.layout.graphics;
  Contents vertices{.role = Role::Vertices, .count = kVertices};
  const Variable* position = find_position(stage);
  for (const Variable& input : stage.entry().inputs) {
    if (input.slot.built_in) continue;
    for (auto [location, component, field, name, index] : lanes_of(stage.module(), input)) {
      if (location >= kMaxLocations) throw Unsupported("a vertex input's location is too high");
      const std::uint32_t offset = location * kAttributeBytes;
      if (std::ranges::count(graphics.attributes, offset,
                             &VkVertexInputAttributeDescription::offset) == 0) {
        const VkFormat format = rgba_format(field.encoding, field.bits).format;
        graphics.attributes.push_back({location, 0, format, offset});
      }
      field.first_bit = offset * 8 + component * std::min<std::uint32_t>(field.bits, 32);
      if (&input == position && !field.is_integer() && field.meaning != Meaning::Matrix) {
        field.meaning = Meaning::Position;
      }
      vertices.fields.push_back(field);
      graphics.vertex_stride = std::max(graphics.vertex_stride, offset + kAttributeBytes);
    }
  }
  // A shader with no attributes usually indexes a table of three corners, or derives them.
  plan.launch.vertices = vertices.fields.empty() ? std::max(3U, graphics.patch_size) : kVertices;
  if (vertices.fields.empty()) return;
  vertices.stride = graphics.vertex_stride;
  graphics.vertex_buffer = plan.add_buffer(std::move(vertices), false);
}

void add_partner(Plan& plan, Partner partner, bool read_back) {
  partner.vertex.count = plan.launch.vertices;
  plan.bind(plan.add_buffer(std::move(partner.vertex), read_back),
            VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, partner.shader.stage);
  plan.partners.push_back(std::move(partner.shader));
}

ResourceId add_colour(Plan& plan, std::uint32_t location, Encoding encoding) {
  if (location >= kMaxLocations) throw Unsupported("a fragment output's location is too high");
  Attachments& colours = plan.layout.graphics->colours;
  if (colours.size() <= location) colours.resize(location + 1);
  if (!colours[location]) {
    colours[location] = plan.add_image(rgba_format(encoding), plan.target, Role::Colour,
                                       concat("colour ", location), true);
  }
  return *colours[location];
}

void add_colours(Plan& plan, const Stage& fragment) {
  std::vector<std::pair<ResourceId, std::uint32_t>> written;
  for (const Lane& lane :
       located_lanes(fragment.module(), fragment.entry().outputs, Listed::Used)) {
    plan.layout.graphics->dual_source |= lane.index == 1;
    written.emplace_back(add_colour(plan, lane.location, lane.field.encoding), lane.component);
  }
  // Channels that no output covers hold undefined values.
  for (const auto& id : plan.layout.graphics->colours) {
    if (!id) continue;
    std::erase_if(plan.contents[*id].fields, [&](const Field& field) {
      return std::ranges::count(written, std::pair(*id, std::uint32_t{field.row})) == 0;
    });
  }
}

bool can_record(const Context& context, const Stage& vertex) {
  // Drivers compile a vertex stage differently when a geometry stage follows it.
  if (context.is_for_statistics() || context.is_for_timing()) return false;
  const VkPhysicalDeviceFeatures& features = context.features().core();
  return features.geometryShader != VK_FALSE &&
         features.vertexPipelineStoresAndAtomics != VK_FALSE &&
         (features.shaderTessellationAndGeometryPointSize != VK_FALSE ||
          !vertex.uses(spv::BuiltIn::PointSize));
}

}  // namespace

void plan_graphics(Plan& plan, const Context& context, const Program& program) {
  Graphics& graphics = *plan.layout.graphics;
  choose_primitives(graphics, program);
  if (const auto gap = find_unfed_input(program)) throw Unsupported(*gap);

  const Stage& first = program.front();
  if (first.is_mesh_or_task()) {
    const std::size_t count = first.model() == Model::TaskEXT ? 3 : 2;
    if (program.size() != count || program[count - 2].model() != Model::MeshEXT ||
        program.back().model() != Model::Fragment) {
      throw Unsupported("cannot run a task or mesh stage without the rest of its pipeline");
    }
    graphics.has_mesh = true;
  } else if (first.model() == Model::Vertex) {
    add_attributes(plan, first);
  } else {
    plan.launch.vertices = kVertices;
    add_partner(plan, make_feeder(first, plan.free_binding()), false);
  }

  // One patch can make thousands of triangles.
  if (graphics.patch_size != 0) {
    plan.launch.vertices = std::min(plan.launch.vertices, kPatches * graphics.patch_size);
  }

  const Stage& last = program.back();
  plan_feedback(plan, program);
  if (last.model() == Model::Vertex && graphics.feedback.empty() && can_record(context, last)) {
    graphics.topology = VK_PRIMITIVE_TOPOLOGY_POINT_LIST;
    graphics.rasterize = false;
    add_partner(plan, make_recorder(last, plan.free_binding()), true);
    return;
  }
  if (last.model() == Model::Fragment) {
    add_colours(plan, last);
  } else {
    plan.partners.push_back(make_painter(last));
    for (std::uint32_t i = 0; i < kPainterColours; ++i) add_colour(plan, i, Encoding::Float);
  }
  plan.depth_is_result = last.uses(spv::BuiltIn::FragDepth) ||
                         std::ranges::none_of(plan.layout.resources, &Resource::read_back);
  graphics.depth =
      plan.add_image(describe_format(kDepthFormat), plan.target, Role::Depth, "depth", true);
}

}  // namespace sinter::device
