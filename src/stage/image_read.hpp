// An instruction that reads an image through its view, taken apart, so that a lowering can change
// one part and build it again.
#pragma once

#include <optional>

#include "stage/term.hpp"

namespace sinter::stage {

/// What it gives: four lanes, but one for a sample that compares, and two for a query.
struct Texel {
  Term value;
  /// Null unless the read is sparse.
  ir::Value residency = {};
};

/// An operand that it lacks is null.
struct ImageRead {
  enum class Kind : uint8_t { Sample, Gather, Fetch, QueryLod };

  Kind kind = Kind::Sample;
  bool is_projective = false;
  ir::Value texel_type;
  ir::Value residency_type;
  ir::Flags flags;
  /// The bits of the mask that bring no operand.
  uint32_t hints = 0;

  ir::Value handle, coordinate, reference, component;
  ir::Value bias, lod, grad_x, grad_y, const_offset, offset, const_offsets, sample, min_lod,
      offsets;

  /// Nothing for any other instruction. Fails if its operands make no sense.
  static std::optional<ImageRead> of(const ir::Module& module, const ir::Inst& inst);

  ir::ImageType image_type(const ir::Module& module) const;
  /// The lanes of the coordinate that are neither a layer nor a divisor.
  uint32_t axes(const ir::Module& module) const;
  /// The image of a sampled image, and the same with another sampler.
  ir::Value image(ir::Builder& builder) const;
  ir::Value with_sampler(ir::Builder& builder, ir::Value sampler) const;
  /// Divides the coordinate and the reference, if it is projective.
  void project(ir::Builder& builder);

  Texel build(ir::Builder& builder) const;
};

/// An operand, which may be narrower, as 32-bit floats.
inline Term floats_of(ir::Builder& builder, ir::Value operand) {
  return Term(builder, operand).to(kFloat);
}

}  // namespace sinter::stage
