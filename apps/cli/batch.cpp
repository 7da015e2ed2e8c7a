#include "cli/batch.hpp"

#include <algorithm>
#include <atomic>
#include <filesystem>
#include <mutex>
#include <optional>
#include <thread>
#include <unordered_map>

#include "cli/console.hpp"
#include "cli/errors.hpp"
#include "cli/files.hpp"

namespace sinter::cli {
namespace {

namespace fs = std::filesystem;

}  // namespace

Result<std::vector<std::string>> plan_outputs(std::span<const std::string> inputs,
                                              const std::string& destination,
                                              const InputOptions& glsl_options,
                                              std::string_view suffix) {
  if (destination.empty()) return bad_option("-o needs a name");
  std::error_code error;
  const bool to_folder = destination != kStandardStream && (!fs::path(destination).has_filename() ||
                                                            fs::is_directory(destination, error));
  if (!to_folder) {
    if (inputs.size() > 1) return bad_option("several inputs need a folder, as in -o DIR/");
    return std::vector{destination};
  }

  std::vector<std::string> outputs;
  std::unordered_map<std::string, const std::string*> sources;
  for (const std::string& input : inputs) {
    if (input == kStandardStream) return bad_option("stdin has no name to keep; use -o FILE");
    fs::path output = destination / fs::path(input).filename();
    if (output_gains_extension(input, glsl_options)) output += ".spv";
    outputs.push_back(output.concat(suffix).string());
    if (const auto [earlier, is_new] = sources.emplace(outputs.back(), &input); !is_new) {
      return bad_option(*earlier->second + " and " + input + " would both be written to " +
                        outputs.back());
    }
  }
  fs::create_directories(destination, error);
  if (error) return bad_option("cannot create " + destination + ": " + error.message());
  return outputs;
}

void run_batch(std::size_t count, std::size_t threads,
               const std::function<std::string(std::size_t)>& job) {
  std::atomic<std::size_t> next = 0;
  std::mutex mutex;  // Guards the next three.
  ProgressBar progress(count);
  std::vector<std::optional<std::string>> messages(count);
  std::size_t printed = 0;

  const auto work = [&] {
    for (std::size_t index = next++; index < count; index = next++) {
      std::string message = job(index);
      const std::lock_guard lock(mutex);
      messages[index] = std::move(message);
      for (; printed < count && messages[printed]; ++printed) {
        progress.print(*messages[printed]);
        messages[printed].reset();
      }
      progress.advance();
    }
  };

  if (threads == 0 && count > 1) threads = std::thread::hardware_concurrency();
  std::vector<std::jthread> others;
  try {
    while (others.size() + 1 < std::min(threads, count)) others.emplace_back(work);
  } catch (const std::system_error&) {
    // The threads that did start share the work.
  }
  work();
}

Loaded load(const std::string& path, const InputOptions& options) {
  try {
    return std::move(load_stages({&path, 1}, options).front());
  } catch (const std::bad_alloc&) {
    return {.input = Error{ErrorKind::Internal, "out of memory"}};
  }
}

std::vector<Loaded> load_all(std::span<const std::string> paths, const InputOptions& options,
                             Grouping grouping, std::size_t threads, Sources& sources) {
  std::vector<Loaded> all(paths.size());
  if (grouping == Grouping::Pipeline && loads_together(options)) {
    all = load_stages(paths, options);
  } else {
    run_batch(paths.size(), threads, [&](std::size_t i) {
      all[i] = load(paths[i], options);
      return std::string();
    });
  }
  for (std::size_t i = 0; i < paths.size(); ++i) {
    sources.add(paths[i]);
    for (const std::string& path : all[i].included) sources.add(path);
  }
  return all;
}

}  // namespace sinter::cli
