#include "platform/system.hpp"

#include <dlfcn.h>
#include <pthread.h>
#include <unistd.h>
#ifdef __APPLE__
#include <mach-o/dyld.h>
#else
#include <link.h>
#endif

#include <csignal>
#include <cstdlib>
#include <vector>

namespace sinter::platform {

// Past a file size limit, a write then fails, so that its temporary file is removed.
void prepare_program() { std::signal(SIGXFSZ, SIG_IGN); }

bool stderr_is_terminal() { return isatty(STDERR_FILENO) != 0; }

std::uint32_t process_id() { return static_cast<std::uint32_t>(getpid()); }

void set_variable(const char* name, const std::string& value) { setenv(name, value.c_str(), 1); }

void unset_variable(const char* name) { unsetenv(name); }

Result<void*> load_symbol(const std::filesystem::path& library, const char* name) {
  void* const handle = dlopen(library.c_str(), RTLD_LAZY | RTLD_LOCAL);
  if (void* const symbol = handle ? dlsym(handle, name) : nullptr) return symbol;
  const char* const cause = dlerror();
  return Error{ErrorKind::Internal, cause ? cause : name};
}

void run_with_stack(std::size_t bytes, std::function<void()> work) {
  // macOS takes only whole pages.
  const auto page = static_cast<std::size_t>(sysconf(_SC_PAGESIZE));
  const auto start = [](void* erased) -> void* {
    (*static_cast<std::function<void()>*>(erased))();
    return nullptr;
  };
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, (bytes / page + 1) * page);
  pthread_t thread{};
  if (pthread_create(&thread, &attributes, start, &work) == 0) pthread_join(thread, nullptr);
  pthread_attr_destroy(&attributes);
}

#ifdef __APPLE__

std::filesystem::path program_path() {
  std::uint32_t size = 0;
  _NSGetExecutablePath(nullptr, &size);
  std::vector<char> path(size);
  _NSGetExecutablePath(path.data(), &size);
  std::error_code ignored;
  return std::filesystem::canonical(path.data(), ignored);
}

const char* vulkan_loader() { return "libvulkan.1.dylib"; }

void keep_libraries_loaded() {}

#else

std::filesystem::path program_path() {
  std::error_code ignored;
  return std::filesystem::read_symlink("/proc/self/exe", ignored);
}

const char* vulkan_loader() { return "libvulkan.so.1"; }

void keep_libraries_loaded() {
  std::vector<std::string> paths;
  dl_iterate_phdr(
      [](dl_phdr_info* library, std::size_t /*size*/, void* found) {
        static_cast<std::vector<std::string>*>(found)->emplace_back(library->dlpi_name);
        return 0;
      },
      &paths);
  for (const std::string& path : paths) dlopen(path.c_str(), RTLD_LAZY | RTLD_NOLOAD);
}

#endif

}  // namespace sinter::platform
