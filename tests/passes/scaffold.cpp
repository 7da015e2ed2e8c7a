#include "tests/passes/scaffold.hpp"

#include <sstream>
#include <vector>

namespace sinter::test {
namespace {

constexpr const char* kStart = "sinter-ir 1\nspirv 1.3\n";

constexpr const char* kKernelStart = "Capability Addresses\nCapability Linkage\nCapability Int64\n";

constexpr const char* kBuffer = R"(%Words = array<u32> @ArrayStride(4)
%Data = struct @Block {
  %Words @Offset(0)
}
%data: ptr<StorageBuffer, %Data> = Variable @DescriptorSet(0) @Binding(0)
)";

constexpr const char* kCaller = R"(fn %main() {
  %lane: u32 = Load %invocation
  %word: ptr<StorageBuffer, u32> = AccessChain %data 0u %lane
  %before: u32 = Load %word
  %after: u32 = FunctionCall %test %before
  Store %word %after
}
)";

/// Each part is spelt as the printer spells it.
struct Scaffold {
  std::vector<std::string> ahead;
  std::string behind;
};

bool is_kernel_case(const std::string& source) {
  return source.find("Capability Kernel") != std::string::npos;
}

std::string start_of(const std::string& source) {
  return std::string(kStart) + (is_kernel_case(source) ? kKernelStart : "Capability Shader\n");
}

Scaffold scaffold_for(const std::string& source) {
  const auto has = [&](const char* text) { return source.find(text) != std::string::npos; };
  if (is_kernel_case(source)) return {{"MemoryModel Physical64 OpenCL\n"}, ""};
  Scaffold scaffold;
  if (!has("MemoryModel ")) scaffold.ahead.emplace_back("MemoryModel Logical GLSL450\n");
  if (!has("fn %main(")) scaffold.behind = has("fn %test(") ? kCaller : "fn %main() {}\n";
  if (scaffold.behind == kCaller) {
    scaffold.ahead.emplace_back("EntryPoint GLCompute %main \"main\" %invocation\n");
    scaffold.ahead.emplace_back("ExecutionMode %main LocalSize 8 1 1\n");
    scaffold.ahead.emplace_back(
        "%invocation: ptr<Input, u32> = Variable @BuiltIn(LocalInvocationIndex)\n");
  } else if (!has("EntryPoint ")) {
    scaffold.ahead.emplace_back("EntryPoint GLCompute %main \"main\"\n");
    scaffold.ahead.emplace_back("ExecutionMode %main LocalSize 1 1 1\n");
  }
  if (scaffold.behind == kCaller || has("%data ")) scaffold.ahead.emplace_back(kBuffer);
  return scaffold;
}

}  // namespace

const char* scaffold_env(const std::string& source) {
  return is_kernel_case(source) ? "spv1.3" : kScaffoldEnv;
}

std::string add_scaffold(const std::string& source) {
  std::string text = start_of(source);
  std::string rest;
  std::istringstream lines(source);
  for (std::string line; std::getline(lines, line);) {
    const bool comes_first = line.starts_with("Capability ") || line.starts_with("Extension ") ||
                             line.starts_with("MemoryModel ") ||
                             line.find("= ExtInstImport ") != std::string::npos;
    (comes_first ? text : rest) += line + '\n';
  }
  const Scaffold scaffold = scaffold_for(source);
  for (const std::string& part : scaffold.ahead) text += part;
  return text + rest + scaffold.behind;
}

std::string remove_scaffold(const std::string& source, std::string printed) {
  const Scaffold scaffold = scaffold_for(source);
  const auto remove = [&](const std::string& part) {
    const std::size_t at = printed.find(part);
    if (at != std::string::npos) printed.erase(at, part.size());
  };
  remove(start_of(source));
  for (const std::string& part : scaffold.ahead) remove(part);
  remove(scaffold.behind);

  std::string text;
  std::istringstream lines(printed);
  for (std::string line; std::getline(lines, line);) {
    if (!line.empty()) text += line + '\n';
  }
  return text;
}

}  // namespace sinter::test
