#include "targets.hpp"

#include <algorithm>
#include <csignal>
#include <cstring>
#include <spirv/unified1/spirv.hpp>

#include "tests/random/generator/gotos.hpp"
#include "tests/random/sandbox.hpp"
#include "tests/support/spirv.hpp"

namespace sinter::fuzz {
namespace {

using random::Fault;
using random::Words;

/// Vulkan's rules for a shader, and only SPIR-V's own for a kernel.
const char* environment_of(const Words& spirv) {
  const Words kernel = {2U << spv::WordCountShift | spv::OpCapability, spv::CapabilityKernel};
  const auto found = std::search(spirv.begin(), spirv.end(), kernel.begin(), kernel.end());
  return found == spirv.end() ? test::kDefaultEnv : "spv1.6";
}

/// spirv-val has crashes of its own on such input, so it runs apart. A crash is an objection.
std::string objection(const Words& spirv) {
  static random::Sandbox validator(
      [](const random::Program& program) {
        // The fuzzer's handlers would report the crash as a finding.
        for (const int signal : {SIGSEGV, SIGABRT, SIGBUS, SIGFPE}) std::signal(signal, SIG_DFL);
        return random::Verdict{
            Fault::None, test::validation_error(program.spirv, environment_of(program.spirv))};
      },
      Fault::Crash, std::chrono::seconds(10));
  return validator.run({.spirv = spirv}).detail;
}

Words words_of(std::span<const std::byte> input) {
  Words words(input.size() / sizeof(random::Word));
  std::memcpy(words.data(), input.data(), words.size() * sizeof(random::Word));
  return words;
}

bool is_valid(std::span<const std::byte> input) {
  return !input.empty() && input.size() % sizeof(random::Word) == 0 &&
         objection(words_of(input)).empty();
}

/// The validator cannot judge a shader that lacks merges, so they are taken from one that it
/// accepts.
Result<Words> run(std::span<const std::byte> input, const Options& options) {
  if (!options.structurize || !is_valid(input)) return optimize(input, options);
  const std::set<random::Key> cuts;
  std::vector<random::Key> cut_points;
  const random::Program stripped =
      random::without_merges({words_of(input), {}, {}}, {input.size(), cuts, cut_points});
  return optimize(test::as_bytes(stripped.spirv), options);
}

}  // namespace

std::span<const Options> option_sets() {
  static const Options kSets[] = {
      {.level = Level::Speed, .verify_each = true},
      {.level = Level::None, .verify_each = true},
      {.level = Level::Speed,
       .prune_unused = true,
       .discard = Discard::Demote,
       .verify_each = true},
      {.level = Level::Size, .strip_debug = true, .verify_each = true},
      {.level = Level::Speed, .verify_each = true, .structurize = true}};
  return kSets;
}

std::string check_spirv(std::span<const std::byte> input, const Options& options) {
  const auto output = run(input, options);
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
