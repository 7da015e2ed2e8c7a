// A device compares each texel with the reference, and then filters the results. So the sampler is
// made to give single texels, and the shader does both. Each read is at the centre of a texel, or
// at the corner of four for a gather, so the device cannot round to other texels than the weights
// are for. The device still wraps the coordinates.
//
// On a cube, the centre of a texel just beyond the edge of a face lies in the direction of the next
// face's texel, so the filter is seamless. Beyond a corner is the mean of the other three.

#include "lower/samplers/levels.hpp"
#include "lower/samplers/steps.hpp"

namespace sinter::lowering {
namespace {

class DepthComparison {
 public:
  DepthComparison(Sampler& sampler, const ImageRead& read)
      : sampler_(sampler), read_(read), reference_(floats_of(builder_, read.reference)) {
    read_.reference = {};
    read_.texel_type = vector_type(module_, scalar_type(module_, read.texel_type), 4);
    // A result may be coarse, but the depth that decides it may not.
    read_.flags = read_.flags.without(ir::Flag::RelaxedPrecision);
    for (ir::Value step = read.handle; step;) {
      ir::Inst& inst = module_.edit(step);
      inst.flags = inst.flags.without(ir::Flag::RelaxedPrecision);
      step = inst.operand_count != 0 ? inst.operand(0) : ir::Value();
    }
  }

  Texel run() {
    if (read_.kind == ImageRead::Kind::Gather) {
      read_.component = constant(builder_, kInt, {0}).value();
      return {passes(depths(read_)), residency_};
    }
    if (!has_linear_filter() && !sampler_.mixes_levels() && !state_.min_lod && !state_.max_lod)
      return {passes(depths(read_)[0]), residency_};
    return {filter_levels(), residency_};
  }

 private:
  static Term mix(const Term& a, const Term& b, const Term& share) { return a + (b - a) * share; }
  bool has_linear_filter() const {
    return state_.mag_filter == kLinearFilter || state_.min_filter == kLinearFilter;
  }
  bool is_known(const Term& condition) const { return known_bits(module_, condition.value()) == 1; }

  Term passes(const Term& texels) const {
    const Setting op =
        load_integer(sampler_.shader, state_.compare_op, sampler_.key + ".compareOp");
    return select(lowering::passes(op, texels.like(reference_), texels), 1, 0);
  }

  /// The whole is resident if every part is.
  Term depths(const ImageRead& read) {
    const Texel texel = read_with_border(sampler_, read);
    if (residency_) {
      const Term is_resident(builder_, builder_.build(ir::Op::ImageSparseTexelsResident,
                                                      ir::bool_type(module_), {residency_}));
      residency_ = select(is_resident, {builder_, texel.residency}, {builder_, residency_}).value();
    } else {
      residency_ = texel.residency;
    }
    return texel.value.to(kFloat);
  }

  Term filter_levels() {
    const Term zero = constant(builder_, kFloat, {0});
    Term lod = clamp_lod(sampler_, read_, lod_of(sampler_, read_));
    const Term highest = state_.max_lod ? sampler_.load(*state_.max_lod, "maxLod") : lod;
    if (is_known(highest <= 0)) lod = zero;
    const double base_limit = sampler_.mixes_levels() ? 0 : 0.5;
    is_base_level_ = is_known(lod <= base_limit) || is_known(highest <= base_limit);
    span_ = select(lod <= 0, state_.mag_filter, state_.min_filter);
    if (is_base_level_) return filter(zero);

    const Term level = level_for(sampler_, read_, lod);
    if (!sampler_.mixes_levels()) return filter(level);
    const Term lower = apply(ir::Op::GlslFloor, {level});
    const std::array results = {filter(lower), filter(apply(ir::Op::GlslCeil, {level}))};
    return mix(results[0], results[1], level - lower);
  }

