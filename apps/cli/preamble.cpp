#include "cli/preamble.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <filesystem>
#include <unordered_map>

#include "cli/console.hpp"
#include "cli/files.hpp"

namespace sinter::cli {
namespace {

namespace fs = std::filesystem;

bool parse(std::string_view text, std::uint32_t& number) {
  const char* const end = text.data() + text.size();
  const auto [rest, error] = std::from_chars(text.data(), end, number);
  return error == std::errc() && rest == end;
}

}  // namespace

void PreambleFlags::declare(Arguments& arguments) {
  arguments.each(
      "--preamble", "SET:BINDING",
      [this](const std::string& text) -> std::string {
        const std::size_t colon = text.find(':');
        is_wanted_ = colon != std::string::npos && parse(text.substr(0, colon), options_.set) &&
                     parse(text.substr(colon + 1), options_.binding);
        return is_wanted_ ? "" : printable(text) + " is not SET:BINDING, such as 0:7";
      },
      "Compute uniform values once, into a new uniform block there");
  arguments.number("--preamble-bytes", bytes_, "The most that block may hold (default 1024)", 4);
  arguments.flag("--preamble-cpu", options_.for_cpu,
                 "Hoist no image read, so that the CPU can run the preamble");
}

Result<void> PreambleFlags::check(std::span<const std::string> inputs,
                                  std::span<const std::string> outputs,
                                  std::string_view suffix) const {
  const auto refuse = [](std::string why) {
    return Error{ErrorKind::InvalidOption, std::move(why)};
  };
  if (!is_wanted_) {
    if (bytes_ == 0 && !options_.for_cpu) return {};
    return refuse("--preamble-bytes and --preamble-cpu need --preamble");
  }
  std::unordered_map<std::string, const std::string*> owners;
  for (std::size_t i = 0; i < outputs.size(); ++i) {
    if (outputs[i] == kStandardStream) return refuse("a preamble cannot go to stdout; use -o FILE");
    const std::string path = preamble_path(inputs[i], outputs[i]).append(suffix);
    if (path == outputs[i]) return refuse("the output and its preamble would both be " + path);
    if (const auto [earlier, is_new] = owners.emplace(path, &inputs[i]); !is_new) {
      return refuse(*earlier->second + " and " + inputs[i] + " would both write " + path +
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
  constexpr std::array<std::string_view, 11> kExtensions = {".spv",  ".sir",  ".glsl", ".vert",
                                                            ".tesc", ".tese", ".geom", ".frag",
                                                            ".comp", ".task", ".mesh"};
  fs::path name = fs::path(input == kStandardStream ? output : input).filename();
  for (const std::string_view extension : kExtensions) {
    if (name.extension() == extension) name = name.stem();
  }
  return (fs::path(output).parent_path() / name).string() + ".preamble.spv";
}

Result<void> write_preamble(std::optional<Preamble>& preamble, const std::string& path,
                            const OutputOptions& output) {
  if (!preamble) return {};
  const auto words = preamble->shader.write();
  if (!words)
    return Error{words.error().kind, "cannot write " + path + ": " + words.error().message};
  return output.write_module(path + std::string(output.suffix()), std::as_bytes(std::span(*words)));
}

}  // namespace sinter::cli
