// sinter.h: lowering.
#include "api/boundary.hpp"
#include "lower/formats.hpp"
#include "pipeline/lower.hpp"

using namespace sinter;
using namespace sinter::api;

namespace {

struct NamedFormat {
  std::string name;
  uint32_t id;
};

/// Empty if memory ran out.
std::span<const NamedFormat> named_formats() noexcept {
  const auto list = [] {
    std::vector<NamedFormat> named;
    for (const lowering::Format& format : lowering::all_formats())
      named.push_back({format.name(), format.id});
    return named;
  };
  try {
    static const std::vector<NamedFormat> kFormats = list();
    return kFormats;
  } catch (const std::bad_alloc&) {
    return {};
  }
}

}  // namespace

const SinterError* sinter_lower(SinterModule* const* stages, size_t count, const SinterState* state,
                                const SinterOptions* options, const SinterLoweredState** lowered) {
  return guarded([&] {
    if (lowered != nullptr) *lowered = nullptr;
    const auto copy = copy_in<PipelineState>(&required(state, "state"));
    const LoweredState report =
        pipeline::lower_stages(Borrowed(stages, count).all(), copy, options_in(options));
    if (lowered != nullptr) *lowered = hand_out<SinterLoweredState>(report);
  });
}

uint32_t sinter_find_format(const char* name) {
  for (const NamedFormat& format : named_formats()) {
    if (name != nullptr && format.name == name) return format.id;
  }
  return 0;
}

const char* sinter_format_name(size_t index) {
  return index < named_formats().size() ? named_formats()[index].name.c_str() : nullptr;
}
