// A capability stays if the module has any sign of it. Signs go by parts of their names, which are
// the same whichever vendor's suffix the grammar gives them. So do the capabilities that older
// headers lack.

#include "transform/trim_capabilities.hpp"

#include <algorithm>
#include <array>
#include <set>
#include <span>
#include <string_view>
#include <variant>

#include "ir/declarations.hpp"
#include "transform/capability_signs.hpp"

namespace sinter::transform {
namespace {

using namespace ir;
using grammar::Capability;
using Cap = Capability;
using ExtensionNames = std::array<std::string_view, 2>;

struct Trimmable {
  std::variant<Capability, std::string_view> capability;
  std::array<std::string_view, 5> signs;
  /// They go with the last capability that has them.
  ExtensionNames extensions = {};
  /// What it declares by implication, and the module may still need.
  std::array<Capability, 2> implies = {Cap::Shader, Cap::Shader};
  Features feature = {};
};

constexpr ExtensionNames kInterlock = {"SPV_EXT_fragment_shader_interlock"};
constexpr ExtensionNames kDerivatives = {"SPV_KHR_compute_shader_derivatives",
                                         "SPV_NV_compute_shader_derivatives"};
constexpr ExtensionNames kStorage16 = {"SPV_KHR_16bit_storage"};
constexpr ExtensionNames kIndexing = {"SPV_EXT_descriptor_indexing"};
constexpr std::array kGroups = {Cap::GroupNonUniform, Cap::Shader};

constexpr Trimmable number_row(Capability capability, std::string_view sign, Feature feature) {
  return {.capability = capability, .signs = {sign}, .feature = feature};
}

constexpr Trimmable array_row(Capability capability, std::string_view sign,
                              Capability first = Cap::Shader, Capability second = Cap::Shader) {
  return {capability, {sign, "UnknownArray"}, kIndexing, {first, second}};
}

constexpr size_t kRowsForDxc = 13;

constexpr auto kTrimmable = std::to_array<Trimmable>({
    {Cap::MinLod, {"MinLod"}},
    {Cap::StorageImageReadWithoutFormat, {"ReadWithoutFormat"}},
    {Cap::StorageImageWriteWithoutFormat, {"WriteWithoutFormat"}},
    {Cap::InterpolationFunction, {"InterpolateAt", "explicit_vertex_parameter"}},
    {"FragmentShaderPixelInterlock", {"PixelInterlock"}, kInterlock},
    {"FragmentShaderSampleInterlock", {"SampleInterlock"}, kInterlock},
    {"FragmentShaderShadingRateInterlock", {"ShadingRateInterlock"}, kInterlock},
    {"ComputeDerivativeGroupLinear", {"DerivativeGroupLinear"}, kDerivatives},
    {"ComputeDerivativeGroupQuads", {"DerivativeGroupQuads"}, kDerivatives},
    {"GroupNonUniformPartitioned",
     {"Partition"},
     {"SPV_NV_shader_subgroup_partitioned", "SPV_EXT_shader_subgroup_partitioned"}},
    {"QuadControl",
     {"QuadAll", "QuadAny", "QuadDerivatives", "FullQuads"},
     {"SPV_KHR_quad_control"}},
    {"RayQueryKHR", {"RayQuery", "BareAccelerationStructure"}, {"SPV_KHR_ray_query"}},
    {"RayTracingKHR", {"Ray", "AccelerationStructure"}, {"SPV_KHR_ray_tracing"}},

    {Cap::DerivativeControl, {"Fine", "Coarse"}},
    {Cap::ImageQuery, {"ImageQuery"}},
    {Cap::ImageGatherExtended, {"TexelOffset"}},
    {Cap::SparseResidency, {"Sparse"}},
    {Cap::InputAttachment, {"SubpassData"}},
    {Cap::SampledBuffer, {"TexelBuffer"}},
    {Cap::ImageBuffer, {"StorageTexels"}, {}, {Cap::SampledBuffer, Cap::Shader}},
    {Cap::DemoteToHelperInvocation, {"Helper"}, {"SPV_EXT_demote_to_helper_invocation"}},

    number_row(Cap::Int8, "Int8", Feature::Int8),
    number_row(Cap::Int16, "Int16", Feature::Int16),
    number_row(Cap::Int64, "Int64", Feature::Int64),
    number_row(Cap::Float16, "Float16", Feature::Float16),
    number_row(Cap::Float64, "Float64", Feature::Float64),
    {Cap::StorageInputOutput16, {"Port16", "StoredOnly16"}, kStorage16},
    {Cap::StorageBuffer16BitAccess, {"Int16", "Float16"}, kStorage16},
    {Cap::UniformAndStorageBuffer16BitAccess, {"Int16", "Float16"}, kStorage16},
    {Cap::StoragePushConstant16, {"Int16", "Float16"}, kStorage16},

    // Vulkan also requires it for a memory scope of Subgroup, which the last three may have.
    {Cap::GroupNonUniform,
     {"GroupNonUniform", "SubgroupInput", "Barrier", "Atomic", "VulkanMemoryModel"}},
    {Cap::GroupNonUniformVote, {"GroupNonUniformAll", "GroupNonUniformAny"}, {}, kGroups},
    {Cap::GroupNonUniformArithmetic, {"Reduce", "Scan"}, {}, kGroups},
    {Cap::GroupNonUniformClustered, {"Clustered"}, {}, kGroups},
    {Cap::GroupNonUniformBallot, {"Ballot", "GroupNonUniformBroadcast", "LaneMask"}, {}, kGroups},
    {Cap::GroupNonUniformShuffle, {"GroupNonUniformShuffle"}, {}, kGroups},
    {Cap::GroupNonUniformShuffleRelative, {"ShuffleUp", "ShuffleDown"}, {}, kGroups},
    {Cap::GroupNonUniformQuad, {"GroupNonUniformQuad"}, {}, kGroups},

    {Cap::ShaderNonUniform, {"NonUniformValue"}, kIndexing},
    array_row(Cap::RuntimeDescriptorArray, "RuntimeDescriptorArray"),
    array_row(Cap::UniformBufferArrayDynamicIndexing, "UniformBufferArray"),
    array_row(Cap::SampledImageArrayDynamicIndexing, "SampledImageArray"),
    array_row(Cap::StorageBufferArrayDynamicIndexing, "StorageBufferArray"),
    array_row(Cap::StorageImageArrayDynamicIndexing, "StorageImageArray"),
    array_row(Cap::InputAttachmentArrayDynamicIndexing, "InputAttachmentArray",
              Cap::InputAttachment),
    array_row(Cap::UniformTexelBufferArrayDynamicIndexing, "UniformTexelBufferArray",
              Cap::SampledBuffer),
    array_row(Cap::StorageTexelBufferArrayDynamicIndexing, "StorageTexelBufferArray",
              Cap::ImageBuffer),
    array_row(Cap::UniformBufferArrayNonUniformIndexing, "UniformBufferArray",
              Cap::ShaderNonUniform),
    array_row(Cap::SampledImageArrayNonUniformIndexing, "SampledImageArray", Cap::ShaderNonUniform),
    array_row(Cap::StorageBufferArrayNonUniformIndexing, "StorageBufferArray",
              Cap::ShaderNonUniform),
    array_row(Cap::StorageImageArrayNonUniformIndexing, "StorageImageArray", Cap::ShaderNonUniform),
    array_row(Cap::InputAttachmentArrayNonUniformIndexing, "InputAttachmentArray",
              Cap::ShaderNonUniform, Cap::InputAttachment),
    array_row(Cap::UniformTexelBufferArrayNonUniformIndexing, "UniformTexelBufferArray",
              Cap::ShaderNonUniform, Cap::SampledBuffer),
    array_row(Cap::StorageTexelBufferArrayNonUniformIndexing, "StorageTexelBufferArray",
              Cap::ShaderNonUniform, Cap::ImageBuffer),
});

const Trimmable* find_row(std::span<const Trimmable> rows, Capability capability) {
  if (capability == Cap::Shader) return nullptr;
  const std::string_view name = capability_name(capability);
  for (const Trimmable& row : rows) {
    const auto* const start = std::get_if<std::string_view>(&row.capability);
    if (start != nullptr ? name.starts_with(*start) : std::get<0>(row.capability) == capability)
      return &row;
  }
  return nullptr;
}

bool has_candidate(const Module& module, std::span<const Trimmable> rows) {
  for (const Value value : module.insts(Section::Header)) {
    const Inst& inst = module[value];
    if (inst.op == Op::Capability && find_row(rows, Capability{inst.literal(0)}) != nullptr)
      return true;
  }
  return false;
}

class CapabilityTrimmer {
 public:
  CapabilityTrimmer(Module& module, std::span<const Trimmable> rows)
      : module_(module), rows_(rows) {}

