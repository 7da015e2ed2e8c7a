#include "platform/files.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <filesystem>
#include <tuple>
#include <utility>

namespace sinter::platform {
namespace {

namespace fs = std::filesystem;

class Descriptor {
 public:
  explicit Descriptor(int number) : number_(number) {}
  Descriptor(const Descriptor&) = delete;
  Descriptor& operator=(const Descriptor&) = delete;
  ~Descriptor() { close(); }

  explicit operator bool() const { return number_ >= 0; }
  int operator*() const { return number_; }
  /// Some file systems report a failed write only here.
  bool close() { return number_ < 0 || ::close(std::exchange(number_, -1)) == 0; }

 private:
  int number_;
};

Error error_of(int code) {
  return {ErrorKind::InvalidInput, std::generic_category().message(code)};
}
Error last_error() { return error_of(errno); }

std::optional<FileIdentity> identity_in(const struct stat& status) {
  if (!S_ISREG(status.st_mode)) return std::nullopt;
  return FileIdentity(status.st_dev, status.st_ino);
}

Result<void> write_all(int file, std::span<const std::byte> contents) {
  while (!contents.empty()) {
    const ssize_t count = write(file, contents.data(), contents.size());
    if (count < 0) return last_error();
    contents = contents.subspan(count);
  }
  return {};
}

/// The end of a chain of symbolic links, which need not exist but must not be a cycle.
fs::path follow_links(fs::path path) {
  for (std::error_code error;;) {
    const fs::path target = fs::read_symlink(path, error);
    if (error) return path;
    path = path.parent_path() / target;
  }
}

/// True for /dev/stdout even when it is redirected to a file, which must then not be replaced.
bool is_stdout(const struct stat& status) {
  struct stat out {};
  return fstat(STDOUT_FILENO, &out) == 0 && out.st_dev == status.st_dev &&
         out.st_ino == status.st_ino;
}

/// Writes beside `path`, then renames. `old` describes the file that is there, if any.
Result<void> replace(const fs::path& path, std::span<const std::byte> contents,
                     const struct stat* old) {
  for (int attempt = 0;; ++attempt) {
    const fs::path temporary = path.parent_path() / (".sinter-" + std::to_string(getpid()) + "-" +
                                                     std::to_string(attempt));
    const mode_t mode = old ? old->st_mode & 0777 : 0666;
    Descriptor file(open(temporary.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode));
    if (!file && errno == EEXIST) continue;
    if (!file) return last_error();
    if (old) {
      // Either may be refused to an ordinary user or by the file system; the output is still good.
      std::ignore = fchown(*file, old->st_uid, old->st_gid);
      std::ignore = fchmod(*file, mode);
    }
    if (write_all(*file, contents) && file.close() &&
        rename(temporary.c_str(), path.c_str()) == 0) {
      return {};
    }
    const Error error = last_error();
    unlink(temporary.c_str());
    return error;
  }
}

}  // namespace

std::optional<FileIdentity> identity_of(const std::string& path) {
  struct stat status {};
  return stat(path.c_str(), &status) == 0 ? identity_in(status) : std::nullopt;
}

std::optional<FileIdentity> identity_of_stdin() {
  struct stat status {};
  return fstat(STDIN_FILENO, &status) == 0 ? identity_in(status) : std::nullopt;
}

Result<void> write_stdout(std::span<const std::byte> contents) {
  return write_all(STDOUT_FILENO, contents);
}

Result<void> write_file(const std::string& path, std::span<const std::byte> contents) {
  struct stat old {};
  if (stat(path.c_str(), &old) != 0) {
    if (errno != ENOENT) return last_error();
    return replace(follow_links(path), contents, nullptr);
  }
  if (is_stdout(old)) return write_stdout(contents);
  if (!S_ISREG(old.st_mode)) {
    const Descriptor device(open(path.c_str(), O_WRONLY | O_CLOEXEC));
    if (!device) return last_error();
    return write_all(*device, contents);
  }
  // A rename would succeed on a read-only file too.
  if (access(path.c_str(), W_OK) != 0) return last_error();
  return replace(follow_links(path), contents, &old);
}

Result<void> check_writable(const std::string& path) {
  struct stat old {};
  if (stat(path.c_str(), &old) == 0) {
    if (S_ISDIR(old.st_mode)) return error_of(EISDIR);
    if (is_stdout(old)) return {};
    if (access(path.c_str(), W_OK) != 0) return last_error();
    if (!S_ISREG(old.st_mode)) return {};
  } else if (errno != ENOENT) {
    return last_error();
  }
  const fs::path folder = follow_links(path).parent_path() / ".";
  if (access(folder.c_str(), W_OK) != 0) return last_error();
  return {};
}

}  // namespace sinter::platform
