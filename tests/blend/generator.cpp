#include "tests/blend/generator.hpp"

#include <algorithm>

#include "tests/blend/bounds.hpp"

namespace sinter::test::blend {
namespace {

using Read = state::Destination::Read;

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

  std::uint32_t factor() { return random_.below(random_.one_in(6) ? 2 : factors_); }
  std::uint32_t equation() { return random_.below(random_.one_in(2) ? 3 : kBasicEquations); }

  state::Attachment attachment(std::uint32_t slot, Read how) {
    state::Attachment result;
    choose_format(result, how);
    const Format& format = format_of(result.format);
    result.blend_enable = !format.is_integer() && !random_.one_in(16);
    result.color_write_mask = random_.one_in(3) ? random_.below(16) : 0xF;
    if (operation_ == Operation::Advanced) {
      result.color_blend_op = kFirstAdvancedEquation + random_.below(kAdvancedEquations);
      result.alpha_blend_op = result.color_blend_op;
    } else {
      result.src_color_blend_factor = factor();
      result.dst_color_blend_factor = factor();
      result.color_blend_op = equation();
      const bool is_separate = !random_.one_in(4);
      result.src_alpha_blend_factor = is_separate ? factor() : result.src_color_blend_factor;
      result.dst_alpha_blend_factor = is_separate ? factor() : result.dst_color_blend_factor;
      result.alpha_blend_op = is_separate ? equation() : result.color_blend_op;
    }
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

}  // namespace

Trial random_trial(const Application& application, std::uint32_t seed) {
  return Generator(application, seed).generate();
}

}  // namespace sinter::test::blend
