// The printer numbers values afresh each time, so a line is compared by its shape: each number is
// replaced by the shape that its definition has without numbers. Lines that are unique on both
// sides anchor the match, as in a patience diff, which keeps the time near linear.

#include "cli/report/diff.hpp"

#include <algorithm>
#include <functional>
#include <string>
#include <unordered_map>

namespace sinter::cli {
namespace {

constexpr int kMaxDepth = 12;

struct Side {
  std::vector<std::string_view> lines;
  std::vector<std::size_t> shapes;
};

/// Calls `spell(number)` for the text that stands for each "%12".
template <class Spell>
std::size_t shape_of(std::string_view line, Spell spell) {
  line.remove_prefix(std::min(line.find_first_not_of(' '), line.size()));
  std::string shape;
  for (std::size_t at = line.find('%'); at != std::string_view::npos; at = line.find('%')) {
    const std::size_t end = std::min(line.find_first_not_of("0123456789", at + 1), line.size());
    shape.append(line.substr(0, at + 1)).append(spell(line.substr(at, end - at)));
    line.remove_prefix(end);
  }
  return std::hash<std::string>()(shape.append(line));
}

Side split(std::string_view text) {
  Side side;
  std::unordered_map<std::string_view, std::string> definitions;
  while (!text.empty()) {
    const std::string_view line = side.lines.emplace_back(text.substr(0, text.find('\n')));
    text.remove_prefix(std::min(line.size() + 1, text.size()));
    std::string_view first;
    const std::size_t bare = shape_of(line, [&](std::string_view number) {
      if (first.empty()) first = number;
      return "";
    });
    side.shapes.push_back(
        shape_of(line, [&](std::string_view number) { return definitions[number]; }));
    if (first.size() > 1 && definitions[first].empty()) definitions[first] = std::to_string(bare);
  }
  return side;
}

/// Lines `old_at` of the first side and `new_at` of the second.
struct Point {
  std::size_t old_at;
  std::size_t new_at;
};

class Differ {
 public:
  Differ(std::string_view before, std::string_view after)
      : old_(split(before)), new_(split(after)) {}

  std::vector<DiffLine> run() && {
    const Point end = {old_.lines.size(), new_.lines.size()};
    match({0, 0}, end, 0);
    advance_to(end);
    return std::move(result_);
  }

 private:
  bool is_same(Point at) const { return old_.shapes[at.old_at] == new_.shapes[at.new_at]; }

  void advance_to(Point at) {
    while (done_.old_at < at.old_at)
      result_.push_back({DiffLine::Kind::Removed, old_.lines[done_.old_at++]});
    while (done_.new_at < at.new_at)
      result_.push_back({DiffLine::Kind::Added, new_.lines[done_.new_at++]});
  }

  Point keep(Point at) {
    advance_to(at);
    result_.push_back({DiffLine::Kind::Kept, new_.lines[at.new_at]});
    return done_ = {at.old_at + 1, at.new_at + 1};
  }

  void match(Point first, Point end, int depth) {
    const auto has_both = [&] { return first.old_at < end.old_at && first.new_at < end.new_at; };
    while (has_both() && is_same(first)) first = keep(first);
    const std::size_t last = end.old_at;
    while (has_both() && is_same({end.old_at - 1, end.new_at - 1}))
      end = {end.old_at - 1, end.new_at - 1};
    if (has_both() && depth < kMaxDepth) {
      const std::vector<Point> anchors = longest_run(unique_pairs(first, end));
      for (const Point anchor : anchors) {
        match(first, anchor, depth + 1);
        first = keep(anchor);
      }
      if (!anchors.empty()) match(first, end, depth + 1);
    }
    while (end.old_at < last) end = keep(end);
  }

  /// In the order of the second side.
  std::vector<Point> unique_pairs(Point first, Point end) const {
    struct Seen {
      int in_old = 0;
      int in_new = 0;
      std::size_t old_at = 0;
    };
    std::unordered_map<std::size_t, Seen> shapes;
    for (std::size_t i = first.old_at; i < end.old_at; ++i) {
      Seen& seen = shapes[old_.shapes[i]];
      seen = {seen.in_old + 1, 0, i};
    }
    for (std::size_t i = first.new_at; i < end.new_at; ++i) ++shapes[new_.shapes[i]].in_new;
    std::vector<Point> pairs;
    for (std::size_t i = first.new_at; i < end.new_at; ++i) {
      const Seen& seen = shapes[new_.shapes[i]];
      if (seen.in_old == 1 && seen.in_new == 1) pairs.push_back({seen.old_at, i});
    }
    return pairs;
  }

  /// The most pairs that are in order on the first side too.
  static std::vector<Point> longest_run(const std::vector<Point>& pairs) {
    std::vector<std::size_t> tails;
    std::vector<std::size_t> previous(pairs.size());
    for (std::size_t i = 0; i < pairs.size(); ++i) {
      const auto at = std::ranges::lower_bound(tails, pairs[i].old_at, {},
                                               [&](std::size_t j) { return pairs[j].old_at; });
      if (at != tails.begin()) previous[i] = at[-1];
      if (at == tails.end()) {
        tails.push_back(i);
      } else {
        *at = i;
      }
    }
    std::vector<Point> run(tails.size());
    for (std::size_t n = run.size(), i = n != 0 ? tails.back() : 0; n-- != 0; i = previous[i])
      run[n] = pairs[i];
    return run;
  }

  Side old_;
  Side new_;
  Point done_ = {0, 0};
  std::vector<DiffLine> result_;
};

}  // namespace

std::vector<DiffLine> diff_ir(std::string_view before, std::string_view after) {
  return Differ(before, after).run();
}

}  // namespace sinter::cli
