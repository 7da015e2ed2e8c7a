//     imageStore(image, at, x)   =>   if (uint(at) < imageSize(image)) imageStore(image, at, x)
//
// A clamp would keep the access inside too. But many shaders rely on a stray write being dropped,
// as at the edge of a dispatch, and it would then spoil the last row.

#include "transform/guard_texels.hpp"

#include "ir/declarations.hpp"
#include "ir/walk.hpp"
#include "stage/term.hpp"
#include "support/failure.hpp"
#include "transform/non_uniform.hpp"

namespace sinter::transform {
namespace {

using namespace ir;
using grammar::Dim;
using grammar::ImageOperands;
using stage::Term;

/// What picks a texel. The last three may be null.
struct TexelAddress {
  /// Or a pointer to it, for an atomic.
  Value image;
  Value coordinate;
  Value level = {};
  Value offset = {};
  Value sample = {};
};

std::optional<TexelAddress> texel_address(const Module& module, const Inst& inst) {
  switch (inst.op) {
    case Op::ImageFetch:
    case Op::ImageSparseFetch:
    case Op::ImageRead:
    case Op::ImageSparseRead:
    case Op::ImageWrite: break;
    default: {
      if (inst.has(Trait::Pure) || inst.operand_count == 0) return std::nullopt;
      Value pointer = inst.operand(0);
      while (module[pointer].op == Op::CopyObject) pointer = module[pointer].operand(0);
      const Inst& texel = module[pointer];
      if (texel.op != Op::ImageTexelPointer) return std::nullopt;
      return TexelAddress{texel.operand(0), texel.operand(1), {}, {}, texel.operand(2)};
    }
  }
  uint32_t next = inst.op == Op::ImageWrite ? 3 : 2;
  const auto take = [&](uint32_t mask) {
    const bool is_given = inst.literal_count != 0 && (inst.literal(0) & mask) != 0;
    return is_given && next < inst.operand_count ? inst.operand(next++) : Value();
  };
  return TexelAddress{inst.operand(0), inst.operand(1), take(mask_of(ImageOperands::Lod)),
                      take(mask_of(ImageOperands::ConstOffset, ImageOperands::Offset)),
                      take(mask_of(ImageOperands::Sample))};
}

class TexelGuard {
 public:
  TexelGuard(Module& module, bool for_buffers)
      : module_(module), builder_(module), non_uniform_(module), for_buffers_(for_buffers) {}

  void visit(Value value, const Inst& inst) {
    std::optional<TexelAddress> address = texel_address(module_, inst);
    if (!address) return;
    const Value pointee = pointee_of(module_, address->image);
    const ImageType image{module_[pointee ? pointee : module_[address->image].type]};
    // An input attachment has no size to ask for, and is read only at the fragment.
    if (image.inst.op != Op::TypeImage || image.dim() > Dim::Buffer ||
        (image.dim() == Dim::Buffer) != for_buffers_) {
      return;
    }
    require_capability(module_, grammar::Capability::ImageQuery);
    builder_.move_before(value);
    if (pointee)
      address->image = builder_.load(address->image, non_uniform_.flags_of(address->image));
    const Value result = run_unless(is_outside(*address, image), inst);
    result ? module_.replace(value, result) : module_.remove(value);
  }

 private:
  Term is_outside(const TexelAddress& at, const ImageType& image) {
    const bool has_levels =
        !image.is_storage() && !image.is_multisampled() && image.dim() < Dim::Rect;
    if (at.level && !has_levels && known_bits(module_, at.level) != 0)
      fail(ErrorKind::InvalidOption, "robust access cannot know the levels of a storage image");
    const uint32_t axes = image.dim() == Dim::Dim3D                                 ? 3
                          : image.dim() == Dim::Dim1D || image.dim() == Dim::Buffer ? 1
                                                                                    : 2;
    const uint32_t lanes = axes + (image.is_arrayed() ? 1 : 0);
    Term size = has_levels ? query(Op::ImageQuerySizeLod, lanes,
                                   {at.image, at.level ? at.level : make_uint(module_, 0)})
                           : query(Op::ImageQuerySize, lanes, {at.image});
    // The faces of a cube are addressed as layers.
    if (image.dim() == Dim::Cube) {
      size = stage::join({size.slice(0, 2), image.is_arrayed() ? size[2] * 6 : Term(6)});
    }

    Term texel = unsigned_of(at.coordinate).slice(0, size.lanes());
    if (at.offset) {
      const Term offset = unsigned_of(at.offset);
      texel = texel + (offset.lanes() < texel.lanes() ? stage::join({offset, 0}) : offset);
    }
    Term outside = any(texel >= size);
    const auto or_beyond = [&](Value index, Op count) {
      if (!index || known_bits(module_, index) == 0) return;
      const Term limit = query(count, 1, {at.image});
      outside = outside | (unsigned_of(index) >= limit);
    };
    if (has_levels) or_beyond(at.level, Op::ImageQueryLevels);
    if (image.is_multisampled()) or_beyond(at.sample, Op::ImageQuerySamples);
    return outside;
  }

  /// Builds a copy of `inst` that runs unless `skips`, and returns its result or zero, if it has
  /// one.
  Value run_unless(const Term& skips, const Inst& inst) {
    const Values types(&inst.type, inst.type ? 1 : 0);
    const auto leave = [&](RegionId merge, Value result) {
      builder_.jump(merge, Values(&result, types.size()));
    };
    const Values results = builder_.build_if(
        skips.value(), types,
        [&](RegionId merge) { leave(merge, inst.type ? make_null(module_, inst.type) : Value()); },
        [&](RegionId merge) { leave(merge, builder_.insert(inst.spec())); });
    return results.empty() ? Value() : results.front();
  }

  Term query(Op op, uint32_t lanes, Values operands) {
    return {builder_, builder_.build(op, type_of(module_, stage::kUint, lanes), operands)};
  }

  /// A negative number becomes a huge one.
  Term unsigned_of(Value value) { return Term(builder_, value).to(stage::kUint); }

  Module& module_;
  Builder builder_;
  const NonUniformPointers non_uniform_;
  const bool for_buffers_;
};

void guard_texels(Module& module, bool for_buffers) {
  if (!module.may_have(Op::TypeImage)) return;
  TexelGuard guard(module, for_buffers);
  ir::rewrite(module, [&](Value value, const Inst& inst) { guard.visit(value, inst); });
}

}  // namespace

void guard_texel_buffers(Module& module) { guard_texels(module, true); }
void guard_images(Module& module) { guard_texels(module, false); }

}  // namespace sinter::transform
