#include "platform/child.hpp"

namespace sinter::platform {

Result<ChildRun> run_child(const std::function<void(const Send&)>& work,
                           std::chrono::milliseconds /*limit*/) {
  ChildRun run = {.ending = "exit status 0"};
  work([&](std::string_view bytes) { run.heard += bytes; });
  return run;
}

}  // namespace sinter::platform
