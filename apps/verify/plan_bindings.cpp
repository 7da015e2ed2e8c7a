// Gives every descriptor and push constant that either side uses a resource.
#include <algorithm>
#include <map>

#include "verify/bindless.hpp"
#include "verify/flatten.hpp"
#include "verify/partners.hpp"
#include "verify/plan.hpp"
#include "verify/preamble.hpp"
#include "verify/text.hpp"

namespace sinter::device {
namespace {

using reflection::Binding;
using reflection::BindingKind;

/// Longer descriptor arrays repeat their resources.
constexpr std::uint32_t kDistinctDescriptors = 16;
constexpr std::uint32_t kMaxDescriptors = 1 << 16;
constexpr std::uint32_t kMaxBinding = 1 << 16;
constexpr std::uint32_t kMaxInputAttachments = 256;
constexpr std::uint32_t kLayers = 4;
constexpr std::uint32_t kLevels = 3;
constexpr std::uint32_t kBufferTexels = 1024;

/// Every declaration of one set and binding: those of the first side come first.
struct Use {
  const Stage* stage;
  const Binding* binding;
};
using Uses = std::vector<Use>;

VkDescriptorType descriptor_type(BindingKind kind) {
  switch (kind) {
    case BindingKind::Sampler: return VK_DESCRIPTOR_TYPE_SAMPLER;
    case BindingKind::CombinedImageSampler: return VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER;
    case BindingKind::SampledImage: return VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE;
    case BindingKind::StorageImage: return VK_DESCRIPTOR_TYPE_STORAGE_IMAGE;
    case BindingKind::UniformTexelBuffer: return VK_DESCRIPTOR_TYPE_UNIFORM_TEXEL_BUFFER;
    case BindingKind::StorageTexelBuffer: return VK_DESCRIPTOR_TYPE_STORAGE_TEXEL_BUFFER;
    case BindingKind::UniformBuffer: return VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER;
    case BindingKind::StorageBuffer: return VK_DESCRIPTOR_TYPE_STORAGE_BUFFER;
    case BindingKind::InputAttachment: return VK_DESCRIPTOR_TYPE_INPUT_ATTACHMENT;
    case BindingKind::AccelerationStructure: return VK_DESCRIPTOR_TYPE_ACCELERATION_STRUCTURE_KHR;
    case BindingKind::Other: break;
  }
  throw Unsupported("cannot provide a resource that is not one of Vulkan's descriptors");
}

ImageShape shape_of(const reflection::Image& image, bool mipmapped) {
  constexpr std::uint32_t kSide = kScreen.height;
  ImageShape shape{.extent = {kScreen.width, kScreen.height, 1},
                   .layers = image.arrayed ? kLayers : 1,
                   .levels = mipmapped && !image.multisampled ? kLevels : 1,
                   .samples = image.multisampled ? VK_SAMPLE_COUNT_4_BIT : VK_SAMPLE_COUNT_1_BIT};
  switch (static_cast<spv::Dim>(image.dim)) {
    case spv::Dim::Dim1D:
      shape.view = image.arrayed ? VK_IMAGE_VIEW_TYPE_1D_ARRAY : VK_IMAGE_VIEW_TYPE_1D;
      shape.extent.height = 1;
      return shape;
    case spv::Dim::Dim2D:
    case spv::Dim::SubpassData:
      shape.view = image.arrayed ? VK_IMAGE_VIEW_TYPE_2D_ARRAY : VK_IMAGE_VIEW_TYPE_2D;
      return shape;
    case spv::Dim::Dim3D:
      shape.view = VK_IMAGE_VIEW_TYPE_3D;
      shape.extent.depth = kLayers;
      return shape;
    case spv::Dim::Cube:
      shape.view = image.arrayed ? VK_IMAGE_VIEW_TYPE_CUBE_ARRAY : VK_IMAGE_VIEW_TYPE_CUBE;
      shape.extent = {kSide, kSide, 1};
      shape.layers = image.arrayed ? 12 : 6;
      return shape;
    default: throw Unsupported("cannot provide an image of a dimension that Vulkan lacks");
  }
}

Format format_of(const Use& use, bool compare) {
  if (compare) return describe_format(kDepthFormat);
  const std::uint32_t declared = use.binding->image->image_format;
  if (declared != 0) return declared_format(declared);
  return rgba_format(encoding_of(use.stage->module().types[use.binding->type]));
}

class BindingPlanner {
 public:
  BindingPlanner(Plan& plan, const Context& context, const Stage& first)
      : plan_(plan), context_(context) {
    if (!plan.launch.workgroups) return;
    for (std::size_t axis = 0; axis < 3; ++axis) {
      invocations_ *= first.entry().workgroup_size[axis] * (*plan.launch.workgroups)[axis];
    }
  }

