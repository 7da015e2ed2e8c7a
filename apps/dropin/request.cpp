#include "dropin/request.hpp"

#include <array>
#include <utility>

#include "common/forms.hpp"
#include "dropin/mistake.hpp"
#include "dropin/values.hpp"

namespace sinter::dropin {
namespace {

constexpr auto kSwitches = std::to_array<std::pair<std::string_view, bool Request::*>>({
    {"--exact", &Request::exact},
    {"--preserve-bindings", &Request::preserve_bindings},
    {"--preserve-interface", &Request::preserve_interface},
    {"--preserve-spec-constants", &Request::preserve_spec_constants},
    {"--structurize", &Request::structurize},
    {"--validate-after-all", &Request::validate_after_all},
});

Result<void> configure(Request& request, std::string_view name, std::string_view value) {
  if (name == "--avoid") {
    const Result<std::uint64_t> forms = parse_forms(value);
    if (!forms) return mistake("{}: {}", name, forms.error().message);
    request.avoid |= *forms;
  }
  if (name == "--max-id-bound") request.max_id_bound = parse_unsigned(value).value_or(0);
  for (const auto& [spelling, member] : kSwitches) {
    if (spelling == name) request.*member = true;
  }
  return {};
}

}  // namespace

Word::Word(std::string_view text) : name(text.substr(0, text.find('='))) {
  if (name.size() != text.size()) value = text.substr(name.size() + 1);
}

Result<void> check_flag(const Flag& flag, std::optional<std::string_view> value) {
  if (!value) return flag.needs_value() ? mistake("{} needs a value", flag.name) : Result<void>();
  if (flag.argument == Argument::None) return mistake("{} takes no value", flag.name);
  if ((flag.argument == Argument::OptionalNumber && !parse_float(*value)) ||
      (flag.argument == Argument::Number && !parse_unsigned(*value))) {
    return mistake("{} takes a number, not '{}'", flag.name, *value);
  }
  return {};
}

Result<void> add_flag(Request& request, const Flag& flag, std::string_view value) {
  if (flag.action == Action::Direct || flag.action == Action::Relax) {
    return mistake("{} is a flag of the program, and not of the library", flag.name);
  }
  if (flag.action == Action::Configure) return configure(request, flag.name, value);
  if (flag.action == Action::Accept) return {};
  Result<std::vector<Specialization>> defaults =
      flag.detail == "set-defaults" ? parse_defaults(value) : std::vector<Specialization>();
  if (!defaults) return mistake("{}: {}", flag.name, defaults.error().message);
  request.steps.push_back({&flag, std::string(value), *std::move(defaults)});
  return {};
}

Result<void> add_flag(Request& request, std::string_view text) {
  const Word word(text);
  const Flag* const flag = find_flag(word.name);
  if (flag == nullptr) return mistake("unknown flag {}", word.name);
  const Result<void> fits = check_flag(*flag, word.value);
  return fits ? add_flag(request, *flag, word.value.value_or("")) : fits;
}

}  // namespace sinter::dropin
