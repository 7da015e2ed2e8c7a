#include "lower/color/coverage.hpp"

#include "ir/constants.hpp"
#include "lower/color/destination.hpp"
#include "lower/values.hpp"

namespace sinter::lowering {
namespace {

using grammar::BuiltIn;
using grammar::StorageClass;

/// The word of the first 32 samples.
std::optional<Place> find_sample_mask(const Shader& shader) {
  std::optional<Place> mask = shader.find_built_in(StorageClass::Output, BuiltIn::SampleMask);
  if (mask) mask->path.push_back(0);
  return mask;
}

}  // namespace

void initialize_sample_mask(Shader& shader) {
  const std::optional<Place> mask = find_sample_mask(shader);
  if (!mask || shader.module()[mask->variable].initializer()) return;
  shader.at_start([&] {
    const ir::Value word = shader.pointer(*mask);
    ir::Module& module = shader.module();
    shader.builder().store(word, ir::make_scalar(module, ir::pointee_of(module, word), UINT32_MAX));
  });
}

// Vulkan leaves the pattern free. Here alpha covers the lowest samples, to the nearest one.
void apply_alpha_to_coverage(Shader& shader, const Term& alpha, uint32_t samples) {
  // Some devices pass over the mask of a single sample.
  if (samples == 1) return shader.discard_if(~(alpha >= 0.5));
  const Term count = (clamp(alpha, 0, 1) * samples + 0.5).to(kUint);
  // A shift by all 32 bits would be undefined.
  const Term covered =
      samples < 32 ? (1 << count) - 1 : ((1 << (count >> 1)) << (count - (count >> 1))) - 1;
  if (const std::optional<Place> mask = find_sample_mask(shader)) {
    const Term own = shader.load(*mask);
    return shader.store(*mask, own & covered.to(own.number()));
  }
  const ir::Value type = array_type(shader.module(), covered.type(), 1);
  shader.store({shader.built_in(StorageClass::Output, BuiltIn::SampleMask, type).variable, {0}},
               covered);
}

void apply_alpha_test(Shader& shader, const Term& alpha, const state::Integer& compare_op,
                      const state::Value& reference) {
  constexpr uint32_t kNever = 0;
  constexpr uint32_t kAlways = 7;
  const Setting op = load_integer(shader, compare_op, "alphaTest.compareOp");
  const bool compares = !op.is_fixed() || (op.bits() != kNever && op.bits() != kAlways);
  const Term limit = compares ? load_value(shader, reference, "alphaTest.reference", 0, 1) : 0;
  shader.discard_if(fails(op, alpha, limit));
  // All that follows is then dead.
  if (op.is_fixed() && op.bits() == kNever) shader.is_untidy = true;
}

std::optional<Term> is_sample_kept(Shader& shader, uint32_t samples) {
  const std::optional<Place> mask = find_sample_mask(shader);
  if (!mask) return std::nullopt;
  const Term word = shader.load(*mask).bitcast(kUint);
  return not_equal((samples > 1 ? word >> sample_id(shader).bitcast(kUint) : word) & 1, 0);
}

}  // namespace sinter::lowering