  std::uint32_t invocations() const { return invocations_; }

  void add(const Uses& uses) {
    // The first that says most of the image.
    const Use& model = *std::ranges::max_element(uses, {}, [](const Use& use) {
      return std::pair(use.binding->image.has_value(),
                       use.binding->image && use.binding->image->image_format != 0);
    });
    const Binding& binding = *model.binding;
    const auto& moved = model.stage->binary().declared_bindings;
    const std::string label =
        moved.contains(binding.binding)
            ? concat("set ", binding.set, " binding ", moved.at(binding.binding), " (another type)")
            : concat("set ", binding.set, " binding ", binding.binding);
    Descriptor descriptor{binding.set, binding.binding, descriptor_type(binding.kind)};
    std::uint32_t count = 0;
    for (const auto& [stage, other] : uses) {
      if (!may_share_descriptor(model.stage->module(), binding, stage->module(), *other)) {
        throw Unsupported(label + " is declared as two kinds of resource");
      }
      if (other->kind != binding.kind) descriptor.type = VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER;
      descriptor.stages |= stage->flag();
      descriptor.compare |= other->compares_depth;
      count = std::max(count, other->count == 0 ? kRuntimeDescriptors : other->count);
    }
    if (count > kMaxDescriptors || binding.binding > kMaxBinding) {
      throw Unsupported(label + " is past the limit of 65,536 bindings or descriptors");
    }
    if (count > 1) plan_.largest_index = std::min(plan_.largest_index, count - 1);
    const bool attachment = binding.kind == BindingKind::InputAttachment;
    for (std::uint32_t i = 0; i < count; ++i) {
      const std::string name = count == 1 ? label : concat(label, " element ", i);
      const ResourceId id = i < kDistinctDescriptors || attachment
                                ? add_resource(model, uses, descriptor.compare, name, i)
                                : descriptor.resources[i % kDistinctDescriptors];
      descriptor.resources.push_back(id);
    }
    plan_.layout.descriptors.push_back(std::move(descriptor));
  }

  /// Comes last, as it takes free bindings.
  void fill_multisampled_images() {
    for (const auto& [image, format] : multisampled_) {
      if (!context_.features().allows(
              static_cast<std::uint32_t>(spv::Capability::StorageImageMultisample))) {
        throw Unsupported("cannot fill a multisampled image on this device");
      }
      const ImageShape shape = *plan_.layout.resources[image].image;
      const Contents samples = texel_contents(format, std::size_t{shape.texels()} * shape.samples);
      const std::uint32_t binding = plan_.free_binding();
      plan_.bind(plan_.add_buffer(samples, false), VK_DESCRIPTOR_TYPE_STORAGE_BUFFER,
                 VK_SHADER_STAGE_COMPUTE_BIT);
      plan_.bind(image, VK_DESCRIPTOR_TYPE_STORAGE_IMAGE, VK_SHADER_STAGE_COMPUTE_BIT);
      plan_.preparations.push_back(
          {make_sample_filler(shape, format.encoding(), binding, binding + 1),
           {shape.extent.width, shape.extent.height, shape.layers}});
    }
  }

 private:
  ResourceId add_resource(const Use& model, const Uses& uses, bool compare,
                          const std::string& label, std::uint32_t element) {
    switch (model.binding->kind) {
      // An acceleration structure is only ever compiled against.
      case BindingKind::AccelerationStructure:
      case BindingKind::Sampler: return 0;
      case BindingKind::UniformBuffer:
      case BindingKind::StorageBuffer: return add_block(uses, label);
      case BindingKind::UniformTexelBuffer:
      case BindingKind::StorageTexelBuffer: return add_texel_buffer(model, label);
      case BindingKind::InputAttachment: return add_input_attachment(model, label, element);
      default: return add_image(model, compare, label);
    }
  }