  Term filter(const Term& level) {
    ImageRead tap = read_;
    tap.bias = tap.grad_x = tap.grad_y = tap.min_lod = {};
    tap.lod = level.value();
    if (!has_linear_filter()) return passes(depths(tap)[0]);
    tap.offset = tap.const_offset = {};

    const Term size = size_of_level(sampler_, read_, level);
    Term place = place_in_image() * size;
    if (const ir::Value offset = read_.offset ? read_.offset : read_.const_offset)
      place = place + Term(builder_, offset).bitcast(kInt).to(kFloat);
    place = place - 0.5 * span_;
    Term first = apply(ir::Op::GlslFloor, {place});
    if (face_) first = min(first, size - 1);
    const Term share = place - first;

    Term results = passes(footprint(tap, first, size));
    if (face_) results = mend_corner(results, first, size);
    if (results.lanes() == 4) {
      const std::array rows = {results.slice(0, 2), results.slice(2, 2), share[1]};
      results = mix(rows[0], rows[1], rows[2]);
    }
    const std::array columns = {results[0], results[1], share[0]};
    return mix(columns[0], columns[1], columns[2]);
  }

  /// From 0 to 1 across the image, or across a face.
  Term place_in_image() {
    const Term coordinate = floats_of(builder_, read_.coordinate).slice(0, read_.axes(module_));
    if (read_.image_type(module_).dim() != grammar::Dim::Cube) return coordinate;
    const CubeFace& face = face_.emplace(coordinate);
    const Term scale = 0.5 / face.distance;
    return join({dot(coordinate, face.across), dot(coordinate, face.down)}) * scale + 0.5;
  }

  /// The reverse, with any layer.
  ir::Value coordinate_of(Term place) const {
    if (face_) {
      place = place * 2 - 1;
      place = sum({face_->normal, face_->across * place[0], face_->down * place[1]});
    }
    if (!read_.image_type(module_).is_arrayed()) return place.value();
    return join({place, floats_of(builder_, read_.coordinate)[place.lanes()]}).value();
  }

  /// The depths of two or four texels, row by row.
  Term footprint(ImageRead tap, const Term& first, const Term& size) {
    if (is_base_level_ && !face_ && size.lanes() == 2 && is_known(equal(span_, 1))) {
      tap.kind = ImageRead::Kind::Gather;
      tap.lod = {};
      tap.component = constant(builder_, kInt, {0}).value();
      tap.coordinate = coordinate_of((first + 1) / size);
      return depths(tap).swizzle({3, 2, 0, 1});
    }
    InlineVector<Term, 4> texels;
    for (uint32_t i = 0; i < 2 * size.lanes(); ++i) {
      const Term corner = constant(builder_, kFloat, {i % 2 != 0 ? 1.0 : 0, i >= 2 ? 1.0 : 0});
      const Term step = corner.slice(0, size.lanes()) * span_;
      tap.coordinate = coordinate_of((first + 0.5 + step) / size);
      texels.push_back(depths(tap)[0]);
    }
    return join(texels);
  }

  static Term mend_corner(const Term& results, const Term& first, const Term& size) {
    const Term is_beyond = join({first < 0, size <= first + 1});
    const Term column_is_beyond = is_beyond.swizzle({0, 2, 0, 2});
    const Term is_corner = column_is_beyond & is_beyond.swizzle({1, 1, 3, 3});
    return select(is_corner, (dot(results, results.like(1)) - results) / 3, results);
  }

  Sampler& sampler_;
  const state::Sampler& state_ = sampler_.state;
  ir::Builder& builder_ = sampler_.builder();
  ir::Module& module_ = builder_.module();
  /// It reads depths, and compares nothing.
  ImageRead read_;
  Term reference_;
  ir::Value residency_;
  bool is_base_level_ = false;
  /// From the first texel to the last: 1 for a linear filter, and 0 for the nearest.
  Term span_;
  std::optional<CubeFace> face_;
};

}  // namespace

void clamp_reference(Sampler& sampler, ImageRead& read) {
  read.project(sampler.builder());
  read.reference = clamp(floats_of(sampler.builder(), read.reference), 0, 1).value();
}

Texel compare_depths(Sampler& sampler, ImageRead read) {
  if (read.image_type(sampler.shader.module()).dim() == grammar::Dim::Dim3D)
    sampler.refuse("compareEnable", "Vulkan cannot compare depths in a 3D image");
  read.project(sampler.builder());
  Texel texel = DepthComparison(sampler, read).run();
  texel.value = texel.value.to(Number::of(facts(sampler.shader.module(), read.texel_type)));
  return texel;
}

}  // namespace sinter::lowering
