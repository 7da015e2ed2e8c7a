#include "cli/verify/bisect.hpp"

namespace sinter::cli {

std::optional<Culprit> bisect(std::span<const Words> modules, const Options& options,
                              const std::function<bool(std::span<const Words>)>& differs) {
  std::vector<Words> current(modules.begin(), modules.end());
  for (std::size_t index = 0; index < modules.size(); ++index) {
    for (std::size_t limit = 0;; ++limit) {
      Culprit last{index, 0, ""};
      Options limited = options;
      limited.pass_limit = limit;
      limited.after_pass = [&](const PassReport& report, const Module& /*module*/) {
        ++last.step;
        last.pass = report.name;
      };
      auto result = optimize(std::as_bytes(std::span(modules[index])), limited);
      if (!result) return last;
      if (last.step < limit) break;  // The schedule has ended.
      if (*result == current[index]) continue;
      current[index] = *std::move(result);
      if (differs(current)) return last;
    }
  }
  return std::nullopt;
}

}  // namespace sinter::cli
