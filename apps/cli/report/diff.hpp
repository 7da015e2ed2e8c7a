// Which lines of IR text a pass removed and added.
#pragma once

#include <string_view>
#include <vector>

namespace sinter::cli {

struct DiffLine {
  enum class Kind { Kept, Removed, Added };

  Kind kind;
  std::string_view text;
};

/// The lines of `after`, with those that only `before` has among them.
std::vector<DiffLine> diff_ir(std::string_view before, std::string_view after);

}  // namespace sinter::cli
