// What the layer adds to creating a pipeline that the driver already has in a VkPipelineCache.
#include <fmt/core.h>

#include <memory>

#include "bench/shared.hpp"
#include "device/context.hpp"
#include "platform/system.hpp"
#include "sinter/reflection.hpp"
#include "tests/support/files.hpp"

namespace sinter::bench {
namespace {

using device::count_of;

struct LayerRequest {
  std::string vertex;
  std::string fragment;
  std::string device;
  std::uint32_t rounds = 25;
};

constexpr std::array kStageBits = {VK_SHADER_STAGE_VERTEX_BIT, VK_SHADER_STAGE_FRAGMENT_BIT};

VkDescriptorType descriptor_type(reflection::BindingKind kind) {
  using enum reflection::BindingKind;
  switch (kind) {
    case Sampler: return VK_DESCRIPTOR_TYPE_SAMPLER;
    case CombinedImageSampler: return VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER;
    case SampledImage: return VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE;
    case UniformBuffer: return VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER;
    case StorageBuffer: return VK_DESCRIPTOR_TYPE_STORAGE_BUFFER;
    default: throw std::runtime_error("only buffers, textures and samplers can be bound");
  }
}

/// A program that starts with the driver's cache from an earlier run.
class WarmProgram {
 public:
  WarmProgram(const std::string& device, const std::array<Words, 2>& stages,
              const std::vector<std::byte>& saved)
      : stages_(stages), context_({.name = device}) {
    cache_ = context_.create<VkPipelineCacheCreateInfo>(
        scope_, {.initialDataSize = saved.size(), .pInitialData = saved.data()});
    create_layout();
    const VkAttachmentDescription target = {.format = VK_FORMAT_R8G8B8A8_UNORM,
                                            .samples = VK_SAMPLE_COUNT_1_BIT,
                                            .loadOp = VK_ATTACHMENT_LOAD_OP_CLEAR,
                                            .finalLayout = VK_IMAGE_LAYOUT_GENERAL};
    const VkAttachmentReference color = {0, VK_IMAGE_LAYOUT_GENERAL};
    const VkSubpassDescription subpass = {.colorAttachmentCount = 1, .pColorAttachments = &color};
    pass_ = context_.create<VkRenderPassCreateInfo>(
        scope_,
        {.attachmentCount = 1, .pAttachments = &target, .subpassCount = 1, .pSubpasses = &subpass});
  }

  /// The milliseconds of this thread that making the modules and the pipeline takes.
  double create() const {
    device::Scope scope;
    const double start = thread_milliseconds();
    std::array<VkPipelineShaderStageCreateInfo, 2> stages{};
    for (std::size_t i = 0; i < stages.size(); ++i) {
      stages[i] = {.sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
                   .stage = kStageBits[i],
                   .module = context_.create_module(scope, stages_[i]),
                   .pName = "main"};
    }
    const VkPipeline pipeline = create_pipeline(stages);
    const double time = thread_milliseconds() - start;
    context_.vk().DestroyPipeline(context_.device(), pipeline, nullptr);
    return time;
  }

  std::vector<std::byte> save() const {
    std::size_t size = 0;
    context_.vk().GetPipelineCacheData(context_.device(), cache_, &size, nullptr);
    std::vector<std::byte> data(size);
    context_.vk().GetPipelineCacheData(context_.device(), cache_, &size, data.data());
    return data;
  }

 private:
  static double thread_milliseconds() {
    timespec now{};
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return 1e3 * static_cast<double>(now.tv_sec) + 1e-6 * static_cast<double>(now.tv_nsec);
  }

  void create_layout() {
    std::vector<std::vector<VkDescriptorSetLayoutBinding>> sets;
    for (const Words& stage : stages_) {
      const Reflection found =
          or_throw(reflect(or_throw(Module::read(std::as_bytes(std::span(stage))))));
      for (const reflection::Binding& each : found.bindings) {
        sets.resize(std::max<std::size_t>(sets.size(), each.set + 1));
        auto& set = sets[each.set];
        if (std::ranges::count(set, each.binding, &VkDescriptorSetLayoutBinding::binding)) continue;
        set.push_back({each.binding, descriptor_type(each.kind), each.count, VK_SHADER_STAGE_ALL});
      }
      if (&stage != &stages_.front()) continue;
      for (const reflection::Variable& input : found.entry_points.at(0).inputs) {
        if (!input.slot.location) continue;
        const reflection::Type& type = found.types[input.type];
        const bool is_vector = type.kind == reflection::TypeKind::Vector;
        const reflection::TypeKind kind = is_vector ? found.types[type.element].kind : type.kind;
        attributes_.push_back({*input.slot.location, 0,
                               kind == reflection::TypeKind::Float  ? VK_FORMAT_R32_SFLOAT
                               : kind == reflection::TypeKind::Uint ? VK_FORMAT_R32_UINT
                                                                    : VK_FORMAT_R32_SINT});
      }
    }
    std::vector<VkDescriptorSetLayout> layouts;
    for (const auto& set : sets) {
      layouts.push_back(context_.create<VkDescriptorSetLayoutCreateInfo>(
          scope_, {.bindingCount = count_of(set), .pBindings = set.data()}));
    }
    const VkPushConstantRange range = {VK_SHADER_STAGE_ALL, 0,
                                       context_.properties().limits.maxPushConstantsSize};
    layout_ =
        context_.create<VkPipelineLayoutCreateInfo>(scope_, {.setLayoutCount = count_of(layouts),
                                                             .pSetLayouts = layouts.data(),
                                                             .pushConstantRangeCount = 1,
                                                             .pPushConstantRanges = &range});
  }

