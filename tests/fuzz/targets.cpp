#include "targets.hpp"

#include <csignal>
#include <cstring>

#include "tests/random/sandbox.hpp"
#include "tests/support/spirv.hpp"

namespace sinter::fuzz {
namespace {

using random::Fault;
using random::Words;

/// spirv-val has crashes of its own on such input, so it runs apart. A crash is an objection.
std::string objection(const Words& spirv) {
  static random::Sandbox validator(
      [](const random::Program& program) {
        // The fuzzer's handlers would report the crash as a finding.
        for (const int signal : {SIGSEGV, SIGABRT, SIGBUS, SIGFPE}) std::signal(signal, SIG_DFL);
        return random::Verdict{Fault::None, test::validation_error(program.spirv)};
      },
      Fault::Crash, std::chrono::seconds(10));
  return validator.run({.spirv = spirv}).detail;
}

bool is_valid(std::span<const std::byte> input) {
  if (input.empty() || input.size() % sizeof(random::Word) != 0) return false;
  Words words(input.size() / sizeof(random::Word));
  std::memcpy(words.data(), input.data(), input.size());
  return objection(words).empty();
}

}  // namespace

std::span<const Options> option_sets() {
  static const Options kSets[] = {{.level = Level::Speed, .verify_each = true},
                                  {.level = Level::None, .verify_each = true},
                                  {.level = Level::Speed,
                                   .prune_unused = true,
                                   .discard = Discard::Demote,
                                   .verify_each = true},
                                  {.level = Level::Size, .strip_debug = true, .verify_each = true}};
  return kSets;
}

std::string check_spirv(std::span<const std::byte> input, const Options& options) {
  const auto output = optimize(input, options);
  if (output) {
    const std::string why = is_valid(input) ? objection(*output) : "";
    return why.empty() ? "" : "invalid output: " + why;
  }
  const Error& error = output.error();
  if (error.kind == ErrorKind::Internal) return "internal error: " + error.message;
  // The validator lets a function have fewer parameters than its type.
  if (error.message.ends_with("its parameters do not match its type")) return "";
  const bool unjust = error.kind == ErrorKind::InvalidInput && is_valid(input);
  return unjust ? "valid input refused: " + error.message : "";
}

std::string check_text(std::string_view input) {
  const auto first = Module::parse(input);
  if (!first) {
    const Error& error = first.error();
    return error.kind == ErrorKind::Internal ? "internal error: " + error.message : "";
  }
  const std::string printed = first->print();
  const auto second = Module::parse(printed);
  if (!second) return "the printed text does not parse: " + second.error().message + "\n" + printed;
  const std::string reprinted = second->print();
  return reprinted == printed ? "" : "the text changes:\n" + printed + "\nbecomes\n" + reprinted;
}

}  // namespace sinter::fuzz
