// Sampling, fetching and size queries. A descriptor need not be valid unless it is reached, so none
// is speculated.
//
// Uniform coordinates have no derivatives, so implicit sampling becomes sampling with gradients of
// zero. That is not level 0, to which the sampler's own bias would be added. A bias in the shader
// cannot go with gradients, so such sampling stays.

#include <algorithm>

#include "ir/declarations.hpp"
#include "ir/decorations.hpp"
#include "preamble/operations.hpp"
#include "support/bit_mask.hpp"

namespace sinter::preamble {
namespace {

using namespace ir;
using grammar::Capability;
using grammar::Dim;
using grammar::ImageOperands;

struct Access {
  Op op;
  Op in_preamble;
  /// How many operands come before those that the mask brings. 0 for a query, which has no mask.
  uint32_t fixed_operands;
};

constexpr std::array<Access, 16> kAccesses = {{
    {Op::ImageSampleImplicitLod, Op::ImageSampleExplicitLod, 2},
    {Op::ImageSampleDrefImplicitLod, Op::ImageSampleDrefExplicitLod, 3},
    {Op::ImageSampleProjImplicitLod, Op::ImageSampleProjExplicitLod, 2},
    {Op::ImageSampleProjDrefImplicitLod, Op::ImageSampleProjDrefExplicitLod, 3},
    {Op::ImageSampleExplicitLod, Op::ImageSampleExplicitLod, 2},
    {Op::ImageSampleDrefExplicitLod, Op::ImageSampleDrefExplicitLod, 3},
    {Op::ImageSampleProjExplicitLod, Op::ImageSampleProjExplicitLod, 2},
    {Op::ImageSampleProjDrefExplicitLod, Op::ImageSampleProjDrefExplicitLod, 3},
    {Op::ImageFetch, Op::ImageFetch, 2},
    {Op::ImageRead, Op::ImageRead, 2},
    {Op::ImageGather, Op::ImageGather, 3},
    {Op::ImageDrefGather, Op::ImageDrefGather, 3},
    {Op::ImageQuerySize, Op::ImageQuerySize, 0},
    {Op::ImageQuerySizeLod, Op::ImageQuerySizeLod, 0},
    {Op::ImageQueryLevels, Op::ImageQueryLevels, 0},
    {Op::ImageQuerySamples, Op::ImageQuerySamples, 0},
}};

uint32_t plain_operands(Op op) {
  using enum ImageOperands;
  const bool gathers = op == Op::ImageGather || op == Op::ImageDrefGather;
  return mask_of(ConstOffset, Offset) | (gathers ? 0 : mask_of(Lod, Grad, Sample));
}

/// The image type in a handle's type, or null for a sampler.
Value image_in(const ir::Module& module, Value type) {
  if (module[type].op == Op::TypeSampledImage) type = module[type].operand(0);
  return module[type].op == Op::TypeImage ? type : Value();
}

uint32_t gradient_lanes(Dim dim) { return dim == Dim::Dim1D ? 1 : dim == Dim::Dim2D ? 2 : 3; }

}  // namespace

Lanes Operations::copy_image_access(const Inst& inst, Path path) {
  const auto access = std::ranges::find(kAccesses, inst.op, &Access::op);
  if (access == kAccesses.end() || !reads_images_ || path.divergence != 0) return {};
  uint32_t mask = inst.literal_count != 0 ? inst.literal(0) : 0;
  const Values rest = inst.operands().subspan(1);
  const Value image = image_in(source_, source_[inst.operand(0)].type);
  if (!image || inst.operand_count < access->fixed_operands) return {};
  if ((mask & ~plain_operands(inst.op)) != 0 || !twins_.are_whole(rest)) return {};
  const bool reads_texels = access->fixed_operands != 0;
  if (!can_copy_handle(inst.operand(0), reads_texels, 0)) return {};

  ir::Module& module = draft_.module();
  std::vector<Value> operands = {Value()};
  for (const Value operand : rest) operands.push_back(joined(operand));
  if (access->in_preamble != inst.op) {
    const Value gradient =
        stage::type_of(module, stage::kFloat, gradient_lanes(ImageType{source_[image]}.dim()));
    operands.insert(operands.begin() + access->fixed_operands, 2, make_splat(module, gradient, 0));
    mask |= mask_of(ImageOperands::Grad);
  }
  const Value type = draft_.copy_type(source_, inst.type);
  return split(draft_.guarded(path.condition, type, [&] {
    operands[0] = copy_handle(inst.operand(0));
    return draft_.builder().build(access->in_preamble, type, operands,
                                  Words(&mask, mask != 0 ? 1 : 0));
  }));
}

bool Operations::can_copy_handle(Value handle, bool reads_texels, int depth) const {
  constexpr int kMaxDepth = 8;
  const Inst& inst = source_[handle];
  const auto can_copy = [&](Value part) { return can_copy_handle(part, reads_texels, depth + 1); };
  if (depth == kMaxDepth || inst.flags.has(Flag::NonUniform)) return false;
  if (inst.op != Op::Variable) {
    if (inst.decorations || inst.literal_count != 0) return false;
    if (inst.is_access_chain()) {
      return inst.indices().size() == 1 && twins_.is_whole(inst.indices()[0]) &&
             can_copy(inst.pointer());
    }
    return (inst.op == Op::Load || inst.op == Op::Image || inst.op == Op::SampledImage) &&
           std::ranges::all_of(inst.operands(), can_copy);
  }
  Value type = pointee_of(source_, handle);
  if (source_[type].op == Op::TypeArray && member_count(source_, type)) {
    type = source_[type].operand(0);
  }
  if (!is_handle(source_[type]) || !binding_of(source_, handle)) return false;
  const ImageType image{source_[image_in(source_, type)]};
  if (image.inst.op != Op::TypeImage) return true;
  // An input attachment is read at the fragment's own place.
  if (image.dim() > Dim::Buffer || image.dim() == Dim::Rect ||
      facts(source_, image.texel()).width != 32) {
    return false;
  }
  const bool may_be_written = image.is_storage() || image.dim() == Dim::Buffer;
  return !reads_texels || !may_be_written || is_unchanging(stage_, handle);
}

Value Operations::copy_handle(Value handle) {
  const Inst& inst = source_[handle];
  if (inst.op == Op::Variable) {
    return draft_.handle_variable(source_, handle, binding_of(source_, handle).value_or(Binding()));
  }
  if (inst.is_access_chain()) {
    const Value element = draft_.copy_type(source_, pointee_of(source_, handle));
    return draft_.builder().build(
        {Op::AccessChain,
         pointer_type(draft_.module(), grammar::StorageClass::UniformConstant, element),
         {copy_handle(inst.pointer()), twins_.get(inst.indices()[0], 0)}});
  }
  std::vector<Value> operands;
  for (const Value operand : inst.operands()) operands.push_back(copy_handle(operand));
  return draft_.builder().build(inst.op, draft_.copy_type(source_, inst.type), operands);
}

void copy_image_capabilities(const ir::Module& stage, ir::Module& preamble) {
  using enum Capability;
  constexpr std::array kForImages = {Sampled1D,
                                     Image1D,
                                     SampledBuffer,
                                     ImageBuffer,
                                     SampledCubeArray,
                                     ImageCubeArray,
                                     ImageMSArray,
                                     ImageQuery,
                                     ImageGatherExtended,
                                     StorageImageMultisample,
                                     StorageImageExtendedFormats,
                                     StorageImageReadWithoutFormat,
                                     StorageImageWriteWithoutFormat,
                                     SampledImageArrayDynamicIndexing,
                                     StorageImageArrayDynamicIndexing};
  for (const Value value : declarations_of(stage, Op::Capability)) {
    const Capability capability{stage[value].literal(0)};
    if (std::ranges::count(kForImages, capability) != 0) require_capability(preamble, capability);
  }
}

}  // namespace sinter::preamble
