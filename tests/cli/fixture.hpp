// Runs the real program from a shell, in a scratch folder that holds a.comp and a.spv.
#pragma once

#include <gmock/gmock.h>

#include <algorithm>
#include <string>

#include "tests/support/files.hpp"
#include "tests/support/process.hpp"
#include "tests/support/spirv.hpp"

namespace sinter::test {

using testing::HasSubstr;
using testing::Not;

inline constexpr std::string_view kShader = R"(#version 450
layout(binding = 0) buffer Data { uint words[]; };
layout(binding = 7) uniform sampler2D never_sampled;
uint twice(uint x) { return x + x; }
void main() { words[0] = twice(words[1]) + twice(3); }
)";

class Cli : public testing::Test {
 protected:
  Cli() {
    write("a.comp", kShader);
    write_words(dir_ / "a.spv", compile_glsl(kShader));
  }

  Finished shell(const std::string& script) const {
    return run_program({"bash", "-c", "set -eo pipefail; cd \"$1\"; PATH=$2:$PATH; " + script,
                        "bash", dir_.path(), SINTER_BUILD_DIR});
  }

  /// Returns stdout. The script must succeed with no message.
  std::string succeeds(const std::string& script) const {
    const Finished run = shell(script);
    EXPECT_EQ(run.status, 0) << script;
    EXPECT_EQ(run.err, "") << script;
    return run.out;
  }

  /// The script must fail with status 1 and one line, which contains `message`.
  void fails(const std::string& script, const std::string& message) const {
    const Finished run = shell(script);
    EXPECT_EQ(run.status, 1) << script;
    EXPECT_EQ(run.out, "") << script;
    EXPECT_THAT(run.err, HasSubstr(message)) << script;
    EXPECT_EQ(std::count(run.err.begin(), run.err.end(), '\n'), 1) << run.err;
  }

  /// The disassembly of a valid module.
  std::string assembly(const std::string& name) const {
    const Words words = read_words(dir_ / name);
    EXPECT_EQ(validation_error(words), "") << name;
    return disassemble(words);
  }

  std::string optimized() const { return succeeds("sinter opt a.spv -o -"); }
  std::string read(const std::string& name) const { return read_file(dir_ / name); }
  void write(const std::string& name, std::string_view text) const {
    write_file(dir_ / name, text);
  }
  bool exists(const std::string& name) const { return std::filesystem::exists(dir_ / name); }

  TempDir dir_;
};

}  // namespace sinter::test