  VkPipeline create_pipeline(std::span<const VkPipelineShaderStageCreateInfo> stages) const {
    const VkVertexInputBindingDescription buffer = {0, 4};
    const VkPipelineVertexInputStateCreateInfo input = {
        VK_STRUCTURE_TYPE_PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO,
        nullptr,
        0,
        1,
        &buffer,
        count_of(attributes_),
        attributes_.data()};
    const VkPipelineInputAssemblyStateCreateInfo assembly = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO,
        .topology = VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST};
    const VkViewport viewport = {0, 0, 1, 1, 0, 1};
    const VkRect2D scissor = {};
    const VkPipelineViewportStateCreateInfo viewports = {
        VK_STRUCTURE_TYPE_PIPELINE_VIEWPORT_STATE_CREATE_INFO,
        nullptr,
        0,
        1,
        &viewport,
        1,
        &scissor};
    const VkPipelineRasterizationStateCreateInfo raster = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_RASTERIZATION_STATE_CREATE_INFO, .lineWidth = 1};
    const VkPipelineMultisampleStateCreateInfo samples = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_MULTISAMPLE_STATE_CREATE_INFO,
        .rasterizationSamples = VK_SAMPLE_COUNT_1_BIT};
    const VkPipelineColorBlendAttachmentState attachment = {.colorWriteMask = 0xF};
    const VkPipelineColorBlendStateCreateInfo blend = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_COLOR_BLEND_STATE_CREATE_INFO,
        .attachmentCount = 1,
        .pAttachments = &attachment};
    const VkGraphicsPipelineCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO,
        .stageCount = count_of(stages),
        .pStages = stages.data(),
        .pVertexInputState = &input,
        .pInputAssemblyState = &assembly,
        .pViewportState = &viewports,
        .pRasterizationState = &raster,
        .pMultisampleState = &samples,
        .pColorBlendState = &blend,
        .layout = layout_,
        .renderPass = pass_};
    VkPipeline pipeline{};
    device::check(context_.vk().CreateGraphicsPipelines(context_.device(), cache_, 1, &info,
                                                        nullptr, &pipeline),
                  "create the pipeline");
    return pipeline;
  }

  const std::array<Words, 2>& stages_;
  device::Context context_;
  device::Scope scope_;
  VkPipelineCache cache_{};
  VkPipelineLayout layout_{};
  VkRenderPass pass_{};
  std::vector<VkVertexInputAttributeDescription> attributes_;
};

struct LayerCase {
  const char* title;
  const char* layers;
  const char* cache;
  /// Whether to time the program's second creation, rather than its first.
  bool is_repeat;
  std::vector<std::byte> saved = {};
  std::vector<double> times = {};
};

int run(const LayerRequest& request) {
  const std::array<Words, 2> stages = {test::read_words(request.vertex),
                                       test::read_words(request.fragment)};
  const test::TempDir folder;
  platform::set_variable("VK_ADD_LAYER_PATH", SINTER_LAYER_PATH);
  platform::set_variable("SINTER_CACHE_DIR", folder.path().string());
  const char* const layer = "VK_LAYER_SINTER_compiler";
  std::array<LayerCase, 5> cases = {{{"First in a run, without the layer", "", "", false},
                                     {"  with the cache on disk", layer, "1", false},
                                     {"Again, without the layer", "", "", true},
                                     {"  with the cache in memory", layer, "1", true},
                                     {"  with the cache off", layer, "0", true}}};
  // The first round fills the caches.
  for (std::uint32_t round = 0; round <= request.rounds; ++round) {
    for (LayerCase& each : cases) {
      platform::set_variable("VK_INSTANCE_LAYERS", each.layers);
      platform::set_variable("SINTER_CACHE", each.cache);
      const WarmProgram program(request.device, stages, each.saved);
      if (each.is_repeat) program.create();
      const double time = program.create();
      if (round == 0) each.saved = program.save();
      if (round != 0) each.times.push_back(time);
    }
  }
  if (test::find_files(folder.path(), ".sinter-cache").empty()) {
    throw std::runtime_error("the layer did not compile the pipeline, or did not keep it");
  }

  fmt::print("{} bytes; medians of {} rounds, in ms\n", 4 * (stages[0].size() + stages[1].size()),
             request.rounds);
  double without = 0;
  for (LayerCase& each : cases) {
    std::ranges::sort(each.times);
    const double median = each.times[each.times.size() / 2];
    if (each.layers != layer) without = median;
    fmt::print("{:34} {:7.3f}{}\n", each.title, median,
               each.layers == layer ? fmt::format(" {:+7.3f}", median - without) : "");
  }
  return cli::kSuccess;
}

cli::Action declare_layer(cli::Arguments& arguments) {
  const auto request = std::make_shared<LayerRequest>();
  arguments.required_text("VERTEX", "FILE", request->vertex, "A vertex shader");
  arguments.required_text("FRAGMENT", "FILE", request->fragment, "A fragment shader to go with it");
  arguments.text("--device", "NAME", request->device, "Part of the name of the Vulkan device");
  arguments.number("--rounds", request->rounds, "Take the median of N rounds; by default 25", 1);
  return [request] { return run(*request); };
}

}  // namespace

cli::Command layer_command() {
  return {"layer", "What the layer adds to creating a pipeline that the driver has in its cache",
          "  ./dev bench layer a.vert.spv a.frag.spv", declare_layer};
}

}  // namespace sinter::bench
