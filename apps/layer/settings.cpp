#include "layer/settings.hpp"
#include "common/split.hpp"

#include <algorithm>
#include <array>
#include <cstdio>
#include <cstdlib>
#include <string>

namespace sinter::layer {
namespace {

struct NamedLowering {
  std::string_view name;
  bool Lowerings::*member;
};
constexpr std::array<NamedLowering, 3> kLowerings = {
    {{"blend", &Lowerings::blend}, {"logic-op", &Lowerings::logic_op}, {"clip", &Lowerings::clip}}};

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
  std::error_code ignored;
  return std::filesystem::absolute(variable(name), ignored);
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
    const auto* found = std::ranges::find(kLowerings, word, &NamedLowering::name);
    if (found == kLowerings.end()) {
      return bad_word("SINTER_LOWER", word, Lowerings{true, true, true}.names());
    }
    settings.lower.*found->member = true;
  }

  std::vector<std::string_view> steps = pass_names();
  steps.insert(steps.end(), {kVectorizeUniforms, "link"});
  for (const std::string_view word : words_in("SINTER_DISABLE")) {
    if (std::ranges::count(steps, word) == 0) return bad_word("SINTER_DISABLE", word, steps);
    if (word == "link") {
      settings.link = false;
    } else if (word == kVectorizeUniforms) {
      settings.vectorize_uniforms = false;
    } else {
      settings.optimizer.disabled_passes.emplace_back(word);
    }
  }

  for (const std::string_view word : words_in("SINTER_EXACT")) {
    if (word != "0" && word != "1") return bad_word("SINTER_EXACT", word, {{"0", "1"}});
    settings.optimizer.exact = word == "1";
  }
  return settings;
}

void warn(std::string_view message) {
  std::fprintf(stderr, "sinter: %.*s\n", static_cast<int>(message.size()), message.data());
}

}  // namespace sinter::layer
