// The definitions for link.hpp.
#pragma once

#include "sinter/detail/convert.hpp"

namespace sinter {
namespace detail {

template <>
struct Twin<SinterLayoutBinding> {
  static void pair(auto& copy, auto& cpp, auto& c) {
    copy(cpp.set, c.set);
    copy(cpp.binding, c.binding);
    copy(cpp.stage_flags, c.stage_flags);
  }
};

template <>
struct Twin<SinterPushConstantRange> {
  static void pair(auto& copy, auto& cpp, auto& c) {
    copy(cpp.stage_flags, c.stage_flags);
    copy(cpp.offset, c.offset);
    copy(cpp.size, c.size);
  }
};

template <>
struct Twin<SinterVaryingSlot> {
  static void pair(auto& copy, auto& cpp, auto& c) {
    copy(cpp.location, c.location);
    copy(cpp.component, c.component);
  }
};

template <>
struct Twin<SinterVarying> {
  static void pair(auto& copy, auto& cpp, auto& c) {
    copy(cpp.name, c.name);
    copy(cpp.from, c.from);
    copy(cpp.components, c.components);
    copy(cpp.fate, c.fate);
    copy(cpp.to, c.to);
    copy(cpp.made_flat, c.made_flat);
    copy(cpp.reason, c.reason);
  }
};

template <>
struct Twin<SinterLinkedInterface> {
  static void pair(auto& copy, auto& cpp, auto& c) {
    copy(cpp.producer, c.producer);
    copy(cpp.consumer, c.consumer);
    copy(cpp.locations_before, c.locations_before);
    copy(cpp.locations_after, c.locations_after);
    copy(cpp.varyings, c.varyings, c.varying_count);
  }
};

/// The optimiser's options and the preamble's are copied apart.
template <>
struct Twin<SinterLinkOptions> {
  template <class Copy>
  static void pair(Copy& copy, auto& cpp, auto& c) {
    copy(cpp.layout.all, c.all_stages_read_all);
    copy(cpp.layout.bindings, c.bindings, c.binding_count);
    copy(cpp.layout.push_constant_ranges, c.push_constant_ranges, c.push_constant_range_count);
    copy(cpp.keep, c.keep, c.keep_count);
    copy(cpp.labels, c.labels, c.label_count);
    if constexpr (Copy::kMakesC) {
      c.no_pack = !cpp.pack;
    } else {
      cpp.pack = !c.no_pack;
    }
  }
};

inline Result<Freed<SinterLinked>> call_link(std::span<Module> stages, const LinkOptions& options,
                                             const SinterPreambleOptions* preamble) {
  Call call(stages);
  SinterLinkOptions* const twin = call.twin<SinterLinkOptions>(options);
  twin->optimizer = call.options(options.optimizer);
  twin->preamble = preamble;
  const SinterLinked* linked = nullptr;
  if (const SinterError* error = sinter_link(call.handles(), stages.size(), twin, &linked))
    return take_error(error);
  return Freed<SinterLinked>(linked);
}

inline std::vector<LinkedInterface> interfaces_of(const SinterLinked& linked) {
  std::vector<LinkedInterface> interfaces;
  FromC()(interfaces, linked.interfaces, linked.interface_count);
  return interfaces;
}

}  // namespace detail

inline Result<std::vector<LinkedInterface>> link(std::span<Module> stages,
                                                 const LinkOptions& options) {
  const auto linked = detail::call_link(stages, options, nullptr);
  if (!linked) return linked.error();
  return detail::interfaces_of(**linked);
}

}  // namespace sinter
