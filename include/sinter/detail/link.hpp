// The definitions for link.hpp.
#pragma once

#include "sinter/detail/convert.hpp"

namespace sinter {
namespace detail {

SINTER_TWINS(PipelineLayout::Binding, SinterLayoutBinding) {
  SINTER_SAME(set, binding, stage_flags);
}

SINTER_TWINS(PipelineLayout::PushConstantRange, SinterPushConstantRange) {
  SINTER_SAME(stage_flags, offset, size);
}

SINTER_TWINS(Varying::Slot, SinterVaryingSlot) { SINTER_SAME(location, component); }

SINTER_TWINS(Varying, SinterVarying) {
  SINTER_SAME(name, from, components, fate, to, made_flat, reason);
}

SINTER_TWINS(LinkedInterface, SinterLinkedInterface) {
  SINTER_SAME(producer, consumer, locations_before, locations_after);
  copy(cpp.varyings, c.varyings, c.varying_count);
}

/// SinterLinkOptions and SinterPipelineOptions have these alike.
template <class Copy>
void pair_linking(Copy& copy, auto& cpp, auto& c) {
  SINTER_SAME(optimizer);
  copy(cpp.layout.all, c.all_stages_read_all);
  copy(cpp.layout.bindings, c.bindings, c.binding_count);
  copy(cpp.layout.push_constant_ranges, c.push_constant_ranges, c.push_constant_range_count);
  copy(cpp.keep, c.keep, c.keep_count);
  if constexpr (kMakesC<Copy>) {
    c.no_pack = !cpp.pack;
  } else {
    cpp.pack = !c.no_pack;
  }
}

/// The preamble's options are copied apart.
SINTER_TWINS(LinkOptions, SinterLinkOptions) {
  pair_linking(copy, cpp, c);
  copy(cpp.labels, c.labels, c.label_count);
}

inline Result<Freed<SinterLinked>> call_link(std::span<Module> stages, const LinkOptions& options,
                                             const SinterPreambleOptions* preamble) {
  ToC call(stages);
  SinterLinkOptions* const twin = call.twin<SinterLinkOptions>(options);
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
