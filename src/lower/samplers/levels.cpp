#include "lower/samplers/levels.hpp"

namespace sinter::lowering {
namespace {

Term query_image(const Sampler& sampler, ir::Op op, uint32_t lanes, ir::Values operands) {
  sampler.shader.require(grammar::Capability::ImageQuery);
  const ir::Value type = type_of(sampler.shader.module(), kInt, lanes);
  return Term(sampler.builder(), sampler.builder().build(op, type, operands)).to(kFloat);
}

/// The square of the length of a gradient, in texels.
Term squared_step(const Sampler& sampler, const ImageRead& read, ir::Value operand) {
  ir::Builder& builder = sampler.builder();
  const Term size = size_of_level(sampler, read, constant(builder, kFloat, {0}));
  Term step = floats_of(builder, operand);
  if (read.image_type(builder.module()).dim() == grammar::Dim::Cube) {
    // The gradient of direction / distance, on a face that is 2 wide.
    const Term direction = floats_of(builder, read.coordinate).slice(0, 3);
    const CubeFace face(direction);
    step = step - direction * (dot(step, face.normal) / face.distance);
    step = step * (0.5 * size[0] / face.distance);
  } else {
    step = step * size;
  }
  return step.lanes() == 1 ? step * step : dot(step, step);
}

}  // namespace

CubeFace::CubeFace(const Term& direction) {
  const auto axis = [&](double x, double y, double z) {
    return constant(direction.builder(), kFloat, {x, y, z});
  };
  const Term reach = apply(ir::Op::GlslFAbs, {direction});
  const std::array along = {reach[0], reach[1], reach[2]};
  distance = max(along);
  const Term is_z = along[2] >= distance;
  const Term is_x = along[0] > max(along[1], along[2]);
  across = select({is_x, axis(0, 1, 0), axis(1, 0, 0)});
  down = select({is_z, axis(0, 1, 0), axis(0, 0, 1)});
  normal = product({1 - across - down, apply(ir::Op::GlslFSign, {direction})});
}

Term lod_of(const Sampler& sampler, const ImageRead& read) {
  ir::Builder& builder = sampler.builder();
  if (read.lod) return floats_of(builder, read.lod);
  if (read.grad_x) {
    constexpr double kAboveZero = 1e-30;
    const Term longest = max({squared_step(sampler, read, read.grad_x),
                              squared_step(sampler, read, read.grad_y), kAboveZero});
    return 0.5 * apply(ir::Op::GlslLog2, {longest});
  }
  sampler.shader.require(grammar::Capability::ImageQuery);
  ImageRead query = {.kind = ImageRead::Kind::QueryLod,
                     .texel_type = type_of(builder.module(), kFloat, 2),
                     .handle = read.handle};
  query.coordinate =
      floats_of(builder, read.coordinate).slice(0, read.axes(builder.module())).value();
  const Term lod = query.build(builder).value[1];
  return read.bias ? lod + floats_of(builder, read.bias) : lod;
}

Term clamp_lod(const Sampler& sampler, const ImageRead& read, Term lod) {
  if (const auto& least = sampler.state.min_lod) lod = max(lod, sampler.load(*least, "minLod"));
  if (read.min_lod) lod = max(lod, floats_of(sampler.builder(), read.min_lod));
  if (const auto& most = sampler.state.max_lod) lod = min(lod, sampler.load(*most, "maxLod"));
  return lod;
}

Term level_for(const Sampler& sampler, const ImageRead& read, const Term& clamped_lod) {
  const ir::Value image = read.image(sampler.builder());
  const Term last = query_image(sampler, ir::Op::ImageQueryLevels, 1, {image}) - 1;
  // Not one clamp, as a null descriptor has no levels.
  const Term level = max(min(clamped_lod, last), 0);
  return sampler.mixes_levels() ? level : apply(ir::Op::GlslCeil, {level + 0.5}) - 1;
}

Term size_of_level(const Sampler& sampler, const ImageRead& read, const Term& level) {
  const ir::ImageType type = read.image_type(sampler.shader.module());
  const uint32_t axes = type.dim() == grammar::Dim::Cube ? 2 : read.axes(sampler.shader.module());
  const Term size =
      query_image(sampler, ir::Op::ImageQuerySizeLod, axes + (type.is_arrayed() ? 1 : 0),
                  {read.image(sampler.builder()), level.to(kInt).value()});
  return size.slice(0, axes);
}

}  // namespace sinter::lowering
