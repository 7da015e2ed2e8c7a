#include "cli/report/diff.hpp"

#include <gtest/gtest.h>

#include <random>
#include <string>

namespace sinter::cli {
namespace {

using Kind = DiffLine::Kind;

std::string marked(std::string_view before, std::string_view after) {
  std::string text;
  for (const DiffLine& line : diff_ir(before, after)) {
    if (line.kind != Kind::Kept)
      text.append(line.kind == Kind::Added ? "+" : "-").append(line.text).append("\n");
  }
  return text;
}

TEST(Diff, PassesOverNewNumbersAndIndents) {
  EXPECT_EQ(marked("%1 = Load %a\n%2 = Copy %1\n%3 = Load %b\n%4 = Add %1 %3\n",
                   "%1 = Load %a\n  %2 = Load %b\n  %3 = Add %1 %2\n"),
            "-%2 = Copy %1\n");
}

TEST(Diff, SeesAnOperandChange) {
  EXPECT_EQ(marked("%1 = Load %a\n%2 = Load %b\nStore %c %1\n",
                   "%1 = Load %a\n%2 = Load %b\nStore %c %2\n"),
            "-Store %c %1\n+Store %c %2\n");
}

TEST(Diff, HoldsBothSidesInOrder) {
  std::mt19937 random(1);
  const auto lines = [&] {
    std::string text;
    for (auto count = random() % 40; count != 0; --count)
      text += std::to_string(random() % 25) + "\n";
    return text;
  };
  for (int i = 0; i < 500; ++i) {
    const std::string before = lines();
    const std::string after = lines();
    std::string old_side;
    std::string new_side;
    for (const DiffLine& line : diff_ir(before, after)) {
      if (line.kind != Kind::Added) old_side.append(line.text).append("\n");
      if (line.kind != Kind::Removed) new_side.append(line.text).append("\n");
    }
    ASSERT_EQ(old_side, before);
    ASSERT_EQ(new_side, after);
  }
}

}  // namespace
}  // namespace sinter::cli
