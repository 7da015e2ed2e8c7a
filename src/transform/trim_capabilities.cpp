// A capability stays if the module has any sign of it. Signs and capabilities go by parts of their
// names, which are the same whichever vendor's suffix the grammar gives them.

#include "transform/trim_capabilities.hpp"

#include <algorithm>
#include <array>
#include <set>
#include <string_view>

#include "ir/declarations.hpp"
#include "ir/types.hpp"
#include "ir/walk.hpp"
#include "support/bit_mask.hpp"
#include "transform/ray_stages.hpp"

namespace sinter::transform {
namespace {

using namespace ir;
using grammar::OperandKind;

struct Trimmable {
  std::string_view capability;
  /// Parts of the names of ops, execution models and modes, and capabilities that depend on it.
  std::array<std::string_view, 4> signs;
  /// They go with the last capability that has them.
  std::array<std::string_view, 2> extensions = {};
};

constexpr std::array<std::string_view, 2> kInterlock = {"SPV_EXT_fragment_shader_interlock"};
constexpr std::array<std::string_view, 2> kDerivatives = {"SPV_KHR_compute_shader_derivatives",
                                                          "SPV_NV_compute_shader_derivatives"};

constexpr auto kTrimmable = std::to_array<Trimmable>({
    {"MinLod", {"MinLod"}},
    {"StorageImageReadWithoutFormat", {"ReadWithoutFormat"}},
    {"StorageImageWriteWithoutFormat", {"WriteWithoutFormat"}},
    {"InterpolationFunction", {"InterpolateAt"}},
    {"FragmentShaderPixelInterlock", {"PixelInterlock"}, kInterlock},
    {"FragmentShaderSampleInterlock", {"SampleInterlock"}, kInterlock},
    {"FragmentShaderShadingRateInterlock", {"ShadingRateInterlock"}, kInterlock},
    {"ComputeDerivativeGroupLinear", {"DerivativeGroupLinear"}, kDerivatives},
    {"ComputeDerivativeGroupQuads", {"DerivativeGroupQuads"}, kDerivatives},
    {"GroupNonUniformPartitioned", {"Partition"}, {"SPV_NV_shader_subgroup_partitioned"}},
    {"QuadControl",
     {"QuadAll", "QuadAny", "QuadDerivatives", "FullQuads"},
     {"SPV_KHR_quad_control"}},
    {"RayQueryKHR", {"RayQuery", "BareAccelerationStructure"}, {"SPV_KHR_ray_query"}},
    {"RayTracingKHR", {"Ray", "AccelerationStructure"}, {"SPV_KHR_ray_tracing"}},
});

std::string_view enumerant_name(OperandKind kind, uint32_t value) {
  const grammar::Enumerant* const found = grammar::find_enumerant(kind, value);
  return found != nullptr ? grammar::name(*found) : "";
}

class CapabilityTrimmer {
 public:
  explicit CapabilityTrimmer(Module& module) : module_(module) {}

  void run() {
    for (const Section part : {Section::Header, Section::Globals}) {
      for (const Value value : module_.insts(part)) note(module_[value]);
    }
    walk(module_, [&](Value /*value*/, const Inst& inst) { note(inst); });
    // Either ray capability allows these, and a ray tracing stage has the other.
    if ((has_sign("AccelerationStructure") || has_sign("RayTraversal")) && !has_sign("RayStage")) {
      signs_.insert("BareAccelerationStructure");
    }

    std::set<std::string_view> unneeded;
    std::set<std::string_view> needed;
    for (const Value value : declarations_of(module_, Op::Capability)) {
      const Trimmable* const row = row_of(module_[value]);
      if (row == nullptr) continue;
      const bool is_used =
          std::ranges::any_of(row->signs, [&](auto sign) { return has_sign(sign); });
      (is_used ? needed : unneeded).insert(row->extensions.begin(), row->extensions.end());
      if (is_used) continue;
      module_.remove(value);
      // Most of them imply it.
      require_capability(module_, grammar::Capability::Shader);
    }
    for (const std::string_view extension : unneeded) {
      if (!needed.contains(extension)) remove_extension(module_, extension);
    }
  }

 private:
  static const Trimmable* row_of(const Inst& capability) {
    const std::string_view name = enumerant_name(OperandKind::Capability, capability.literal(0));
    for (const Trimmable& row : kTrimmable) {
      if (name.starts_with(row.capability)) return &row;
    }
    return nullptr;
  }

  bool has_sign(std::string_view part) const {
    return !part.empty() && std::ranges::any_of(signs_, [&](std::string_view sign) {
      return sign.find(part) != std::string_view::npos;
    });
  }

  void note(const Inst& inst) {
    const std::string_view name = grammar::name(inst.op);
    signs_.insert(name);
    if (inst.op == Op::Capability && row_of(inst) == nullptr) {
      signs_.insert(enumerant_name(OperandKind::Capability, inst.literal(0)));
    } else if (inst.op == Op::ExecutionMode) {
      signs_.insert(enumerant_name(OperandKind::ExecutionMode, inst.literal(0)));
    } else if (inst.op == Op::EntryPoint && is_ray_stage(inst.execution_model())) {
      signs_.insert("RayStage");
    } else if (name.starts_with("GroupNonUniform") && inst.literal_count != 0) {
      signs_.insert(enumerant_name(OperandKind::GroupOperation, inst.literal(0)));
    } else if (name.starts_with("Image") && inst.operand_count != 0) {
      note_image_access(inst);
    }
  }

  void note_image_access(const Inst& inst) {
    if (inst.literal_count != 0 &&
        (inst.literal(0) & mask_of(grammar::ImageOperands::MinLod)) != 0) {
      signs_.insert("MinLod");
    }
    const ImageType image = {module_[module_[inst.operand(0)].type]};
    if (image.inst.op != Op::TypeImage || image.format() != 0 ||
        image.dim() == grammar::Dim::SubpassData) {
      return;
    }
    if (inst.op == Op::ImageWrite) signs_.insert("WriteWithoutFormat");
    if (inst.op == Op::ImageRead || inst.op == Op::ImageSparseRead)
      signs_.insert("ReadWithoutFormat");
  }

  Module& module_;
  std::set<std::string_view> signs_;
};

}  // namespace

void trim_capabilities(Module& module) {
  // What a library's code needs may show only in the modules that it is linked with.
  if (!has_capability(module, grammar::Capability::Linkage)) CapabilityTrimmer(module).run();
}

}  // namespace sinter::transform