  /// Stages may declare different parts of one buffer, so the longest declaration describes it.
  ResourceId add_block(const Uses& uses, const std::string& label) {
    Contents longest;
    for (const auto& [stage, binding] : uses) {
      Contents contents = block_contents(stage->module(), binding->type, invocations_);
      if (contents.stride > longest.stride) longest = std::move(contents);
    }
    longest.label = label;
    // A block's size is rounded up to its alignment, and a driver may load that padding too.
    longest.stride = (longest.stride + 15) / 16 * 16;
    return plan_.add_buffer(std::move(longest),
                            uses.front().binding->kind == BindingKind::StorageBuffer);
  }

  ResourceId add_texel_buffer(const Use& use, const std::string& label) {
    const Format format = format_of(use, false);
    Contents texels = texel_contents(format, std::max(kBufferTexels, invocations_));
    texels.label = label;
    const ResourceId id =
        plan_.add_buffer(std::move(texels), use.binding->kind == BindingKind::StorageTexelBuffer);
    plan_.layout.resources[id].format = format.format;
    return id;
  }

  ResourceId add_input_attachment(const Use& use, const std::string& label, std::uint32_t element) {
    const std::uint64_t index =
        std::uint64_t{use.binding->input_attachment_index.value_or(0)} + element;
    if (!plan_.layout.graphics || index >= kMaxInputAttachments) {
      throw Unsupported("cannot provide the input attachment at " + label);
    }
    Attachments& inputs = plan_.layout.graphics->inputs;
    if (inputs.size() <= index) inputs.resize(index + 1);
    if (!inputs[index]) inputs[index] = add_image(use, false, label);
    return *inputs[index];
  }

  ResourceId add_image(const Use& use, bool compare, const std::string& label) {
    const BindingKind kind = use.binding->kind;
    const bool storage = kind == BindingKind::StorageImage;
    const reflection::Image& image = *use.binding->image;
    if (image.multisampled && (storage || image.image_format != 0)) {
      throw Unsupported("cannot compare a multisampled storage image");
    }
    const Format format = format_of(use, compare);
    const bool is_sampled = !storage && kind != BindingKind::InputAttachment;
    ImageShape shape = shape_of(image, is_sampled);
    if (!is_sampled && (!storage || shape.view == plan_.target.view))
      shape.extent = plan_.target.extent;
    const ResourceId id = plan_.add_image(format, shape, Role::Texels, label, storage);
    if (image.multisampled) multisampled_.emplace_back(id, format);
    return id;
  }

  Plan& plan_;
  const Context& context_;
  std::uint32_t invocations_ = 1;
  std::vector<std::pair<ResourceId, Format>> multisampled_;
};

}  // namespace

void plan_bindings(Plan& plan, const Context& context, const Program& before, const Program& after,
                   const Binary* preamble) {
  std::map<std::pair<std::uint32_t, std::uint32_t>, Uses> slots;
  for (const Program* side : {&before, &after}) {
    for (const Stage& stage : *side) {
      for (const std::uint32_t index : stage.entry().bindings) {
        const Binding& binding = stage.module().bindings[index];
        slots[{binding.set, binding.binding}].push_back({&stage, &binding});
      }
      if (!stage.entry().push_constants) continue;
      Contents block = block_contents(stage.module(), *stage.entry().push_constants, 0);
      plan.layout.push_constant_bytes =
          std::max(plan.layout.push_constant_bytes, static_cast<std::uint32_t>(block.bytes()));
      // Later views overwrite earlier ones, and the first side, which has its names, must win.
      plan.push_constants.insert(plan.push_constants.begin(), std::move(block));
    }
  }
  BindingPlanner planner(plan, context, before.front());
  for (const auto& slot : slots) planner.add(slot.second);
  if (!context.is_for_statistics()) {
    plan_addresses(plan, context, before, after, planner.invocations());
  }
  if (preamble != nullptr) plan_preamble(plan, *preamble, before);
  planner.fill_multisampled_images();
}

}  // namespace sinter::device
