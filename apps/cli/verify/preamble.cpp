#include "cli/verify/preamble.hpp"

#include <algorithm>
#include <filesystem>

#include "cli/files.hpp"
#include "cli/preamble.hpp"

namespace sinter::cli {

Result<std::optional<device::Binary>> find_preamble(std::span<const std::string> before_paths,
                                                    std::span<const std::string> after_paths,
                                                    std::span<const device::Binary> after) {
  if (after_paths.empty()) return std::optional<device::Binary>();
  std::vector<reflection::Duty> blocks;
  for (const device::Binary& stage : after) {
    for (const reflection::Duty& duty : stage.reflection.duties) {
      if (duty.topic != reflection::Duty::Topic::PreambleBlock) continue;
      if (std::ranges::count(blocks, duty) == 0) blocks.push_back(duty);
    }
  }
  if (blocks.size() > 1) {
    return Error{ErrorKind::InvalidInput,
                 "the stages of AFTER have different preambles; verify each stage alone"};
  }
  std::vector<std::string> paths;
  for (const std::string& output : after_paths) paths.push_back(preamble_path(output, output));
  for (const std::string& output : after_paths) {
    for (const std::string& input : before_paths) paths.push_back(preamble_path(input, output));
  }
  for (const std::string& path : paths) {
    std::error_code missing;
    if (!std::filesystem::exists(path, missing) || std::ranges::count(after_paths, path) != 0) {
      continue;
    }
    const Result<std::string> bytes = read_file(path);
    auto binary = bytes ? device::load_binary(std::as_bytes(std::span(*bytes))) : bytes.error();
    if (!binary) return Error{binary.error().kind, path + ": " + binary.error().message};
    return std::optional(*std::move(binary));
  }
  if (blocks.empty()) return std::optional<device::Binary>();
  return Error{ErrorKind::InvalidInput, "AFTER needs its preamble, but there is no " + paths[0]};
}

}  // namespace sinter::cli
