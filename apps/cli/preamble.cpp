#include "cli/preamble.hpp"

#include <filesystem>
#include <unordered_map>

#include "cli/console.hpp"
#include "cli/errors.hpp"
#include "cli/numbers.hpp"
#include "sinter/reflection.hpp"

namespace sinter::cli {
namespace {

namespace fs = std::filesystem;

/// The stages that the preamble in `file` fills a block for, if there is one.
std::uint32_t stages_served(const std::string& file) {
  std::error_code missing;
  if (!fs::is_regular_file(file, missing)) return 0;
  const Result<std::string> bytes = read_file(file);
  const Result<Module> shader =
      bytes ? Module::read(std::as_bytes(std::span(*bytes))) : bytes.error();
  const Result<Reflection> reflection = shader ? reflect(*shader) : shader.error();
  if (!reflection) return 0;
  for (const reflection::Duty& duty : reflection->duties) {
    if (duty.topic == reflection::Duty::Topic::PreambleBlock) return duty.stage_flags.value_or(0);
  }
  return 0;
}

}  // namespace

void PreambleFlags::declare(Arguments& arguments) {
  arguments.each(
      "--preamble", "SET:BINDING",
      [this](const std::string& text) -> std::string {
        const std::size_t colon = text.find(':');
        const auto set = parse_number<std::uint32_t>(text.substr(0, colon));
        const auto binding = parse_number<std::uint32_t>(text.substr(colon + 1));
        if (colon == std::string::npos || !set || !binding) {
          return escape_controls(text) + " is not SET:BINDING, such as 0:7";
        }
        options_.set = *set;
        options_.binding = *binding;
        is_wanted_ = true;
        return "";
      },
      "Compute uniform values once, into a new uniform block there");
  arguments.number("--preamble-bytes", bytes_, "The most that block may hold (default 1024)", 4);
  arguments.flag("--preamble-cpu", options_.for_cpu,
                 "Hoist no image read, so that the CPU can run the preamble");
}

Result<void> PreambleFlags::check(std::span<const std::string> inputs,
                                  std::span<const std::string> outputs,
                                  std::string_view suffix) const {
  if (!is_wanted_) {
    if (bytes_ == 0 && !options_.for_cpu) return {};
    return bad_option("--preamble-bytes and --preamble-cpu need --preamble");
  }
  std::unordered_map<std::string, const std::string*> owners;
  for (std::size_t i = 0; i < outputs.size(); ++i) {
    if (outputs[i] == kStandardStream)
      return bad_option("a preamble cannot go to stdout; use -o FILE");
    const std::string path = preamble_path(inputs[i], outputs[i]).append(suffix);
    if (path == outputs[i]) return bad_option("the output and its preamble would both be " + path);
    if (const auto [earlier, is_new] = owners.emplace(path, &inputs[i]); !is_new) {
      return bad_option(*earlier->second + " and " + inputs[i] + " would both write " + path +
                        "; use sinter link to give a pipeline one preamble");
    }
  }
  return {};
}

std::optional<PreambleOptions> PreambleFlags::get() const {
  PreambleOptions options = options_;
  if (bytes_ != 0) options.max_bytes = bytes_;
  return is_wanted_ ? std::optional(options) : std::nullopt;
}

std::string preamble_path(const std::string& input, const std::string& output) {
  fs::path name = fs::path(input == kStandardStream ? output : input).filename();
  const auto drop = [&](std::string_view extension) {
    if (name.extension() == "." + std::string(extension)) name = name.stem();
  };
  for (const std::string_view format : {"spv", "sir", "glsl"}) drop(format);
  for (const detail::StageNames& stage : detail::kStages) drop(stage.extension);
  return (fs::path(output).parent_path() / name).string() + ".preamble.spv";
}

PreambleFile::PreambleFile(std::optional<Preamble> found, std::span<const Module> stages)
    : preamble(std::move(found)) {
  for (const Module& stage : stages) {
    const Result<Reflection> reflection = reflect(stage);
    if (!reflection) continue;
    for (const auto& entry : reflection->entry_points) {
      stage_flags |= detail::flag_of_model(entry.execution_model);
    }
  }
}

Result<std::string> PreambleFile::write(const std::string& path, const OutputOptions& output) {
  const std::string file = path + std::string(output.suffix());
  const std::string_view other =
      detail::names_of_stage(stages_served(file) & ~stage_flags).flag_name;
  if (!preamble) {
    std::error_code missing;
    const bool is_stale = other.empty() && fs::exists(file, missing);
    return is_stale ? warning_line(file, "nothing is hoisted now, so this file is out of date")
                    : "";
  }
  if (!other.empty()) {
    return bad_option(file + " is the preamble for " + std::string(other) +
                      "; link the stages to share one, write to another folder, or remove it");
  }
  const auto words = preamble->shader.write();
  if (!words)
    return Error{words.error().kind, "cannot write " + file + ": " + words.error().message};
  const Result<void> written = output.write_module(file, std::as_bytes(std::span(*words)));
  if (!written) return written.error();
  return std::string();
}

}  // namespace sinter::cli
