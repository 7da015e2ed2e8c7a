#include "layer/dump.hpp"

#include <atomic>
#include <fstream>

#include "json/files.hpp"
#include "platform/system.hpp"

namespace sinter::layer {
namespace {

namespace fs = std::filesystem;

void save(const fs::path& path, std::span<const std::byte> bytes) {
  fs::create_directories(path.parent_path());
  std::ofstream file(path, std::ios::binary);
  file.write(reinterpret_cast<const char*>(bytes.data()), std::ssize(bytes));
  file.close();
  if (!file) throw fs::filesystem_error("cannot write", path, {errno, std::generic_category()});
}

void save(const fs::path& path, const std::string& text) {
  save(path, std::as_bytes(std::span(text)));
}

fs::path make_folder(const fs::path& parent) {
  static std::atomic<std::uint64_t> pipelines = 0;
  fs::create_directories(parent);
  // An earlier process may have had the same id.
  for (;;) {
    fs::path folder =
        parent / (std::to_string(platform::process_id()) + "-" + std::to_string(++pipelines));
    if (fs::create_directory(folder)) return folder;
  }
}

void save_all(const fs::path& folder, const Job& job, const Outcome& outcome,
              const Settings& settings) {
  save(folder / "layout.json", json::print(job.layout));
  save(folder / "state.json", json::print(state_to_lower(job, outcome.linked)));
  for (std::size_t i = 0; i < job.shaders.size(); ++i) {
    const Shader& shader = job.shaders[i];
    if (shader.code.empty()) continue;
    const std::string name = "shader." + std::string(short_name(shader.stage)) + ".spv";
    save(folder / "before" / name, shader.code);
    save(folder / "after" / name,
         outcome.is_compiled() ? std::as_bytes(std::span(outcome.code[i])) : shader.code);
    const Result<Words> words = prepare(shader, settings);
    if (words) save(folder / "prepared" / name, std::as_bytes(std::span(*words)));
  }
}

}  // namespace

fs::path dump(const Job& job, const Outcome& outcome, const Settings& settings) {
  try {
    fs::path folder = make_folder(settings.dump);
    save_all(folder, job, outcome, settings);
    return folder;
  } catch (const fs::filesystem_error& error) {
    warn("SINTER_DUMP: cannot write " + error.path1().string() + ": " + error.code().message());
    return {};
  }
}

}  // namespace sinter::layer
