// Every valid shader in a folder must be optimised at every level, and stay valid.
#include <fmt/core.h>
#include <unistd.h>

#include <cstring>
#include <memory>

#include "bench/shared.hpp"

namespace sinter::bench {
namespace {

constexpr unsigned kSecondsPerShader = 60;

/// The exit statuses of the process that checks one shader.
enum Verdict { Passed = 0, Failed = 1, InvalidInput = 2 };

struct Variant {
  const char* flags;
  Options options;
};

/// The validator's message goes on to quote the instruction.
std::string one_line(std::string text) {
  std::replace(text.begin(), text.end(), '\n', ' ');
  return text;
}

std::string find_fault(const Words& input, const std::string& env, Options options) {
  options.verify_each = true;
  const auto output = optimize(test::as_bytes(input), options);
  if (!output) return output.error().message;
  const std::string error = test::validation_error(*output, env);
  return error.empty() ? "" : "the output is invalid for " + env + ": " + one_line(error);
}

Verdict check(const Words& input) {
  const auto env = valid_env(input);
  if (!env) return InvalidInput;
  for (const Variant& variant : {
           Variant{"-O0", {.level = Level::None}},
           Variant{"-O", {.level = Level::Speed}},
           Variant{"-Os", {.level = Level::Size}},
           Variant{"-O --strip-debug --prune-unused", {.strip_debug = true, .prune_unused = true}},
       }) {
    // Should Sinter crash, the last line names the variant.
    fmt::print("{}\n", variant.flags);
    std::fflush(stdout);
    if (const std::string fault = find_fault(input, *env, variant.options); !fault.empty()) {
      fmt::print(stderr, "{}\n", fault);
      return Failed;
    }
  }
  return Passed;
}

void report(const Shader& shader, const test::Finished& child) {
  const std::string flags = child.out.substr(0, child.out.size() - 1);
  fmt::print("{}: {}: {}", shader.path.string(), flags.substr(flags.rfind('\n') + 1), child.err);
  if (child.status > 128) fmt::print("{}\n", strsignal(child.status - 128));
}

bool check_folder(const std::string& folder) {
  std::size_t passed = 0;
  std::size_t failed = 0;
  std::size_t invalid = 0;
  for (const Shader& shader : load_shaders(folder)) {
    // In a process of its own, so that a crash or a hang is one more line in the list.
    const test::Finished child = test::run_forked([&] {
      alarm(kSecondsPerShader);
      return check(shader.words);
    });
    if (child.status == Passed) {
      ++passed;
    } else if (child.status == InvalidInput) {
      ++invalid;
    } else {
      ++failed;
      report(shader, child);
    }
  }
  fmt::print("{}: {} passed, {} failed, {} invalid left out\n", folder, passed, failed, invalid);
  return failed == 0 && passed > 0;
}

cli::Action declare_check(cli::Arguments& arguments) {
  const auto folders = std::make_shared<std::vector<std::string>>();
  arguments.list("DIR", "", *folders, "Folders of .spv files, or single files");
  return [folders] {
    bool all_passed = true;
    for (const std::string& folder : *folders) all_passed &= check_folder(folder);
    return all_passed ? cli::kSuccess : cli::kFailure;
  };
}

}  // namespace

cli::Command check_command() {
  return {"check", "Optimise at every level, and validate each output", "  ./dev check shaders/",
          declare_check};
}

}  // namespace sinter::bench
