#include "layer/report.hpp"

#include <cerrno>
#include <cstring>
#include <nlohmann/json.hpp>

namespace sinter::layer {
namespace {

std::string_view result_of(const Job& job, const Outcome& outcome) {
  if (job.baked.empty()) return outcome.is_compiled() ? "compiled" : "unchanged";
  return outcome.is_compiled() ? "baked" : "dropped";
}

}  // namespace

Result<void> Report::open(const std::filesystem::path& path) {
  // Unbuffered, so that a line is one write, which no other process's can split.
  file_.rdbuf()->pubsetbuf(nullptr, 0);
  file_.open(path, std::ios::app);
  if (file_) return {};
  return Error{ErrorKind::InvalidOption,
               "SINTER_REPORT: cannot write " + path.string() + ": " + std::strerror(errno)};
}

void Report::add(const Job& job, const Outcome& outcome, const std::filesystem::path& dump) {
  if (!file_.is_open()) return;
  std::vector<std::string_view> stages;
  std::size_t before = 0;
  for (const Shader& shader : job.shaders) {
    stages.push_back(short_name(shader.stage));
    before += shader.code.size();
  }
  std::size_t after = outcome.is_compiled() ? 0 : before;
  for (const Words& words : outcome.code) after += std::span(words).size_bytes();

  using Json = nlohmann::ordered_json;
  Json json = {{"result", result_of(job, outcome)},
               {"kind", job.kind},
               {"stages", stages},
               {"linked", outcome.linked},
               {"lowered", (outcome.is_compiled() ? job.lowerings : Lowerings()).names()},
               {"bytesBefore", before},
               {"bytesAfter", after},
               {"microseconds", outcome.time / std::chrono::microseconds(1)}};
  for (const BakedWord& word : job.baked) {
    json["words"].push_back({{"name", word.name}, {"offset", word.offset}, {"bits", word.value}});
  }
  if (!outcome.reason.empty()) json["reason"] = outcome.reason;
  if (!outcome.cache.empty()) json["cache"] = outcome.cache;
  if (!dump.empty()) json["dump"] = dump.string();
  const std::string line = json.dump(-1, ' ', false, Json::error_handler_t::replace) + "\n";

  const std::lock_guard lock(mutex_);
  if (file_ && !(file_ << line)) warn("SINTER_REPORT: cannot write any more lines");
}

}  // namespace sinter::layer
