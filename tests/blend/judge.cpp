#include "tests/blend/judge.hpp"

#include <algorithm>
#include <cmath>
#include <sstream>

#include "tests/blend/fixed_function.hpp"
#include "tests/blend/model/error.hpp"

namespace sinter::test::blend {
namespace {

std::string spell(const Colour& colour) {
  std::ostringstream out;
  out.precision(9);
  out << "(" << colour[0] << ", " << colour[1] << ", " << colour[2] << ", " << colour[3] << ")";
  return out.str();
}

/// One sample of one attachment, after one fragment.
struct Finding {
  Expected expected;
  Colour stored{};
  double error = 0;
  /// It is within its bound only for operands that the shader cannot tell from the true ones.
  bool is_excused = false;
};

class Comparer {
 public:
  Comparer(const Trial& trial, bool is_lowered, const SrgbCurve& srgb)
      : trial_(trial), srgb_(srgb), formats_(formats_of(trial.state)), is_lowered_(is_lowered) {
    for (std::uint32_t slot = 0; slot < kSlots; ++slot) {
      if (formats_[slot] == nullptr) continue;
      slots_.push_back(slot);
      bounds_[slot] = bound_for(comparison(slot), operation(slot), *formats_[slot]);
    }
  }

  std::string compare_with_model(const std::vector<Frame>& frames, Tally& tally) const {
    std::string fault;
    std::array<double, kSlots> largest{};
    std::array<std::size_t, kSlots> excused{};
    for (std::size_t t = 0; t < frames.size(); ++t) {
      const Frame& before = t == 0 ? trial_.destination : frames[t - 1];
      for (std::uint32_t i = 0; i < trial_.shape.size(); ++i) {
        const Findings findings = examine(t, i, before, frames[t]);
        for (const std::uint32_t slot : slots_) {
          const Finding& finding = findings[slot];
          largest[slot] = std::max(largest[slot], finding.error);
          excused[slot] += finding.is_excused ? 1 : 0;
          if (finding.error <= bounds_[slot] || !fault.empty()) continue;
          fault = (is_lowered_ ? "lowered: " : "fixed function: ") +
                  describe(t, i, slot, before, finding);
        }
      }
    }
    for (const std::uint32_t slot : slots_) {
      double& record = tally.largest(comparison(slot), operation(slot), *formats_[slot]);
      record = std::max(record, largest[slot]);
      if (!is_lowered_ || operation(slot) != Operation::Advanced) continue;
      tally.counts["samples with an advanced equation"] += frames.size() * trial_.shape.size();
      tally.counts["samples with an advanced equation that are ill-conditioned"] += excused[slot];
    }
    return fault;
  }

  /// Only the first triangle meets the same destination in both.
  std::string compare_with_lowered(const Frame& fixed, const Frame& lowered, Tally& tally) const {
    constexpr Comparison kBoth = Comparison::LoweredWithFixedFunction;
    const Comparer other(trial_, true, srgb_);
    for (std::uint32_t i = 0; i < trial_.shape.size(); ++i) {
      const Findings references = examine(0, i, trial_.destination, fixed);
      const Findings findings = other.examine(0, i, trial_.destination, lowered);
      for (const std::uint32_t slot : slots_) {
        if (references[slot].is_excused || findings[slot].is_excused) continue;
        const Format& format = *formats_[slot];
        Finding finding = {findings[slot].expected, findings[slot].stored};
        for (int c = 0; c < 4; ++c) {
          if (!format.has(c)) continue;
          // Either may round an overflow to infinity.
          finding.expected.value[c] =
              std::clamp(references[slot].stored[c], format.lowest(c), format.highest(c));
          if (std::isinf(references[slot].stored[c])) finding.expected.undefined |= 1U << c;
        }
        for (int c = 0; c < 4; ++c) {
          finding.error =
              std::max(finding.error, error_of(format, c, finding.stored[c], finding.expected));
        }
        double& record = tally.largest(kBoth, operation(slot), format);
        record = std::max(record, finding.error);
        if (finding.error <= bound_for(kBoth, operation(slot), format)) continue;
        return "unlike fixed function: " + describe(0, i, slot, trial_.destination, finding);
      }
    }
    return "";
  }

 private:
  using Findings = std::array<Finding, kSlots>;

  Operation operation(std::uint32_t slot) const {
    return operation_of(trial_.state, slot, *formats_[slot]);
  }

  Comparison comparison(std::uint32_t slot) const {
    if (!is_lowered_ || (on_device_ >> slot & 1) != 0) return Comparison::FixedFunction;
    return trial_.state.attachments[slot]->view_format != 0 ? Comparison::View : Comparison::Native;
  }

  Expected expect(std::uint32_t slot, const Colours& colours, const Texel& before,
                  std::uint32_t nudge = 0) const {
    const SrgbCurve* srgb = comparison(slot) == Comparison::View ? nullptr : &srgb_;
    return write(trial_.state, slot, *formats_[slot], colours, before, {srgb, nudge});
  }

  Colours colours_of(const Fragment& fragment) const {
    Colours colours;
    for (const std::uint32_t slot : slots_) {
      colours.first[slot] = from_words(*formats_[slot], fragment.first[slot]);
      colours.second[slot] = from_words(*formats_[slot], fragment.second[slot]);
    }
    return colours;
  }

