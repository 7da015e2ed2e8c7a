#include "cli/files.hpp"

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <filesystem>
#include <memory>
#include <system_error>

#include "platform/files.hpp"
#include "sinter/sinter.hpp"

namespace sinter::cli {
namespace {

Error cannot_read(std::error_code cause) { return {ErrorKind::InvalidInput, cause.message()}; }

Error too_large() {
  return {ErrorKind::InvalidInput,
          "larger than the limit of " + std::to_string(kMaxModuleBytes >> 20) + " MiB"};
}

Result<std::string> read_all(std::FILE* file, std::uintmax_t likely_size) {
  if (likely_size > kMaxModuleBytes) return too_large();
  // The spare byte shows the end of a file without growing the buffer.
  std::string contents(static_cast<std::size_t>(likely_size) + 1, '\0');
  for (std::size_t size = 0; size <= kMaxModuleBytes;) {
    if (size == contents.size()) contents.resize(std::min(2 * size + 4096, kMaxModuleBytes + 1));
    size += std::fread(contents.data() + size, 1, contents.size() - size, file);
    if (std::ferror(file) != 0) return cannot_read({errno, std::generic_category()});
    if (size < contents.size()) {
      contents.resize(size);
      return contents;
    }
  }
  return too_large();
}

Result<void> naming_output(const std::string& path, const Result<void>& result) {
  if (result) return {};
  const std::string name = path == kStandardStream ? "to stdout" : path;
  return Error{result.error().kind, "cannot write " + name + ": " + result.error().message};
}

}  // namespace

Result<std::string> read_file(const std::string& path) {
  if (path == kStandardStream) return read_all(stdin, 0);
  std::error_code no_size;
  const std::uintmax_t size = std::filesystem::file_size(path, no_size);
  if (no_size == std::errc::is_a_directory) return cannot_read(no_size);
  const auto close = [](std::FILE* file) { std::fclose(file); };
  const std::unique_ptr<std::FILE, decltype(close)> file(std::fopen(path.c_str(), "rb"), close);
  if (!file) return cannot_read({errno, std::generic_category()});
  std::setvbuf(file.get(), nullptr, _IONBF, 0);
  return read_all(file.get(), no_size ? 0 : size);
}

Result<void> write_file(const std::string& path, std::span<const std::byte> contents) {
  return naming_output(path, path == kStandardStream ? platform::write_stdout(contents)
                                                     : platform::write_file(path, contents));
}

Result<void> check_writable(const std::string& path) {
  if (path == kStandardStream) return {};
  return naming_output(path, platform::check_writable(path));
}

}  // namespace sinter::cli
