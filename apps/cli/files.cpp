#include "cli/files.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <filesystem>
#include <utility>

#include "sinter/sinter.hpp"

namespace sinter::cli {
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

Error too_large() {
  return {ErrorKind::InvalidInput,
          "larger than the limit of " + std::to_string(kMaxModuleBytes >> 20) + " MiB"};
}

Result<std::string> read_all(int file) {
  struct stat status {};
  if (fstat(file, &status) != 0) return last_error();
  const auto stated_size = static_cast<std::size_t>(status.st_size);
  if (stated_size > kMaxModuleBytes) return too_large();

  // A pipe states no size. The spare byte shows the end of a file without growing the buffer.
  std::string contents(stated_size + 1, '\0');
  for (std::size_t size = 0; size <= kMaxModuleBytes;) {
    if (size == contents.size()) contents.resize(std::min(2 * size + 4096, kMaxModuleBytes + 1));
    const ssize_t count = read(file, contents.data() + size, contents.size() - size);
    if (count < 0) return last_error();
    if (count == 0) {
      contents.resize(size);
      return contents;
    }
    size += count;
  }
  return too_large();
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

Result<void> write_to(const std::string& path, std::span<const std::byte> contents) {
  if (path == kStandardStream) return write_all(STDOUT_FILENO, contents);

  struct stat old {};
  if (stat(path.c_str(), &old) != 0) {
    if (errno != ENOENT) return last_error();
    return replace(follow_links(path), contents, nullptr);
  }
  if (is_stdout(old)) return write_all(STDOUT_FILENO, contents);
  if (!S_ISREG(old.st_mode)) {
    const Descriptor device(open(path.c_str(), O_WRONLY | O_CLOEXEC));
    if (!device) return last_error();
    return write_all(*device, contents);
  }
  // A rename would succeed on a read-only file too.
  if (access(path.c_str(), W_OK) != 0) return last_error();
  return replace(follow_links(path), contents, &old);
}

Error cannot_write(const std::string& path, const Error& cause) {
  const std::string name = path == kStandardStream ? "to stdout" : path;
  return {cause.kind, "cannot write " + name + ": " + cause.message};
}

}  // namespace

Result<std::string> read_file(const std::string& path) {
  if (path == kStandardStream) return read_all(STDIN_FILENO);
  const Descriptor file(open(path.c_str(), O_RDONLY | O_CLOEXEC));
  if (!file) return last_error();
  return read_all(*file);
}

Result<void> write_file(const std::string& path, std::span<const std::byte> contents) {
  const Result<void> written = write_to(path, contents);
  return written ? written : cannot_write(path, written.error());
}

Result<void> check_writable(const std::string& path) {
  if (path == kStandardStream) return {};
  struct stat old {};
  if (stat(path.c_str(), &old) == 0) {
    if (S_ISDIR(old.st_mode)) return cannot_write(path, error_of(EISDIR));
    if (is_stdout(old)) return {};
    if (access(path.c_str(), W_OK) != 0) return cannot_write(path, last_error());
    if (!S_ISREG(old.st_mode)) return {};
  } else if (errno != ENOENT) {
    return cannot_write(path, last_error());
  }
  const fs::path folder = follow_links(path).parent_path() / ".";
  if (access(folder.c_str(), W_OK) != 0) return cannot_write(path, last_error());
  return {};
}

}  // namespace sinter::cli
