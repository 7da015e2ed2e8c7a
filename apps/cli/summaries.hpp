// What `--stats`, `--time-passes` and `--count-rules` print.
#pragma once

#include <chrono>
#include <cstddef>
#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace sinter::cli {

/// "a.spv: 2000 -> 1500 bytes (-25.0%)\n"
std::string size_line(std::string_view name, std::size_t before, std::size_t after);

/// Time by step, in the order in which the steps first ran.
class Timings {
 public:
  /// `name` must outlive this object.
  void add(std::string_view name, std::chrono::nanoseconds time, std::size_t runs = 1);
  void add(const Timings& other);
  std::string table() const;

 private:
  struct Step {
    std::string_view name;
    std::chrono::nanoseconds time;
    std::size_t runs;
  };

  std::vector<Step> steps_;
};

using RuleCounts = std::map<std::string_view, std::size_t>;

/// The rule that fired most comes first.
std::string rule_table(const RuleCounts& counts);

}  // namespace sinter::cli
