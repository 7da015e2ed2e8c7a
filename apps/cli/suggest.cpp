#include "cli/suggest.hpp"

#include <algorithm>
#include <numeric>
#include <vector>

namespace sinter::cli {
namespace {

std::string_view without_dashes(std::string_view word) {
  return word.substr(std::min(word.find_first_not_of('-'), word.size()));
}

/// How many letters must be added, dropped, changed or swapped with their neighbour.
std::size_t slips_between(std::string_view a, std::string_view b) {
  std::vector<std::size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  std::vector<std::size_t> above = row;
  std::vector<std::size_t> two_above = row;
  for (std::size_t i = 1; i <= a.size(); ++i) {
    two_above.swap(above);
    above.swap(row);
    row[0] = i;
    for (std::size_t j = 1; j <= b.size(); ++j) {
      const std::size_t changed = above[j - 1] + (a[i - 1] == b[j - 1] ? 0 : 1);
      row[j] = std::min({above[j] + 1, row[j - 1] + 1, changed});
      if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1]) {
        row[j] = std::min(row[j], two_above[j - 2] + 1);
      }
    }
  }
  return row.back();
}

bool starts(std::string_view part, std::string_view whole) {
  constexpr std::size_t kShortestTellingPart = 3;
  return part.size() >= kShortestTellingPart && whole.starts_with(part);
}

}  // namespace

std::string_view closest(std::string_view word, std::span<const std::string_view> candidates) {
  word = without_dashes(word);
  std::string_view best;
  std::size_t fewest = 0;
  for (const std::string_view candidate : candidates) {
    const std::string_view name = without_dashes(candidate);
    const std::size_t slips = slips_between(word, name);
    const bool is_near = slips <= name.size() / 3 || starts(word, name) || starts(name, word);
    if (is_near && (best.empty() || slips < fewest)) {
      best = candidate;
      fewest = slips;
    }
  }
  return best;
}

}  // namespace sinter::cli
