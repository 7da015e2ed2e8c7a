#include "platform/guest.hpp"

#include <cstdlib>
#include <utility>

namespace sinter::platform {

// `getenv` would give the program's code page, which may not be UTF-8 and may lack some letters.
std::filesystem::path path_in_variable(const char* name) {
  const wchar_t* const value = _wgetenv(std::filesystem::path(name).c_str());
  return value != nullptr ? value : L"";
}

std::thread start_quiet_thread(std::function<void()> work) { return std::thread(std::move(work)); }

void at_exit_beside_threads(void (* /*handler*/)()) {}

}  // namespace sinter::platform
