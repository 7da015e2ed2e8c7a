// Runs every case of the .sir files in stages/. See README.md.
#include <gtest/gtest.h>

#include <map>
#include <sstream>

#include "json/files.hpp"
#include "sinter/preamble.hpp"
#include "tests/passes/case_file.hpp"
#include "tests/passes/scaffold.hpp"
#include "tests/support/spirv.hpp"

namespace sinter::test {
namespace {

struct StageKind {
  std::string model;
  /// The lines that it needs, as the printer spells them.
  std::string capability;
  std::vector<std::string> modes;
};

const std::map<std::string, StageKind> kStageKinds = {
    {"vertex", {"Vertex"}},
    {"control", {"TessellationControl", "Tessellation", {"OutputVertices 3"}}},
    {"evaluation", {"TessellationEvaluation", "Tessellation", {"Triangles", "SpacingEqual"}}},
    {"geometry",
     {"Geometry",
      "Geometry",
      {"InputPoints", "Invocations 1", "OutputPoints", "OutputVertices 2"}}},
    {"fragment", {"Fragment", "", {"OriginUpperLeft"}}},
    {"compute", {"GLCompute", "", {"LocalSize 1 1 1"}}},
};

struct StageText {
  std::string name;
  std::string code;
  /// The names of its inputs and outputs.
  std::string ports;
};

std::vector<StageText> split_stages(const std::string& source) {
  std::vector<StageText> stages;
  std::istringstream lines(source);
  for (std::string line; std::getline(lines, line);) {
    if (line.starts_with("-- ")) {
      stages.push_back({line.substr(3)});
    } else if (!stages.empty()) {
      stages.back().code += line + '\n';
      const bool is_port =
          line.find("ptr<Input") != line.npos || line.find("ptr<Output") != line.npos;
      if (is_port && line.starts_with('%'))
        stages.back().ports += ' ' + line.substr(0, line.find(':'));
    }
  }
  return stages;
}

std::string with_entry_point(const StageText& stage) {
  const StageKind& kind = kStageKinds.at(stage.name);
  std::string text = kind.capability.empty() ? "" : "Capability " + kind.capability + '\n';
  text += "EntryPoint " + kind.model + " %main \"main\"" + stage.ports + '\n';
  for (const std::string& mode : kind.modes) text += "ExecutionMode %main " + mode + '\n';
  return text + stage.code;
}

/// Without the scaffold, the entry point and its modes.
std::string shown(const StageText& stage, const Module& module) {
  const std::string added = with_entry_point({stage.name});
  std::string text = "-- " + stage.name + '\n';
  std::istringstream lines(remove_scaffold(with_entry_point(stage), module.print()));
  for (std::string line; std::getline(lines, line);) {
    const bool is_added = ("\n" + added).find('\n' + line + '\n') != std::string::npos;
    if (!is_added && !line.starts_with("EntryPoint ")) text += line + '\n';
  }
  return text;
}

void expect_valid_module(const Module& module) {
  const Result<Words> words = module.copy()->write();
  ASSERT_TRUE(words) << words.error().message;
  EXPECT_EQ(validation_error(*words, kScaffoldEnv), "") << module.print();
}

/// Returns what there is to show besides the stages.
Result<std::string> run_step(const PassCase& test, std::span<Module> stages) {
  const Options options = {.verify_each = true};
  const std::string step = test.directive("run").at(0);
  if (step == "link") {
    LinkOptions wanted = {.optimizer = options};
    for (const std::string& word : test.directive("keep")) {
      wanted.keep.push_back(static_cast<std::uint32_t>(std::stoul(word)));
    }
    if (const auto linked = link(stages, wanted); !linked) return linked.error();
  } else if (step == "lower") {
    std::string words;
    for (const std::string& word : test.directive("state")) words += word;
    const Result<PipelineState> state = json::parse_state(words);
    if (!state) return state.error();
    if (const auto lowered = lower(stages, *state, options); !lowered) return lowered.error();
  } else {
    EXPECT_EQ(step, "preamble");
    const auto hoisted = hoist_preamble(stages, {.set = 1}, options);
    if (!hoisted) return hoisted.error();
    if (const std::optional<Preamble>& preamble = *hoisted) {
      expect_valid_module(preamble->shader);
      const std::string text = remove_scaffold("EntryPoint fn %main(", preamble->shader.print());
      return "-- preamble\n" + text.substr(text.find("fn %"));
    }
  }
  return std::string();
}

class Stages : public testing::TestWithParam<PassCase> {};

TEST_P(Stages, Give) {
  const std::vector<StageText> stages = split_stages(GetParam().source);
  std::vector<Module> modules;
  std::vector<std::string> before;
  for (const StageText& stage : stages) {
    Result<Module> module = Module::parse(add_scaffold(with_entry_point(stage)));
    ASSERT_TRUE(module) << module.error().message;
    expect_valid_module(*module);
    before.push_back(shown(stage, *module));
    modules.push_back(*std::move(module));
  }
  const Result<std::string> rest = run_step(GetParam(), modules);
  if (!rest) return expect_or_bless(GetParam(), "error: " + rest.error().message + '\n');

  std::string actual;
  for (std::size_t i = 0; i < stages.size(); ++i) {
    expect_valid_module(modules[i]);
    if (const std::string after = shown(stages[i], modules[i]); after != before[i]) actual += after;
  }
  actual += *rest;
  expect_or_bless(GetParam(), actual.empty() ? "unchanged\n" : actual);
}

INSTANTIATE_TEST_SUITE_P(Passes, Stages, testing::ValuesIn(find_cases(/*of_stages=*/true)),
                         test_name);

}  // namespace
}  // namespace sinter::test
