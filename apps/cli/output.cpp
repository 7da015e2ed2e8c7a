#include "cli/output.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <filesystem>
#include <set>

#include "cli/depfile.hpp"
#include "cli/errors.hpp"
#include "cli/files.hpp"
#include "cli/words.hpp"

namespace sinter::cli {
namespace {

namespace fs = std::filesystem;

constexpr std::array<std::string_view, 2> kForms = {"spirv", "c-header"};

/// Neither need exist.
bool is_same_file(const std::string& a, const std::string& b) {
  if (a.empty() || b.empty() || a == kStandardStream || b == kStandardStream) return false;
  std::error_code error;
  const fs::path first = fs::weakly_canonical(fs::absolute(a), error);
  return !error && first == fs::weakly_canonical(fs::absolute(b), error);
}

/// "blur_frag_spv" for blur.frag.spv.h or blur.frag.h. The ending keeps it from being a keyword.
std::string array_name(const std::string& path) {
  if (path == kStandardStream) return "shader_spv";
  fs::path file = fs::path(path).filename();
  for (const char* extension : {".h", ".spv"}) {
    if (file.extension() == extension) file = file.stem();
  }
  std::string name;
  for (const unsigned char byte : file.string()) {
    if (byte >= 0x80) {
      name += fmt::format("x{:02x}", byte);
    } else {
      name += std::isalnum(byte) != 0 ? static_cast<char>(byte) : '_';
    }
  }
  return (!name.empty() && std::isalpha(name.front()) != 0 ? "" : "shader_") + name + "_spv";
}

std::string c_header(const std::string& name, std::span<const std::byte> spirv) {
  constexpr std::size_t kWordsPerLine = 8;
  // A module that is copied unchanged may be of either byte order.
  const std::vector<std::uint32_t> words = to_words(spirv);

  std::string text = std::string(kGeneratedMark) +
                     "\n#pragma once\n#include <stdint.h>\n\nstatic const uint32_t " + name +
                     "[] = {";
  for (std::size_t i = 0; i < words.size(); ++i) {
    fmt::format_to(std::back_inserter(text), "{}0x{:08x},", i % kWordsPerLine == 0 ? "\n  " : " ",
                   words[i]);
  }
  return text + "\n};\n";
}

/// A file that is rewritten in place does not depend on itself.
std::set<std::string> sources_of(const Dependencies& rule) {
  std::set<std::string> sources(rule.named.begin(), rule.named.end());
  sources.insert(rule.included.begin(), rule.included.end());
  sources.erase("");
  sources.erase(std::string(kStandardStream));
  for (const std::string& output : rule.outputs) sources.erase(output);
  return sources;
}

}  // namespace

void OutputOptions::declare(Arguments& arguments) {
  arguments.text("--emit", "FORM", form_, "What to write, by default the first of", kForms);
  arguments.text("--depfile", "FILE", depfile_,
                 "List the files that each output is made from, for Make and Ninja");
  arguments.text("--report", "FILE.html", report_, "Write a page that shows what each pass did");
}

Result<void> OutputOptions::check(std::span<const std::string> inputs,
                                  std::span<const std::string> outputs) const {
  const std::array side_files = {std::pair("--depfile", &depfile_),
                                 std::pair("--report", &report_)};
  for (std::size_t i = 0; i < outputs.size(); ++i) {
    if (is_header() && is_same_file(inputs[i], outputs[i])) {
      return bad_option("the header would overwrite " + inputs[i]);
    }
    if (!depfile_.empty() && outputs[i] == kStandardStream) {
      return bad_option("--depfile needs an output with a name; use -o FILE");
    }
    for (const auto& [flag, path] : side_files) {
      if (is_same_file(*path, inputs[i]) || is_same_file(*path, outputs[i])) {
        return bad_option(flag + (" would overwrite the shader " + *path));
      }
      if (*path == kStandardStream && outputs[i] == kStandardStream) {
        return bad_option(flag + std::string(" and -o cannot both be stdout"));
      }
    }
  }
  if (is_same_file(depfile_, report_)) return bad_option("--depfile and --report name one file");
  for (const auto& [flag, path] : side_files) {
    if (path->empty()) continue;
    // It is written last, when a failure could no longer spare the shaders.
    if (Result<void> writable = check_writable(*path); !writable) return writable;
  }
  return {};
}

bool OutputOptions::replaces_text(std::span<const std::string> outputs) const {
  return holds_text(depfile_) || holds_text(report_) || std::ranges::any_of(outputs, holds_text);
}

Result<void> OutputOptions::check_spares(const Sources& sources,
                                         std::span<const std::string> outputs) const {
  for (const std::string& output : outputs) {
    if (Result<void> safe = sources.check_spared("the output", output); !safe) return safe;
  }
  if (Result<void> safe = sources.check_spared("--depfile", depfile_); !safe) return safe;
  return sources.check_spared("--report", report_);
}

Result<void> OutputOptions::write_module(const std::string& path,
                                         std::span<const std::byte> spirv) const {
  if (!is_header()) return write_file(path, spirv);
  return write_file(path, c_header(array_name(path), spirv));
}

Result<void> OutputOptions::write_depfile(std::span<const Dependencies> rules) const {
  if (depfile_.empty()) return {};
  std::string text;
  std::set<std::string> included;
  Result<void> spelled;
  const auto add = [&](const std::string& path, Side side, const char* after) {
    const Result<std::string> name = spell_for_depfile(path, side);
    if (name) text += *name + after;
    if (!name && spelled) spelled = name.error();
  };
  for (const Dependencies& rule : rules) {
    for (const std::string& output : rule.outputs) {
      add(output, Side::Target, &output == &rule.outputs.back() ? ":" : " ");
    }
    for (const std::string& source : sources_of(rule)) {
      text += " \\\n  ";
      add(source, Side::Prerequisite, "");
    }
    text += '\n';
    included.insert(rule.included.begin(), rule.included.end());
  }
  // With no rule of its own, an included file that was later removed would stop Make.
  for (const std::string& path : included) add(path, Side::Target, ":\n");
  return spelled ? write_file(depfile_, text) : spelled;
}

}  // namespace sinter::cli
