// Many inputs at once.
#pragma once

#include <cstddef>
#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "cli/input.hpp"
#include "cli/sources.hpp"
#include "glsl/compiler.hpp"
#include "sinter/result.hpp"

namespace sinter::cli {

/// The output path of each input, for `-o FILE` or `-o DIR/`. The folder is created, but only if
/// the outputs are all distinct. `suffix` ends each name in it.
Result<std::vector<std::string>> plan_outputs(std::span<const std::string> inputs,
                                              const std::string& destination,
                                              const InputOptions& glsl_options,
                                              std::string_view suffix);

/// Calls `job` for each index below `count` on up to `threads` threads, or one per core for 0.
/// The messages that the jobs return are printed in the order of their indices. A job must not
/// throw.
void run_batch(std::size_t count, std::size_t threads,
               const std::function<std::string(std::size_t)>& job);

Loaded load(const std::string& path, const InputOptions& options);

enum class Grouping { Separate, Pipeline };

/// Loads each of `paths`, on up to `threads` threads, and adds all that was read to `sources`.
std::vector<Loaded> load_all(std::span<const std::string> paths, const InputOptions& options,
                             Grouping grouping, std::size_t threads, Sources& sources);

}  // namespace sinter::cli