  Findings examine(std::size_t triangle, std::uint32_t sample, const Frame& before,
                   const Frame& after) const {
    Colours colours = colours_of(trial_.fragment(triangle, sample));
    Coverage coverage = prepare(trial_.state, formats_, colours);
    if (!trial_.covers(triangle, sample)) coverage = Coverage::None;
    Findings findings;
    // The pattern of alpha-to-coverage is free, but it is one pattern for all attachments.
    bool is_wrong = true;
    for (const bool is_written : {true, false}) {
      if (!is_wrong || coverage == (is_written ? Coverage::None : Coverage::All)) continue;
      is_wrong = false;
      for (const std::uint32_t slot : slots_) {
        findings[slot] = examine_one(slot, is_written ? &colours : nullptr, before[slot][sample],
                                     after[slot][sample]);
        is_wrong = is_wrong || findings[slot].error > bounds_[slot];
      }
    }
    return findings;
  }

  Finding examine_one(std::uint32_t slot, const Colours* colours, const Texel& before,
                      const Texel& after) const {
    const Format& format = *formats_[slot];
    Finding finding{colours != nullptr ? expect(slot, *colours, before) : unchanged(format, before),
                    format.decode(after)};
    if (colours != nullptr) {
      finding.expected.undefined |=
          trial_.shader.unwritten[slot] & trial_.state.attachments[slot]->color_write_mask;
    }
    for (int c = 0; c < 4; ++c) {
      double error = error_of(format, c, finding.stored[c], finding.expected);
      if (error > bounds_[slot] && colours != nullptr) {
        error = excused_error(slot, c, *colours, before, finding);
        finding.is_excused = true;
      }
      finding.error = std::max(finding.error, error);
    }
    return finding;
  }

  double excused_error(std::uint32_t slot, int c, const Colours& colours, const Texel& before,
                       const Finding& finding) const {
    const Format& format = *formats_[slot];
    Expected expected = finding.expected;
    if (operation(slot) == Operation::Logic && comparison(slot) != Comparison::View &&
        format.numeric == Numeric::Snorm) {
      // The device gives the shader the same float for both encodings of -1.
      expected = expect(slot, colours, format.encode(format.decode(before)));
    } else if (operation(slot) == Operation::Advanced) {
      // These equations have steps and poles, so any result for nearby operands is right.
      double low = expected.value[c];
      double high = low;
      for (std::uint32_t nudge = 1; nudge <= 64; ++nudge) {
        const Expected nearby = expect(slot, colours, before, nudge);
        expected.undefined |= nearby.undefined;
        low = std::min(low, nearby.value[c]);
        high = std::max(high, nearby.value[c]);
      }
      expected.value[c] = std::clamp(finding.stored[c], low, high);
      if (std::isnan(expected.value[c])) expected.value[c] = low;
    }
    return error_of(format, c, finding.stored[c], expected);
  }

  std::string describe(std::size_t triangle, std::uint32_t sample, std::uint32_t slot,
                       const Frame& before, const Finding& finding) const {
    const Colours colours = colours_of(trial_.fragment(triangle, sample));
    std::ostringstream out;
    out << "attachment " << slot << " (" << trial_.describe(slot) << ") is off by " << finding.error
        << " at sample " << sample << " of triangle " << triangle
        << (trial_.covers(triangle, sample) ? "" : ", which is not covered") << "\n  source      "
        << spell(colours.first[slot]) << "\n  second      " << spell(colours.second[slot])
        << "\n  destination " << spell(formats_[slot]->decode(before[slot][sample]))
        << "\n  expected    " << spell(finding.expected.value) << "\n  stored      "
        << spell(finding.stored);
    return out.str();
  }

  const Trial& trial_;
  const SrgbCurve& srgb_;
  Formats formats_;
  bool is_lowered_;
  std::uint32_t on_device_ = trial_.blended_on_device();
  std::vector<std::uint32_t> slots_;
  std::array<double, kSlots> bounds_{};
};

std::string check_creation(const Trial& trial, const Created& created) {
  if (created.uses_fixed_function && trial.blended_on_device() == 0) return "fixed function is on";
  constexpr auto kSubpass =
      VK_SUBPASS_DESCRIPTION_RASTERIZATION_ORDER_ATTACHMENT_COLOR_ACCESS_BIT_EXT;
  constexpr auto kBlend =
      VK_PIPELINE_COLOR_BLEND_STATE_CREATE_RASTERIZATION_ORDER_ATTACHMENT_ACCESS_BIT_EXT;
  const bool is_ordered =
      (created.subpass_flags & kSubpass) != 0 && (created.blend_flags & kBlend) != 0;
  return created.input_attachments == 0 || is_ordered ? "" : "attachment reads are not ordered";
}

std::string draw_and_compare(Application& application, const Trial& trial, Against against,
                             Tally& tally) {
  const SrgbCurve& srgb = application.srgb_curve();
  const Drawn lowered = application.draw_lowered(trial);
  ++tally.counts["pipelines with a lowered shader"];
  std::string fault = check_creation(trial, lowered.created);
  if (fault.empty()) fault = Comparer(trial, true, srgb).compare_with_model(lowered.frames, tally);
  if (!fault.empty() || against == Against::Model) return fault;

  const std::optional<Trial> subset = for_fixed_function(application, trial);
  if (!subset) return "";
  const Drawn fixed = application.draw_fixed_function(*subset);
  ++tally.counts["pipelines with fixed function"];
  tally.counts["combinations compared with fixed function"] +=
      kSlots - std::ranges::count(formats_of(subset->state), nullptr);
  const Comparer comparer(*subset, false, srgb);
  fault = comparer.compare_with_model(fixed.frames, tally);
  return fault.empty() ? comparer.compare_with_lowered(fixed.frames[0], lowered.frames[0], tally)
                       : fault;
}

}  // namespace

std::string judge(Application& application, const Trial& trial, Against against, Tally& tally) {
  try {
    return draw_and_compare(application, trial, against, tally);
  } catch (const std::runtime_error& error) {
    return error.what();
  }
}

}  // namespace sinter::test::blend
