// Has a driver work on many pipelines, in a process of its own.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <iterator>
#include <span>
#include <sstream>
#include <string>
#include <type_traits>
#include <vector>

#include "device/context.hpp"
#include "verify/isolate.hpp"
#include "verify/specialization.hpp"

namespace sinter::device {

struct Target {
  /// An AMD family such as "navi21", which RADV compiles for with no GPU present.
  std::string gpu;
  /// Otherwise, part of the name of a real device.
  std::string device;
  /// For each pipeline that has them.
  Frozen constants;
};

/// What a device made of each pipeline, or why it made nothing.
template <class T>
struct PerPipeline {
  /// The device's name and its driver's.
  std::string device;
  std::vector<Result<T>> pipelines;
};

/// Runs in the child, and gives its result as text. It may throw `Unsupported`.
using Job = std::function<std::string(const Context&, std::size_t pipeline, const Reporter&)>;

/// Fails only if there is no such device. A crash or a hang costs just the pipeline that caused it.
/// The caller must have no other threads.
Result<PerPipeline<std::string>> run_jobs(const Target& target, Purpose purpose, std::size_t count,
                                          const Job& job);

/// As `run_jobs`, for a job whose text `parse` turns into a `T`.
template <class T, class Parse>
Result<PerPipeline<T>> run_jobs(const Target& target, Purpose purpose, std::size_t count,
                                const Job& job, const Parse& parse) {
  const auto texts = run_jobs(target, purpose, count, job);
  if (!texts) return texts.error();
  PerPipeline<T> parsed{texts->device, {}};
  for (const Result<std::string>& text : texts->pipelines) {
    parsed.pipelines.push_back(text ? Result<T>(parse(*text)) : text.error());
  }
  return parsed;
}

/// The text of plain structs, which only this program reads.
template <class T>
std::string to_record(const std::vector<T>& items) {
  static_assert(std::is_trivially_copyable_v<T>);
  std::string record;
  // A note cannot hold a zero byte.
  for (const std::byte byte : std::as_bytes(std::span(items))) {
    record += std::to_string(std::to_integer<int>(byte)) + ' ';
  }
  return record;
}

template <class T>
std::vector<T> from_record(const std::string& record) {
  std::istringstream in(record);
  const std::vector<std::uint8_t> bytes(std::istream_iterator<int>(in), {});
  std::vector<T> items(bytes.size() / sizeof(T));
  std::ranges::copy(std::as_bytes(std::span(bytes)),
                    std::as_writable_bytes(std::span(items)).begin());
  return items;
}

}  // namespace sinter::device
