#include "tests/blend/generator.hpp"

#include <algorithm>

#include "tests/blend/bounds.hpp"
#include "tests/blend/fixed_function.hpp"
#include "tests/blend/run_time.hpp"

namespace sinter::test::blend {
namespace {

using Read = state::Destination::Read;

/// Of the first `factors` factors.
void choose_blending(state::Attachment& result, bool is_advanced, std::uint32_t factors,
                     Random& random) {
  const auto factor = [&] { return random.below(random.one_in(6) ? 2 : factors); };
  const auto equation = [&] { return random.below(random.one_in(2) ? 3 : kBasicEquations); };
  result.blend_enable = !format_of(result.format).is_integer() && !random.one_in(16);
  result.color_write_mask = random.one_in(3) ? random.below(16) : 0xF;
  if (is_advanced) {
    result.color_blend_op = kFirstAdvancedEquation + random.below(kAdvancedEquations);
    result.alpha_blend_op = result.color_blend_op;
  } else {
    result.src_color_blend_factor = factor();
    result.dst_color_blend_factor = factor();
    result.color_blend_op = equation();
    const bool is_separate = !random.one_in(4);
    result.src_alpha_blend_factor = is_separate ? factor() : result.src_color_blend_factor;
    result.dst_alpha_blend_factor = is_separate ? factor() : result.dst_color_blend_factor;
    result.alpha_blend_op = is_separate ? equation() : result.color_blend_op;
  }
}

class Generator {
 public:
  Generator(const Application& application, std::uint32_t seed)
      : application_(application), random_(seed) {
    constexpr std::array kTurns = {Operation::Basic, Operation::Advanced, Operation::Basic,
                                   Operation::Logic, Operation::Basic};
    operation_ = kTurns[seed % kTurns.size()];
  }

  Trial generate() {
    state_.rasterization_samples = random_.one_in(2) ? 4 : 1;
    state_.logic_op_enable = operation_ == Operation::Logic;
    state_.logic_op = random_.below(kLogicOps);
    state_.blend_constants = value(4, 16 * random_.below(4));
    state_.clamp_blend_factors = random_.one_in(3);
    const bool is_portable = random_.one_in(3);
    state_.src_premultiplied = is_portable || random_.one_in(2);
    state_.dst_premultiplied = is_portable || random_.one_in(2);
    state_.blend_overlap = is_portable ? 0 : random_.below(kOverlaps);
    factors_ = random_.one_in(3) ? kFactors : std::uint32_t{VK_BLEND_FACTOR_SRC1_COLOR};
    if (random_.one_in(8)) {
      for (std::uint32_t i = 0; i < kSlots; ++i)
        state_.color_write_enables.push_back(!random_.one_in(4));
    }
    const Read shared = read();
    const bool is_mixed = random_.one_in(8);
    const bool has_gaps = random_.one_in(8);
    for (std::uint32_t slot = 0; slot < kSlots; ++slot) {
      if (has_gaps && slot != 0 && random_.one_in(2)) continue;
      state_.attachments[slot] = attachment(slot, is_mixed ? read() : shared);
    }
    if (random_.one_in(5)) add_earlier_steps();

    const bool per_sample = random_.one_in(3);
    Trial trial = make_trial(state_, random_.bits(), per_sample);
    trial.shader.is_optimised = !random_.one_in(8);
    return trial;
  }

 private:
  state::Value value(std::size_t count, std::uint32_t offset) {
    state::Value result{.from = static_cast<state::Value::From>(random_.below(4)),
                        .constant_id = offset,
                        .binding = 1,
                        .offset = offset};
    while (result.values.size() < count) {
      const double number = random_.one_in(4) ? random_.below(2) : random_.between(-1.25, 1.25);
      result.values.push_back(static_cast<float>(number));
    }
    return result;
  }

  Read read() {
    if (random_.one_in(4)) return Read::SampledCopy;
    return random_.one_in(3) && application_.has_interlock() ? Read::StorageImage
                                                             : Read::InputAttachment;
  }

  /// Families are equally likely, however many formats they have.
  const Format& any_format() {
    std::map<std::string, std::vector<const Format*>> families;
    for (const Format& format : all_formats()) {
      if (format.is_scaled() || !state::find_format(format.name)) continue;
      families[family_of(format)].push_back(&format);
    }
    std::string family = std::next(families.begin(), random_.below(families.size()))->first;
    if (random_.one_in(3)) family = "UNORM";
    if (operation_ == Operation::Logic && random_.one_in(2)) family = "integer";
    return *random_.pick(families.at(family));
  }

  void choose_format(state::Attachment& result, Read how) {
    const std::uint32_t samples = state_.rasterization_samples;
    for (;;) {
      const Format& format = any_format();
      const auto views = application_.views_for(format, samples);
      if (views.empty()) continue;
      const Format& real = random_.one_in(3) ? *random_.pick(views) : format;
      if (!application_.can_draw_to(real, samples)) continue;
      if (how == Read::StorageImage &&
          !application_.has(real, VK_FORMAT_FEATURE_STORAGE_IMAGE_BIT)) {
        continue;
      }
      result.format = format.id;
      result.view_format = &real == &format ? 0 : real.id;
      result.padding_alpha = format.has(kAlpha) && random_.one_in(12);
      return;
    }
  }

