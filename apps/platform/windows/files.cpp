#include "platform/files.hpp"

#include <windows.h>

#include <algorithm>
#include <filesystem>
#include <system_error>

namespace sinter::platform {
namespace {

namespace fs = std::filesystem;

/// It shares the file with everyone, and so never makes another program's access fail.
class Handle {
 public:
  Handle(const fs::path& path, DWORD access, DWORD disposition, DWORD flags = 0)
      : handle_(CreateFileW(path.c_str(), access,
                            FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE, nullptr,
                            disposition, flags, nullptr)) {}
  Handle(const Handle&) = delete;
  Handle& operator=(const Handle&) = delete;
  ~Handle() { close(); }

  explicit operator bool() const { return handle_ != INVALID_HANDLE_VALUE; }
  HANDLE operator*() const { return handle_; }
  bool close() { return !*this || CloseHandle(std::exchange(handle_, INVALID_HANDLE_VALUE)); }

 private:
  HANDLE handle_;
};

Error error_of(std::errc code) {
  return {ErrorKind::InvalidInput, std::make_error_code(code).message()};
}

/// In the C library's words where it has them, so that messages are the same on every system.
Error last_error() {
  const auto code = static_cast<int>(GetLastError());
  return {ErrorKind::InvalidInput, std::system_category().default_error_condition(code).message()};
}

/// Opening a named pipe only to look at it would use up its connection.
bool names_device(const std::string& path) { return path.starts_with(R"(\\.\)"); }

std::optional<FileIdentity> identity_of_open(HANDLE file) {
  BY_HANDLE_FILE_INFORMATION about{};
  if (GetFileType(file) != FILE_TYPE_DISK || !GetFileInformationByHandle(file, &about)) {
    return std::nullopt;
  }
  return FileIdentity(about.dwVolumeSerialNumber,
                      std::uint64_t{about.nFileIndexHigh} << 32 | about.nFileIndexLow);
}

Result<void> write_all(HANDLE file, std::span<const std::byte> contents) {
  while (!contents.empty()) {
    const auto wanted = static_cast<DWORD>(std::min<std::size_t>(contents.size(), 1 << 20));
    DWORD count = 0;
    if (!WriteFile(file, contents.data(), wanted, &count, nullptr)) return last_error();
    contents = contents.subspan(count);
  }
  return {};
}

/// The path of an open file, with no symbolic links. Some file systems cannot tell.
fs::path final_path(HANDLE file, const fs::path& given) {
  std::wstring path(GetFinalPathNameByHandleW(file, nullptr, 0, 0), L'\0');
  path.resize(GetFinalPathNameByHandleW(file, path.data(), static_cast<DWORD>(path.size()), 0));
  return path.empty() ? given : fs::path(path);
}

/// A virus scanner or an indexer may hold either file for a moment.
bool move_over(const fs::path& from, const fs::path& to) {
  for (DWORD milliseconds = 1;; milliseconds *= 2) {
    if (MoveFileExW(from.c_str(), to.c_str(), MOVEFILE_REPLACE_EXISTING)) return true;
    const DWORD code = GetLastError();
    const bool may_pass = code == ERROR_ACCESS_DENIED || code == ERROR_SHARING_VIOLATION;
    if (!may_pass || milliseconds > 512) return false;
    Sleep(milliseconds);
  }
}

fs::path temporary_beside(fs::path path) {
  static LONG count = 0;
  return path.replace_filename(".sinter-" + std::to_string(GetCurrentProcessId()) + "-" +
                               std::to_string(InterlockedIncrement(&count)));
}

/// Writes beside `path`, then renames.
Result<void> replace(const fs::path& path, std::span<const std::byte> contents) {
  while (true) {
    const fs::path temporary = temporary_beside(path);
    Handle file(temporary, GENERIC_WRITE, CREATE_NEW);
    if (!file && GetLastError() == ERROR_FILE_EXISTS) continue;
    if (!file) return last_error();
    if (write_all(*file, contents) && file.close() && move_over(temporary, path)) return {};
    const Error error = last_error();
    file.close();
    DeleteFileW(temporary.c_str());
    return error;
  }
}

/// Why a file could not be opened. That it is missing is no error.
Result<void> unless_missing(const fs::path& path) {
  if (GetLastError() == ERROR_FILE_NOT_FOUND) return {};
  const Error error = last_error();
  std::error_code ignored;
  return fs::is_directory(path, ignored) ? error_of(std::errc::is_a_directory) : error;
}

}  // namespace

std::optional<FileIdentity> identity_of(const std::string& path) {
  if (names_device(path)) return std::nullopt;
  const Handle file(path, 0, OPEN_EXISTING);
  return file ? identity_of_open(*file) : std::nullopt;
}

std::optional<FileIdentity> identity_of_stdin() {
  return identity_of_open(GetStdHandle(STD_INPUT_HANDLE));
}

Result<void> write_stdout(std::span<const std::byte> contents) {
  return write_all(GetStdHandle(STD_OUTPUT_HANDLE), contents);
}

Result<void> write_file(const std::string& path, std::span<const std::byte> contents) {
  const fs::path given = path;
  Handle old(given, GENERIC_WRITE, OPEN_EXISTING);
  if (!old) {
    const Result<void> is_new = unless_missing(given);
    return is_new ? replace(given, contents) : is_new;
  }
  if (GetFileType(*old) != FILE_TYPE_DISK) return write_all(*old, contents);
  const fs::path target = final_path(*old, given);
  old.close();
  return replace(target, contents);
}

Result<void> check_writable(const std::string& path) {
  if (names_device(path)) return {};
  const fs::path given = path;
  const Handle old(given, GENERIC_WRITE, OPEN_EXISTING);
  return old ? Result<void>() : unless_missing(given);
}

}  // namespace sinter::platform
