// Two shaders have the same code if they have the same instructions on the same operands, and their
// effects and constructs come in the same order. Ids, the order of the rest, and that of the one
// store to each output, do not count.

#include "tests/blend/baking.hpp"

#include <algorithm>
#include <bit>
#include <sstream>

#include "tests/blend/run_time.hpp"
#include "tests/support/result.hpp"

namespace sinter::test::blend {
namespace {

struct Code {
  /// The lines of the functions: as printed, and with each id spelt as a hash of what defines it.
  std::vector<std::pair<std::string, std::string>> lines;
  /// The second form of the effects, in order, and then of the values, sorted.
  std::vector<std::string> essence;

  std::string lines_not_in(const Code& other) const {
    std::string text;
    for (const auto& [printed, spelt] : lines) {
      if (std::ranges::count(essence, spelt) > std::ranges::count(other.essence, spelt))
        text.append(printed).append("\n");
    }
    return text;
  }
};

/// Of `a * b` and `b * a`, the optimiser keeps whichever comes first.
void sort_operands(std::string& line) {
  constexpr std::string_view kProduct = "= FMul ";
  const std::size_t at = line.find(kProduct);
  const std::size_t first = at + kProduct.size();
  if (at == line.npos || line.find('(', first) != line.npos) return;
  const std::size_t gap = line.find(' ', first);
  const std::string a = line.substr(first, gap - first);
  const std::string b = line.substr(gap + 1);
  line.erase(first).append(std::min(a, b)).append(" ").append(std::max(a, b));
}

Code code_of(const Module& module) {
  Code code;
  std::map<std::string, std::string> hashes;
  std::vector<std::string> values;
  std::istringstream text(module.print());
  bool is_code = false;
  for (std::string line; std::getline(text, line);) {
    is_code = is_code || line.starts_with("fn ");
    std::string spelt;
    std::string defined;
    for (std::size_t at = line.find_first_not_of(' '), end = 0; at < line.size(); at = end) {
      end = std::min(line.find_first_of(line[at] == '%' ? " :,>()" : "%", at), line.size());
      const std::string part = line.substr(at, end - at);
      if (part[0] != '%') {
        spelt += part;
      } else if (spelt.empty()) {
        defined = part;
      } else {
        spelt += hashes[part];
      }
    }
    sort_operands(spelt);
    if (!defined.empty()) hashes[defined] = std::to_string(std::hash<std::string>()(spelt));
    if (!is_code) continue;
    code.lines.emplace_back(line, spelt);
    const bool is_ordered =
        (defined.empty() && !spelt.starts_with("Store")) || spelt.ends_with('{');
    (is_ordered ? code.essence : values).push_back(spelt);
  }
  std::ranges::sort(values);
  code.essence.insert(code.essence.end(), values.begin(), values.end());
  return code;
}

Options baking(const StateWords& words) {
  using enum state::Value::From;
  Options options{.strip_debug = true, .freeze_specialization = true, .ignore_missing = true};
  for (const auto& [place, word] : words) {
    const auto [from, at] = place;
    if (from == SpecializationConstant) {
      options.specializations.push_back({at, std::uint64_t{word}});
    } else {
      options.uniforms.push_back(UniformValue::of_bytes(
          {.push_constants = from == PushConstant, .binding = 1, .offset = at},
          std::as_bytes(std::span(&word, 1))));
    }
  }
  return options;
}

void add_floats(const state::Value& value, StateWords& words) {
  if (value.from < state::Value::From::PushConstant) return;
  for (std::uint32_t i = 0; i < value.values.size(); ++i)
    words[{value.from, value.offset + 4 * i}] = std::bit_cast<std::uint32_t>(value.values[i]);
}

/// Whether the shader's output is left wider than the attachment. A baked one has just its
/// channels.
bool is_left_wider(const Reflection& reflection, std::uint32_t slot,
                   const state::Attachment& attachment) {
  const Format& real =
      format_of(attachment.view_format != 0 ? attachment.view_format : attachment.format);
  return std::ranges::any_of(
      reflection.entry_points.at(0).outputs, [&](const reflection::Variable& output) {
        const std::uint32_t lanes = std::max(reflection.types[output.type].length, 1U);
        return output.slot.location == slot && !real.has(static_cast<int>(lanes) - 1);
      });
}

/// Switches off the attachments for which the docs promise no same code. Returns false if that
/// goes for the whole shader.
bool leave_out_exceptions(const Module& shader, state::ColorOutput& state, Tally& tally) {
  Module fixed = or_throw(shader.copy());
  const LoweredState lowered = or_throw(lower({&fixed, 1}, {.color_output = as_fixed(state)}));
  if (state.rasterization_samples > 1 &&
      std::ranges::none_of(lowered.attachments,
                           [](const auto& each) { return each && each->uses_destination; })) {
    ++tally.counts["states left out: fixed state does not shade each sample"];
    return false;
  }
  const Reflection reflection = or_throw(reflect(fixed));
  state.color_write_enables.assign(kSlots, false);
  for (std::uint32_t slot = 0; slot < kSlots; ++slot) {
    const auto& report = lowered.attachments[slot];
    if (!report) continue;
    if (report->color_write_mask == 0 && !report->uses_destination) {
      ++tally.counts["combinations left out: fixed state writes nothing"];
    } else if (is_left_wider(reflection, slot, state.attachments[slot].value())) {
      ++tally.counts["combinations left out: fixed state leaves a wider output alone"];
    } else {
      ++tally.counts["combinations baked"];
      state.color_write_enables[slot] = true;
    }
  }
  return true;
}

}  // namespace

std::string compare_baked(const Module& shader, state::ColorOutput state, Tally& tally) {
  if (!leave_out_exceptions(shader, state, tally)) return "";
  Module fixed = or_throw(shader.copy());
  or_throw(lower({&fixed, 1}, {.color_output = as_fixed(state)}));
  or_throw(fixed.optimize({.strip_debug = true}));

  Module baked = or_throw(shader.copy());
  or_throw(lower({&baked, 1}, {.color_output = state}));
  StateWords words = words_for(or_throw(reflect(baked)), state);
  add_floats(state.blend_constants, words);
  if (state.alpha_test) add_floats(state.alpha_test->reference, words);
  or_throw(baked.optimize(baking(words)));

  const Code got = code_of(baked);
  const Code wanted = code_of(fixed);
  // Fixed state that only replaces leaves the shader's store ahead of the alpha test.
  const bool always_discards = got.essence.size() == 3 && got.essence[1] == "Kill";
  if (always_discards && got.essence != wanted.essence) {
    ++tally.counts["states left out: fixed state stores before a test that never passes"];
    return "";
  }
  ++tally.counts["states baked"];
  if (got.essence != wanted.essence) {
    return std::string("only when baked:\n")
        .append(got.lines_not_in(wanted))
        .append("only when fixed:\n")
        .append(wanted.lines_not_in(got));
  }
  ++tally.counts["states baked to the code of fixed state"];
  return "";
}

}  // namespace sinter::test::blend