  void run() {
    if (!has_candidate(module_, rows_)) return;
    // What a library's code needs may show only in the modules that it is linked with, and the
    // table has the rules of shaders.
    if (has_capability(module_, Cap::Linkage) || has_capability(module_, Cap::Kernel)) return;
    const CapabilitySigns signs(module_, [&](Capability each) { return row_of(each) == nullptr; });
    for (const Value value : declarations_of(module_, Op::Capability)) {
      const Capability capability{module_[value].literal(0)};
      if (row_of(capability) != nullptr) settle(capability, signs);
    }
    for (const std::string_view extension : unneeded_) {
      if (!needed_.contains(extension)) remove_extension(module_, extension);
    }
  }

 private:
  const Trimmable* row_of(Capability capability) const { return find_row(rows_, capability); }

  /// Leaves it declared only if it is needed. The table's implications go at most three deep.
  void settle(Capability capability, const CapabilitySigns& signs) {
    const Trimmable* const row = row_of(capability);
    if (row == nullptr) return require_capability(module_, capability);
    if (std::ranges::any_of(row->signs, [&](std::string_view sign) { return signs.has(sign); })) {
      if (!row->extensions.front().empty())
        needed_.insert(row->extensions.begin(), row->extensions.end());
      return require_capability(module_, capability);
    }
    unneeded_.insert(row->extensions.begin(), row->extensions.end());
    remove_capability(module_, capability);
    module_.features = module_.features.without(row->feature);
    for (const Capability implied : row->implies) settle(implied, signs);
  }

  Module& module_;
  std::span<const Trimmable> rows_;
  std::set<std::string_view> needed_;
  std::set<std::string_view> unneeded_;
};

}  // namespace

void trim_capabilities(Module& module) {
  CapabilityTrimmer(module, std::span(kTrimmable).first(kRowsForDxc)).run();
}

void drop_stale_capabilities(Module& module) { CapabilityTrimmer(module, kTrimmable).run(); }

bool has_trimmable_capability(const Module& module) { return has_candidate(module, kTrimmable); }

}  // namespace sinter::transform
