#include "cli/uniforms.hpp"

#include <algorithm>
#include <cctype>
#include <iterator>
#include <set>

#include "cli/errors.hpp"
#include "cli/files.hpp"
#include "cli/numbers.hpp"
#include "cli/suggest.hpp"
#include "common/split.hpp"
#include "json/uniforms.hpp"
#include "sinter/reflection.hpp"

namespace sinter::cli {
namespace {

/// Takes "1,2,3", and also "[1, 2, 3]" and "vec3(1, 2, 3)".
std::string add_uniform(std::string_view text, std::vector<UniformValue>& values) {
  const std::size_t equals = text.find('=');
  const std::vector<std::string> name = split_words(text.substr(0, equals));
  if (equals == std::string_view::npos || name.size() != 1)
    return std::string(text) + " is not NAME=VALUE";
  std::string_view list = text.substr(equals + 1);
  if (list.ends_with(')')) list.remove_prefix(std::min(list.find('('), list.size()));
  UniformValue value = {.name = name.front()};
  const std::vector<std::string> words = split_words(list, ", \t[]()");
  for (const std::string& word : words) {
    if (const auto number = parse_glsl_number(word)) value.numbers.push_back(*number);
  }
  if (words.empty() || value.numbers.size() != words.size())
    return "the value in " + std::string(text) + " is not numbers with commas, true or false";
  values.push_back(std::move(value));
  return {};
}

/// The names of blocks and of members.
std::set<std::string> words_of(std::span<const Module> stages) {
  std::set<std::string> words;
  for (const Module& stage : stages) {
    const Result<Reflection> reflection = reflect(stage);
    if (!reflection) continue;
    for (const reflection::Binding& binding : reflection->bindings) words.insert(binding.name);
    for (const reflection::Type& type : reflection->types) {
      words.insert(type.name);
      for (const reflection::Member& member : type.members) words.insert(member.name);
    }
  }
  words.erase("");
  return words;
}

std::string_view closest_in_any_case(std::string_view word, const std::set<std::string>& words) {
  const auto fold = [](char c) { return std::tolower(static_cast<unsigned char>(c)); };
  for (const std::string& other : words) {
    if (std::ranges::equal(word, other, {}, fold, fold)) return other;
  }
  return closest(word, std::vector<std::string_view>(words.begin(), words.end()));
}

/// Tries another word for each of the name's in turn, and then the name without its first.
std::string advice_for(std::span<const Module> stages, const UniformValue& missing) {
  const std::set<std::string> words = words_of(stages);
  if (words.empty()) return "; the shader has no names, so give a place that sinter info lists";
  const std::string& name = missing.name;
  std::vector<std::string> guesses;
  for (std::size_t start = 0; start < name.size();) {
    const std::size_t end = std::min(name.find_first_of(".[", start), name.size());
    const std::string_view other = closest_in_any_case(name.substr(start, end - start), words);
    if (!other.empty()) guesses.push_back(std::string(name).replace(start, end - start, other));
    start = end + 1;
  }
  guesses.push_back(name.substr(name.find('.') + 1));
  UniformValue guess = missing;
  for (const std::string& text : guesses) {
    guess.name = text;
    if (!text.empty() && !is_missing(stages, guess)) return "; did you mean " + text + "?";
  }
  return "; sinter info lists those that there are";
}

}  // namespace

void UniformOptions::declare(Arguments& arguments) {
  arguments.each(
      "--uniform", "NAME=VALUE",
      [this](const std::string& text) { return add_uniform(text, given); },
      "Bake in the value of a uniform or a push constant");
  const auto load = [this](const std::string& path) -> std::string {
    const Result<std::string> text = read_file(path);
    auto parsed = text ? json::parse_uniforms(*text) : text.error();
    if (!parsed) return in_file(path, parsed.error()).message;
    std::ranges::move(*parsed, std::back_inserter(loaded));
    files.push_back(path);
    return {};
  };
  arguments.each("--uniforms", "FILE", load, "The same, for a JSON object of names and values");
  arguments.flag("--guard", guard, "Keep the general code too, so that any values are right");
}

std::vector<UniformValue> UniformOptions::values() const {
  std::vector<UniformValue> all = loaded;
  all.insert(all.end(), given.begin(), given.end());
  return all;
}

Result<void> UniformOptions::check() const {
  if (guard && given.empty() && files.empty())
    return bad_option("--guard needs --uniform or --uniforms");
  return {};
}

bool is_missing(std::span<const Module> stages, const UniformValue& value) {
  const auto located = locate_uniforms(stages, {value}, true);
  return located && located->empty();
}

Result<void> locate_or_suggest(std::span<const Module> stages, Options& options) {
  const std::vector<UniformValue>& values = options.uniforms;
  if (values.empty()) return {};
  auto located = locate_uniforms(stages, values, options.ignore_missing);
  if (located) {
    options.uniforms = *std::move(located);
    return {};
  }
  if (options.ignore_missing) return located.error();
  // The error is that of the first value that fails, which halving finds.
  const auto culprit = std::ranges::partition_point(values, [&](const UniformValue& last) {
    return static_cast<bool>(locate_uniforms(stages, {values.data(), &last + 1}));
  });
  if (culprit == values.end() || !is_missing(stages, *culprit)) return located.error();
  return bad_option(located.error().message + advice_for(stages, *culprit));
}

}  // namespace sinter::cli
