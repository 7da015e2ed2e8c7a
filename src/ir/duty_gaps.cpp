#include "ir/duty_gaps.hpp"

#include <algorithm>
#include <array>
#include <charconv>

#include "sinter/stage.hpp"

namespace sinter::ir {
namespace {

using Spelling = std::optional<std::string>;

/// A gap in a sentence. Reading may be lax, as what it gives must spell the same text again.
struct Gap {
  std::string_view name;
  /// Nothing if the duty lacks a member that it needs.
  Spelling (*spell)(const Duty& duty);
  void (*read)(std::string_view text, Duty& duty);
};

uint32_t leading_number(std::string_view text) {
  uint32_t number = 0;
  std::from_chars(text.data(), text.data() + text.size(), number);
  return number;
}

template <std::optional<uint32_t> Duty::*kMember>
constexpr Gap number_gap(std::string_view name) {
  return {name,
          [](const Duty& duty) {
            return duty.*kMember ? Spelling(std::to_string(*(duty.*kMember))) : Spelling();
          },
          [](std::string_view text, Duty& duty) { duty.*kMember = leading_number(text); }};
}

constexpr std::array<std::string_view, 3> kRanges = {"{bytes} bytes at offset {offset}",
                                                     "it from offset {offset}", "it"};
constexpr std::array<std::string_view, 2> kValues = {"{name} from float {first}", "{name}"};
constexpr std::array<std::string_view, 2> kSources = {
    "element {first} of what was at set {source set}, binding {source binding}",
    "what was at set {source set}, binding {source binding}"};
constexpr std::array<std::string_view, 2> kFloats = {"{count} floats", "{count} float"};
constexpr std::array<std::string_view, 2> kBits = {"{count} bits", "{count} bit"};

/// The first of `kForms` is the plural.
template <const auto& kForms>
constexpr Gap count_gap(std::string_view name) {
  return {name, [](const Duty& duty) { return fill_gaps(kForms[duty.count == 1U ? 1 : 0], duty); },
          [](std::string_view text, Duty& duty) { duty.count = leading_number(text); }};
}

/// The first of `kPatterns` that fits.
template <const auto& kPatterns>
constexpr Gap choice_gap(std::string_view name) {
  return {name,
          [](const Duty& duty) {
            Spelling text;
            for (size_t i = 0; !text && i < kPatterns.size(); ++i)
              text = fill_gaps(kPatterns[i], duty);
            return text;
          },
          [](std::string_view text, Duty& duty) {
            for (const std::string_view pattern : kPatterns) {
              if (read_gaps(pattern, text, duty)) return;
            }
          }};
}

Spelling spell_stage_flags(const Duty& duty) {
  std::string text;
  for (const detail::StageNames& stage : detail::kStages) {
    if ((duty.stage_flags.value_or(0) & stage.flag) == 0) continue;
    text.append(text.empty() ? "" : " | ").append(stage.flag_name);
  }
  return text;
}

Spelling spell_stage(const Duty& duty) {
  return std::string(stage_name(ShaderStage{duty.stage_flags.value_or(0)}));
}

void read_stages(std::string_view text, Duty& duty) {
  uint32_t flags = 0;
  for (const detail::StageNames& stage : detail::kStages) {
    if (text == stage.name || text.find(stage.flag_name) != text.npos) flags |= stage.flag;
  }
  duty.stage_flags = flags;
}

constexpr std::string_view kChannelLetters = "RGBA";

Spelling spell_mask(const Duty& duty) {
  std::string text;
  for (size_t i = 0; i < kChannelLetters.size(); ++i) {
    if ((duty.color_write_mask.value_or(0) >> i & 1) != 0) text += kChannelLetters[i];
  }
  return text.empty() ? "0" : text;
}

void read_mask(std::string_view text, Duty& duty) {
  uint32_t mask = 0;
  for (size_t i = 0; i < kChannelLetters.size(); ++i) {
    if (text.find(kChannelLetters[i]) != text.npos) mask |= 1U << i;
  }
  duty.color_write_mask = mask;
}

/// By SINTER_WORD_.
constexpr std::array<std::string_view, 4> kWordNames = {" float", " int", " uint", " bool"};

/// Such as "3 float, 1 bool".
Spelling spell_words(const Duty& duty) {
  std::string text;
  for (size_t first = 0, end = 0; first < duty.words.size(); first = end) {
    while (end < duty.words.size() && duty.words[end] == duty.words[first]) ++end;
    text.append(text.empty() ? "" : ", ").append(std::to_string(end - first));
    text.append(kWordNames[duty.words[first]]);
  }
  return text;
}

void read_words(std::string_view text, Duty& duty) {
  while (!text.empty()) {
    const std::string_view run = text.substr(0, text.find(", "));
    const size_t count = std::min<size_t>(leading_number(run), kMaxDutyWords - duty.words.size());
    for (uint32_t word = 0; word < kWordNames.size(); ++word) {
      if (run.ends_with(kWordNames[word])) duty.words.insert(duty.words.end(), count, word);
    }
    text.remove_prefix(std::min(run.size() + 2, text.size()));
  }
}

constexpr Gap kGaps[] = {
    number_gap<&Duty::set>("set"),
    number_gap<&Duty::binding>("binding"),
    number_gap<&Duty::attachment>("attachment"),
    number_gap<&Duty::input_attachment_index>("index"),
    number_gap<&Duty::location>("location"),
    number_gap<&Duty::constant_id>("id"),
    number_gap<&Duty::offset>("offset"),
    number_gap<&Duty::bytes>("bytes"),
    number_gap<&Duty::first>("first"),
    number_gap<&Duty::count>("count"),
    number_gap<&Duty::value>("number"),
    number_gap<&Duty::source_set>("source set"),
    number_gap<&Duty::source_binding>("source binding"),
    choice_gap<kSources>("source"),
    choice_gap<kRanges>("range"),
    choice_gap<kValues>("value"),
    count_gap<kFloats>("floats"),
    count_gap<kBits>("bits"),
    {"name", [](const Duty& duty) { return Spelling(duty.name); },
     [](std::string_view text, Duty& duty) { duty.name = text; }},
    {"stage", spell_stage, read_stages},
    {"stages", spell_stage_flags, read_stages},
    {"mask", spell_mask, read_mask},
    {"words", spell_words, read_words},
};

/// Takes from `pattern` the text up to its next gap.
std::string_view take_text(std::string_view& pattern) {
  const std::string_view text = pattern.substr(0, pattern.find('{'));
  pattern.remove_prefix(text.size());
  return text;
}

/// Takes the gap that `pattern` starts with.
const Gap& take_gap(std::string_view& pattern) {
  const std::string_view name = pattern.substr(1, pattern.find('}') - 1);
  pattern.remove_prefix(name.size() + 2);
  return *std::ranges::find(kGaps, name, &Gap::name);
}

}  // namespace

Spelling fill_gaps(std::string_view pattern, const Duty& duty) {
  std::string text;
  text.reserve(pattern.size() + 32);
  text = take_text(pattern);
  while (!pattern.empty()) {
    const Spelling filling = take_gap(pattern).spell(duty);
    if (!filling) return std::nullopt;
    text.append(*filling).append(take_text(pattern));
  }
  return text;
}

bool read_gaps(std::string_view pattern, std::string_view text, Duty& duty) {
  std::string_view left = pattern;
  size_t at = take_text(left).size();
  if (!text.starts_with(pattern.substr(0, at))) return false;
  Duty found = duty;
  while (!left.empty()) {
    const Gap& gap = take_gap(left);
    const std::string_view next = take_text(left);
    const size_t end = next.empty() ? text.size() : text.find(next, at);
    if (end == text.npos) return false;
    gap.read(text.substr(at, end - at), found);
    at = end + next.size();
  }
  if (fill_gaps(pattern, found) != text) return false;
  duty = std::move(found);
  return true;
}

}  // namespace sinter::ir
