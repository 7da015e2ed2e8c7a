// program.manifest makes UTF-8 the code page of each program, so its arguments and the C library's
// narrow functions are in UTF-8, for other libraries too.

#include "platform/system.hpp"

#include <fcntl.h>
#include <io.h>
#include <windows.h>

#include <bit>
#include <cstdio>
#include <cstdlib>
#include <cwchar>
#include <system_error>

#ifdef __MINGW32__
// GCC 12 writes a std::filesystem::path as UTF-8, but reads one with mbrtowc, and msvcrt.dll has no
// locale for UTF-8. So the linker sends those calls here. A character of four bytes is read in two
// halves, which give its two surrogates.
extern "C" std::size_t __wrap_mbrtowc(wchar_t* out, const char* text, std::size_t size,
                                      std::mbstate_t* /*state*/) {
  constexpr auto kIncomplete = static_cast<std::size_t>(-2);
  if (text == nullptr) return 0;
  if (size == 0) return kIncomplete;
  const auto lead = static_cast<unsigned char>(text[0]);
  const int ones = std::countl_one(lead);
  if (ones > 4) return static_cast<std::size_t>(-1);
  const std::size_t length = ones < 2 ? ones + 1 : ones;
  if (size < length) return kIncomplete;
  unsigned code = lead & 0x7FU >> ones;
  for (std::size_t i = 1; i < length; ++i) code = code << 6 | (text[i] & 0x3FU);
  if (ones == 4) code = 0xD7C0 + (code >> 10);
  if (ones == 1) code = 0xDC00 | (code & 0x3FF);
  if (out != nullptr) *out = static_cast<wchar_t>(code);
  return lead == 0 ? 0 : ones == 4 ? 2 : length;
}
#endif

namespace sinter::platform {

void prepare_program() {
  for (std::FILE* const stream : {stdin, stdout, stderr}) _setmode(_fileno(stream), _O_BINARY);
  // The console outlives the program.
  static const UINT earlier_code_page = GetConsoleOutputCP();
  if (earlier_code_page != CP_UTF8 && SetConsoleOutputCP(CP_UTF8)) {
    std::atexit([] { SetConsoleOutputCP(earlier_code_page); });
  }
}

bool stderr_is_terminal() {
  const HANDLE console = GetStdHandle(STD_ERROR_HANDLE);
  DWORD mode = 0;
  return GetConsoleMode(console, &mode) &&
         SetConsoleMode(console, mode | ENABLE_VIRTUAL_TERMINAL_PROCESSING);
}

std::uint32_t process_id() { return GetCurrentProcessId(); }

std::filesystem::path program_path() {
  constexpr DWORD kLongestPath = 32768;
  std::wstring path(kLongestPath, L'\0');
  path.resize(GetModuleFileNameW(nullptr, path.data(), kLongestPath));
  return path;
}

void set_variable(const char* name, const std::string& value) { _putenv_s(name, value.c_str()); }

void unset_variable(const char* name) { _putenv_s(name, ""); }

const char* vulkan_loader() { return "vulkan-1.dll"; }

Result<void*> load_symbol(const std::filesystem::path& library, const char* name) {
  // Never from the working folder, which may hold anyone's files.
  const DWORD folders = LOAD_LIBRARY_SEARCH_DEFAULT_DIRS |
                        (library.is_absolute() ? LOAD_LIBRARY_SEARCH_DLL_LOAD_DIR : 0);
  const HMODULE handle = LoadLibraryExW(library.lexically_normal().c_str(), nullptr, folders);
  if (const FARPROC symbol = handle ? GetProcAddress(handle, name) : nullptr) {
    return reinterpret_cast<void*>(symbol);
  }
  const std::string cause = std::system_category().message(static_cast<int>(GetLastError()));
  return Error{ErrorKind::Internal, library.string() + ": " + cause};
}

void keep_libraries_loaded() {}

void run_with_stack(std::size_t bytes, std::function<void()> work) {
  const auto start = [](void* erased) -> DWORD {
    (*static_cast<std::function<void()>*>(erased))();
    return 0;
  };
  const HANDLE thread =
      CreateThread(nullptr, bytes, start, &work, STACK_SIZE_PARAM_IS_A_RESERVATION, nullptr);
  if (thread == nullptr) return;
  WaitForSingleObject(thread, INFINITE);
  CloseHandle(thread);
}

}  // namespace sinter::platform
