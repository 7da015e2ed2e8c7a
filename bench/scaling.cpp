// How time and memory grow with the size of one shader.
#include <fmt/core.h>

#include <limits>
#include <memory>
#include <stdexcept>

#include "bench/shared.hpp"
#include "tests/support/files.hpp"

namespace sinter::bench {
namespace {

constexpr double kMebibyte = 1 << 20;

struct ScalingRequest {
  std::uint32_t lines = 3000;
  std::uint32_t rounds = 5;
  std::string keep;
};

constexpr std::string_view kPrologue = R"(#version 450
layout(binding = 0) buffer Data { float data[]; };
float blend(float a, float b) {
  return a * 0.5 + b;
}
)";

/// Takes the function's number and two constants, which keep the functions distinct.
constexpr std::string_view kFunction = R"(float step{0}(float x) {{
  float taps[4];
  for (int i = 0; i < 4; ++i) {{
    taps[i] = blend(x, data[i + {1}]) * float(i + 1) - data[{2} - i + 3];
  }}
  float sum = blend(taps[0], {2}.0);
  for (int i = 0; i < 4; ++i) {{
    if (taps[i] > sum) {{
      break;
    }}
    sum = blend(sum, taps[i] * taps[3 - i]);
  }}
  return sum + x;
}}
)";

/// Inlining makes it one very long function, which is what optimisers find hard.
std::string generate(std::size_t lines) {
  const std::size_t lines_per_step = std::count(kFunction.begin(), kFunction.end(), '\n') + 1;
  std::string functions(kPrologue);
  std::string main = "void main() {\n  float x = data[0];\n";
  for (std::size_t i = 0; i < lines / lines_per_step; ++i) {
    functions += fmt::format(kFunction, i, i % 251, i % 97);
    main += fmt::format("  x = step{}(x);\n", i);
  }
  return functions + main + "  data[0] = x;\n}\n";
}

struct Sample {
  std::size_t lines;
  std::filesystem::path path;
  std::size_t peak_bytes = 0;
  double seconds = std::numeric_limits<double>::infinity();
};

/// A child's peak memory starts from its parent's, so glslang runs in a process of its own.
Sample make_sample(std::size_t lines, const std::filesystem::path& folder) {
  Sample sample{lines, folder / fmt::format("lines-{}.spv", lines)};
  const test::Finished compiled = test::run_forked([&] {
    test::write_words(sample.path, test::compile_glsl(generate(lines)));
    return 0;
  });
  if (compiled.status != 0) throw std::runtime_error(compiled.err);
  sample.peak_bytes =
      run_or_throw({SINTER_PROGRAM, "opt", "--strict", sample.path, "-o", "/dev/null"}).peak_bytes;
  return sample;
}

void time_once(Sample& sample) {
  const Words words = test::read_words(sample.path);
  sample.seconds =
      std::min(sample.seconds, cpu_seconds([&] { or_throw(optimize(test::as_bytes(words))); }));
}

void print_row(const char* name, const Sample& sample) {
  fmt::print("{:<12}{:>8}{:>8.2f}{:>12.4f}{:>12.1f}\n", name, sample.lines,
             1e-6 * static_cast<double>(std::filesystem::file_size(sample.path)), sample.seconds,
             static_cast<double>(sample.peak_bytes) / kMebibyte);
}

int run(const ScalingRequest& request) {
  const test::TempDir temporary;
  const std::filesystem::path folder =
      request.keep.empty() ? temporary.path().string() : request.keep;
  Sample small = make_sample(request.lines, folder);
  Sample large = make_sample(std::size_t{10} * request.lines, folder);
  // spirv-opt needs minutes and many gigabytes for the large one.
  const test::Finished peer =
      run_or_throw({"prlimit", "--as=4000000000", "--cpu=120", SINTER_SPIRV_OPT, "-O",
                    "--skip-validation", small.path, "-o", "/dev/null"});
  for (std::uint32_t round = 0; round < request.rounds; ++round) {
    time_once(small);
    time_once(large);
  }

  fmt::print("{:<12}{:>8}{:>8}{:>12}{:>12}\n", "", "lines", "MB", "seconds", "peak MiB");
  print_row("spirv-opt", {small.lines, small.path, peer.peak_bytes, peer.cpu.count()});
  print_row("Sinter", small);
  print_row("Sinter", large);
  fmt::print("Ten times the lines take Sinter {:.1f} times as long.\n",
             large.seconds / small.seconds);
  return cli::kSuccess;
}

cli::Action declare_scaling(cli::Arguments& arguments) {
  const auto request = std::make_shared<ScalingRequest>();
  arguments.number("--lines", request->lines, "The smaller shader's length; by default 3000", 100);
  arguments.number("--rounds", request->rounds, "Take the best of N rounds; by default 5", 1);
  arguments.text("--keep", "DIR", request->keep, "Leave the two shaders here");
  return [request] { return run(*request); };
}

}  // namespace

cli::Command scaling_command() {
  return {"scaling", "Time and memory on a generated shader, and on one ten times as long",
          "  ./dev bench scaling", declare_scaling};
}

}  // namespace sinter::bench