  state::Attachment attachment(std::uint32_t slot, Read how) {
    state::Attachment result;
    choose_format(result, how);
    choose_blending(result, operation_ == Operation::Advanced, factors_, random_);
    if (result.blend_enable || state_.logic_op_enable || result.view_format != 0 ||
        random_.one_in(2)) {
      result.destination = {.read = how, .set = 1 + random_.below(3), .binding = slot};
    }
    return result;
  }

  void add_earlier_steps() {
    const Formats formats = formats_of(state_);
    const bool are_floats = std::ranges::none_of(
        formats, [](const Format* format) { return format != nullptr && format->is_integer(); });
    // A logic op's sources suit only the format that they were made for.
    state_.broadcast_color =
        are_floats && !state_.logic_op_enable && factors_ != kFactors && random_.one_in(3);
    state_.clamp_fragment_color = random_.one_in(3);
    state_.alpha_to_coverage_enable = random_.one_in(3);
    state_.alpha_to_one_enable = random_.one_in(2);
    state_.alpha_to_one_all_colors = state_.alpha_to_one_enable && random_.one_in(2);
    if (random_.one_in(3) && !formats[0]->is_integer()) {
      state_.alpha_test = {random_.below(8), value(1, 64 + 4 * random_.below(8))};
      float& reference = state_.alpha_test->reference.values[0];
      reference = std::clamp(reference, 0.0F, 1.0F);
    }
  }

  const Application& application_;
  Random random_;
  Operation operation_;
  /// How many of the factors are in use. The last four need a second source.
  std::uint32_t factors_ = 0;
  state::ColorOutput state_;
};

state::Swizzle random_swizzle(Random& random) {
  constexpr std::array kUsual = {"BGRA", "BGR1", "000R", "RRR1", "RRRG", "RRRR", "GBAR", "ABGR"};
  if (!random.one_in(3)) return swizzle_of(random.pick(kUsual));
  return {random.below(7), random.below(7), random.below(7), random.below(7)};
}

/// Gives each attachment the first of a few swizzles that Sinter does not refuse.
void add_swizzles(Trial& trial, Random& random) {
  for (std::uint32_t slot = 0; slot < kSlots; ++slot) {
    if (!trial.state.attachments[slot]) continue;
    state::Attachment& attachment = *trial.state.attachments[slot];
    const Format& format = format_of(attachment.format);
    // Otherwise it may come to need one.
    if (!attachment.blend_on_device && !attachment.destination)
      attachment.destination = {.set = 3, .binding = slot};
    for (int tries = 0; tries < 4 && attachment.swizzle == state::Swizzle{}; ++tries) {
      attachment.swizzle = random_swizzle(random);
      const bool may_refuse =
          attachment.blend_on_device || format.numeric == Numeric::SharedExponent;
      if (may_refuse && !lower({}, {.color_output = trial.state})) attachment.swizzle = {};
    }
    if (operation_of(trial.state, slot, format) > Operation::Logic) continue;
    // These sources were made for the widths of the channels.
    for (Fragment& fragment : trial.fragments) {
      const Texel made = fragment.first[slot];
      for (int c = 0; c < 4; ++c) {
        if (const auto component = component_in(attachment, c); component && format.has(c))
          fragment.first[slot][*component] = made[c];
      }
    }
  }
}

}  // namespace

std::optional<Trial> varied_trial(const Application& application, std::uint32_t seed,
                                  Variation variation) {
  std::optional<Trial> trial = random_trial(application, seed);
  Random random(~seed);
  if (variation == Variation::SwizzleOnDevice) {
    trial = for_fixed_function(application, *trial);
    if (!trial) return trial;
    for (std::optional<state::Attachment>& attachment : trial->state.attachments) {
      if (!attachment) continue;
      attachment->blend_on_device = true;
      attachment->view_format = 0;
      attachment->destination.reset();
    }
  }
  if (variation != Variation::RunTime) add_swizzles(*trial, random);
  if (variation == Variation::RunTime || (variation == Variation::Swizzle && random.one_in(2)))
    move_to_run_time(trial->state, random);
  return trial;
}

state::ColorOutput other_blending(state::ColorOutput state, Random& random) {
  state = as_fixed(state);
  state.advanced_blend_ops.clear();
  state.color_write_enables.clear();
  state.logic_op_enable = random.one_in(5);
  state.logic_op = random.below(kLogicOps);
  if (state.alpha_test) state.alpha_test->compare_op = random.below(8);
  state.blend_constants.from = static_cast<state::Value::From>(random.below(4));
  for (std::optional<state::Attachment>& attachment : state.attachments) {
    if (attachment) choose_blending(*attachment, random.one_in(8), kFactors, random);
  }
  move_to_run_time(state, random);
  return state;
}

Trial random_trial(const Application& application, std::uint32_t seed) {
  return Generator(application, seed).generate();
}

}  // namespace sinter::test::blend
