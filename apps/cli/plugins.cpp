#include "cli/plugins.hpp"

#include <filesystem>

#include "platform/system.hpp"

namespace sinter::cli {

Result<void*> load_plugin(const char* file_name, const char* symbol) {
  std::error_code ignored;
  const std::filesystem::path program_dir = platform::program_path().parent_path();
  std::filesystem::path path = program_dir / file_name;  // In a build folder.
  if (!std::filesystem::exists(path, ignored)) path = program_dir / SINTER_PLUGIN_DIR / file_name;
  if (!path.is_absolute()) return Error{ErrorKind::Internal, "the program's folder is unknown"};
  return platform::load_symbol(path, symbol);
}

}  // namespace sinter::cli
