#include "stage/image_read.hpp"

#include <algorithm>
#include <utility>

#include "support/failure.hpp"

namespace sinter::stage {
namespace {

using namespace ir;
using grammar::ImageOperands;

struct ReadForm {
  ImageRead::Kind kind;
  bool compares = false;
  bool is_explicit = false;
  bool is_projective = false;

  bool operator==(const ReadForm&) const = default;
};

struct ReadOps {
  ReadForm form;
  Op dense;
  /// SPIR-V reserves the projective ones.
  Op sparse = Op::Nop;
};

constexpr ReadOps kReadOps[] = {
    {{ImageRead::Kind::Sample}, Op::ImageSampleImplicitLod, Op::ImageSparseSampleImplicitLod},
    {{.kind = ImageRead::Kind::Sample, .is_explicit = true},
     Op::ImageSampleExplicitLod,
     Op::ImageSparseSampleExplicitLod},
    {{.kind = ImageRead::Kind::Sample, .compares = true},
     Op::ImageSampleDrefImplicitLod,
     Op::ImageSparseSampleDrefImplicitLod},
    {{.kind = ImageRead::Kind::Sample, .compares = true, .is_explicit = true},
     Op::ImageSampleDrefExplicitLod,
     Op::ImageSparseSampleDrefExplicitLod},
    {{.kind = ImageRead::Kind::Sample, .is_projective = true}, Op::ImageSampleProjImplicitLod},
    {{.kind = ImageRead::Kind::Sample, .is_explicit = true, .is_projective = true},
     Op::ImageSampleProjExplicitLod},
    {{.kind = ImageRead::Kind::Sample, .compares = true, .is_projective = true},
     Op::ImageSampleProjDrefImplicitLod},
    {{.kind = ImageRead::Kind::Sample,
      .compares = true,
      .is_explicit = true,
      .is_projective = true},
     Op::ImageSampleProjDrefExplicitLod},
    {{ImageRead::Kind::Gather}, Op::ImageGather, Op::ImageSparseGather},
    {{.kind = ImageRead::Kind::Gather, .compares = true},
     Op::ImageDrefGather,
     Op::ImageSparseDrefGather},
    {{ImageRead::Kind::Fetch}, Op::ImageFetch, Op::ImageSparseFetch},
    {{ImageRead::Kind::QueryLod}, Op::ImageQueryLod},
};

/// In SPIR-V's order.
constexpr std::pair<ImageOperands, Value ImageRead::*> kMaskedOperands[] = {
    {ImageOperands::Bias, &ImageRead::bias},
    {ImageOperands::Lod, &ImageRead::lod},
    {ImageOperands::Grad, &ImageRead::grad_x},
    {ImageOperands::Grad, &ImageRead::grad_y},
    {ImageOperands::ConstOffset, &ImageRead::const_offset},
    {ImageOperands::Offset, &ImageRead::offset},
    {ImageOperands::ConstOffsets, &ImageRead::const_offsets},
    {ImageOperands::Sample, &ImageRead::sample},
    {ImageOperands::MinLod, &ImageRead::min_lod},
    {ImageOperands::Offsets, &ImageRead::offsets},
};

ReadForm form_of(const ImageRead& read) {
  return {read.kind, bool(read.reference),
          read.kind == ImageRead::Kind::Sample && (read.lod || read.grad_x), read.is_projective};
}

/// The reader passes over the types of image instructions, and the lowerings rely on these.
bool is_well_typed(const ir::Module& module, const ImageRead& read) {
  const auto is = [&](Value operand, ScalarKind kind, uint32_t lanes) {
    return !operand ||
           (facts_of(module, operand).kind == kind && facts_of(module, operand).lanes == lanes);
  };
  const bool is_one = read.kind == ImageRead::Kind::Sample && read.reference;
  const uint32_t lanes = read.kind == ImageRead::Kind::QueryLod ? 2 : is_one ? 1 : 4;
  const TypeFacts texel = facts(module, read.texel_type);
  const bool may_be_integer = read.kind != ImageRead::Kind::QueryLod;
  if (texel.lanes != lanes ||
      (texel.kind != ScalarKind::Float && (texel.kind != ScalarKind::Int || !may_be_integer))) {
    return false;
  }
  const Op handle = module[module[read.handle].type].op;
  if (read.kind == ImageRead::Kind::Fetch) return handle == Op::TypeImage;
  if (handle != Op::TypeSampledImage || read.image_type(module).inst.op != Op::TypeImage)
    return false;

  const uint32_t axes = read.axes(module);
  const bool has_layer =
      read.image_type(module).is_arrayed() && read.kind != ImageRead::Kind::QueryLod;
  const bool is_cube = read.image_type(module).dim() == grammar::Dim::Cube;
  if ((has_layer && read.is_projective) || (is_cube && (read.offset || read.const_offset)))
    return false;
  const TypeFacts coordinate = facts_of(module, read.coordinate);
  return coordinate.kind == ScalarKind::Float &&
         coordinate.lanes >= axes + (has_layer ? 1 : 0) + (read.is_projective ? 1 : 0) &&
         is(read.reference, ScalarKind::Float, 1) && is(read.component, ScalarKind::Int, 1) &&
         is(read.bias, ScalarKind::Float, 1) && is(read.lod, ScalarKind::Float, 1) &&
         is(read.min_lod, ScalarKind::Float, 1) && is(read.grad_x, ScalarKind::Float, axes) &&
         is(read.grad_y, ScalarKind::Float, axes) && is(read.offset, ScalarKind::Int, axes) &&
         is(read.const_offset, ScalarKind::Int, axes);
}

}  // namespace

std::optional<ImageRead> ImageRead::of(const ir::Module& module, const Inst& inst) {
  const auto* const ops = std::ranges::find_if(kReadOps, [&](const ReadOps& each) {
    return inst.op == each.dense || (inst.op == each.sparse && inst.op != Op::Nop);
  });
  if (ops == std::end(kReadOps)) return std::nullopt;
  ImageRead read = {ops->form.kind, ops->form.is_projective, inst.type, {}, inst.flags};
  if (inst.op == ops->sparse) {
    read.residency_type = member_type(module, inst.type, 0);
    read.texel_type = member_type(module, inst.type, 1);
  }

  uint32_t taken = 0;
  const auto take = [&] {
    return taken++ < inst.operand_count ? inst.operand(taken - 1) : Value();
  };
  read.handle = take();
  read.coordinate = take();
  if (ops->form.compares) read.reference = take();
  if (read.kind == Kind::Gather && !ops->form.compares) read.component = take();
  const uint32_t mask = read.hints = inst.literal_count != 0 ? inst.literal(0) : 0;
  for (const auto& [bit, member] : kMaskedOperands) {
    if ((mask & mask_of(bit)) != 0) read.*member = take();
    read.hints &= ~mask_of(bit);
  }
  if (taken != inst.operand_count || form_of(read) != ops->form || !is_well_typed(module, read))
    invalid("bad Op", grammar::name(inst.op));
  return read;
}

ImageType ImageRead::image_type(const ir::Module& module) const {
  const Inst& type = module[module[handle].type];
  return {type.op == Op::TypeSampledImage ? module[type.operand(0)] : type};
}

uint32_t ImageRead::axes(const ir::Module& module) const {
  using enum grammar::Dim;
  const grammar::Dim dim = image_type(module).dim();
  return dim == Dim1D ? 1 : dim == Dim3D || dim == Cube ? 3 : 2;
}

Value ImageRead::image(Builder& builder) const {
  const Inst& both = builder.module()[handle];
  const Flags spread = both.flags & Flag::NonUniform;
  if (both.op == Op::SampledImage) return builder.keeping_non_uniform(both.operand(0), spread);
  return builder.build({Op::Image, builder.module()[both.type].operand(0), {handle}, {}, spread});
}

Value ImageRead::with_sampler(Builder& builder, Value sampler) const {
  const Value alone = image(builder);
  const Flags spread = builder.module()[alone].flags & Flag::NonUniform;
  return builder.build(
      {Op::SampledImage, builder.module()[handle].type, {alone, sampler}, {}, spread});
}

void ImageRead::project(Builder& builder) {
  if (!std::exchange(is_projective, false)) return;
  const Term whole = floats_of(builder, coordinate);
  const Term divisor = whole[axes(builder.module())];
  coordinate = (whole.slice(0, axes(builder.module())) / divisor).value();
  if (reference) reference = (floats_of(builder, reference) / divisor).value();
}

Texel ImageRead::build(Builder& builder) const {
  InlineVector<Value, 4 + std::size(kMaskedOperands)> operands;
  for (const Value operand : {handle, coordinate, reference, component}) {
    if (operand) operands.push_back(operand);
  }
  uint32_t mask = hints;
  for (const auto& [bit, member] : kMaskedOperands) {
    if (!(this->*member)) continue;
    operands.push_back(this->*member);
    mask |= mask_of(bit);
  }
  const ReadOps& ops = *std::ranges::find(kReadOps, form_of(*this), &ReadOps::form);
  InstSpec spec = {ops.dense, texel_type, operands, Words(&mask, mask != 0 ? 1 : 0), flags};
  if (!residency_type) return {{builder, builder.build(spec)}};
  spec.op = ops.sparse;
  spec.type = builder.module().intern({Op::TypeStruct, {}, {residency_type, texel_type}});
  const Value both = builder.build(spec);
  return {{builder, builder.extract(both, 1)}, builder.extract(both, 0)};
}

}  // namespace sinter::stage
