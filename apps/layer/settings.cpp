#include "layer/settings.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <cstdio>
#include <cstdlib>
#include <string>

#include "common/split.hpp"
#include "platform/guest.hpp"

namespace sinter::layer {
namespace {

constexpr std::uint32_t kDefaultCacheMebibytes = 128;

struct NamedLowering {
  std::string_view name;
  bool Lowerings::*member;
};
constexpr auto kLowerings = std::to_array<NamedLowering>({
    {"blend", &Lowerings::blend},
    {"logic-op", &Lowerings::logic_op},
    {"clip", &Lowerings::clip},
    {"cull", &Lowerings::cull},
    {"vertex-formats", &Lowerings::vertex_formats},
});
constexpr std::string_view kMissing = "missing";

std::string_view variable(const char* name) {
  const char* value = std::getenv(name);
  return value != nullptr ? value : "";
}

std::vector<std::string> words_in(const char* name) {
  return split_words(variable(name), ", \t\r\n");
}

Error bad_word(const char* name, std::string_view word, std::span<const std::string_view> choices) {
  std::string message = name + (" has \"" + std::string(word)) + "\", which is not one of:";
  for (const std::string_view choice : choices) message.append(" ").append(choice);
  return {ErrorKind::InvalidOption, message};
}

/// The program may change its working directory later.
std::filesystem::path path_in(const char* name) {
  const std::filesystem::path path = platform::path_in_variable(name);
  std::error_code ignored;
  return path.empty() ? path : std::filesystem::absolute(path, ignored);
}

Result<bool> flag_in(const char* name, bool value) {
  for (const std::string_view word : words_in(name)) {
    if (word != "0" && word != "1") return bad_word(name, word, {{"0", "1"}});
    value = word == "1";
  }
  return value;
}

std::filesystem::path cache_folder() {
  if (!variable("SINTER_CACHE_DIR").empty()) return path_in("SINTER_CACHE_DIR");
  for (const auto& [name, below] : {std::pair("XDG_CACHE_HOME", "sinter"),
                                    {"LOCALAPPDATA", "sinter"},
                                    {"HOME", ".cache/sinter"}}) {
    const std::filesystem::path folder = platform::path_in_variable(name);
    if (folder.is_absolute()) return folder / below;
  }
  return {};
}

Result<CacheSettings> read_cache_settings() {
  const Result<bool> is_on = flag_in("SINTER_CACHE", true);
  if (!is_on) return is_on.error();
  std::uint32_t mebibytes = kDefaultCacheMebibytes;
  const std::vector<std::string> size = words_in("SINTER_CACHE_MIB");
  if (!size.empty()) {
    const char* const end = size.front().data() + size.front().size();
    const auto [stop, error] = std::from_chars(size.front().data(), end, mebibytes);
    if (size.size() > 1 || stop != end || error != std::errc()) {
      return Error{ErrorKind::InvalidOption,
                   "SINTER_CACHE_MIB is \"" + std::string(variable("SINTER_CACHE_MIB")) +
                       "\", which is not a whole number of mebibytes, such as 128"};
    }
  }
  return CacheSettings{*is_on ? std::uint64_t{mebibytes} << 20 : 0, cache_folder()};
}

}  // namespace

std::vector<std::string_view> Lowerings::names() const {
  std::vector<std::string_view> names;
  for (const NamedLowering& lowering : kLowerings) {
    if (this->*lowering.member) names.push_back(lowering.name);
  }
  return names;
}

Result<Settings> read_settings() {
  Settings settings = {.report = path_in("SINTER_REPORT"), .dump = path_in("SINTER_DUMP")};
  for (const std::string_view word : words_in("SINTER_LOWER")) {
    const auto found = std::ranges::find(kLowerings, word, &NamedLowering::name);
    if (found != kLowerings.end()) {
      settings.lower.*found->member = true;
    } else if (word == kMissing) {
      settings.lowers_missing = true;
    } else {
      std::vector<std::string_view> choices = {kMissing};
      for (const NamedLowering& lowering : kLowerings) choices.push_back(lowering.name);
      return bad_word("SINTER_LOWER", word, choices);
    }
  }

  std::vector<std::string_view> steps = pass_names();
  steps.insert(steps.end(), {kVectorizeUniforms, "link"});
  for (const std::string_view word : words_in("SINTER_DISABLE")) {
    if (std::ranges::count(steps, word) == 0) return bad_word("SINTER_DISABLE", word, steps);
    if (word == "link") {
      settings.compiler.link = false;
    } else if (word == kVectorizeUniforms) {
      settings.compiler.vectorize_uniforms = false;
    } else {
      settings.compiler.disabled_passes.emplace_back(word);
    }
  }

  const Result<bool> exact = flag_in("SINTER_EXACT", false);
  if (!exact) return exact.error();
  settings.compiler.exact = *exact;

  for (const std::string_view word : words_in("SINTER_BAKE")) {
    // In the order of `Bake`.
    constexpr std::array<std::string_view, 3> kChoices = {"0", "1", "always"};
    const auto found = std::ranges::find(kChoices, word);
    if (found == kChoices.end()) return bad_word("SINTER_BAKE", word, kChoices);
    settings.bake = static_cast<Bake>(found - kChoices.begin());
  }

  Result<CacheSettings> cache = read_cache_settings();
  if (!cache) return cache.error();
  settings.cache = *std::move(cache);
  return settings;
}

void warn(std::string_view message) {
  std::fprintf(stderr, "sinter: %.*s\n", static_cast<int>(message.size()), message.data());
}

}  // namespace sinter::layer
