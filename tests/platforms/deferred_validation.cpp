// There is no SPIRV-Tools for the other platforms. So a test leaves each module in the folder
// $SINTER_TO_VALIDATE/ENV, and ./dev cross then runs the host's spirv-val on them all.

#include <cstdlib>
#include <functional>

#include "tests/support/files.hpp"
#include "tests/support/spirv.hpp"

namespace sinter::test {

std::string validation_error(std::span<const std::uint32_t> words, const std::string& env) {
  const char* const folder = std::getenv("SINTER_TO_VALIDATE");
  if (folder == nullptr) return "SINTER_TO_VALIDATE is not set";
  const std::string_view bytes(reinterpret_cast<const char*>(words.data()), words.size_bytes());
  const std::string name = std::to_string(std::hash<std::string_view>()(bytes)) + ".spv";
  write_file(std::filesystem::path(folder) / env / name, bytes);
  return "";
}

}  // namespace sinter::test
