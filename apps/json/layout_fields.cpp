// The keys of a layout file.

#include "json/describe.hpp"

namespace sinter::json {
namespace {

template <bool kNamesItsSet>
void describe_binding(Fields& f, PipelineLayout::Binding& b) {
  if (kNamesItsSet) f.number({"set", "As in Vulkan", kRequired}, b.set);
  f.number({"binding", "As in Vulkan", kRequired}, b.binding);
  f.stages({"stageFlags", "As in Vulkan", kRequired}, b.stage_flags);
  for (const char* name : {"descriptorType", "descriptorCount", "pImmutableSamplers"}) {
    f.unused({name, "As in Vulkan"});
  }
}

constexpr Key kBindings = {
    .name = "bindings", .help = "Uniform buffers", .pointer = "pBindings", .count = "bindingCount"};

/// Vulkan's way to give bindings, set by set. It is only read: they join the others.
void describe_sets(Fields& f, std::vector<PipelineLayout::Binding>& bindings) {
  const Key key = {.name = "setLayouts",
                   .help = "By number",
                   .has_gaps = true,
                   .pointer = "pSetLayouts",
                   .count = "setLayoutCount"};
  f.objects(key, SIZE_MAX, {}, [&](Fields& set, std::size_t number) {
    describe_header(set);
    set.objects(kBindings, SIZE_MAX, {}, [&](Fields& inner, std::size_t /*index*/) {
      bindings.push_back({.set = static_cast<std::uint32_t>(number)});
      describe_binding<false>(inner, bindings.back());
    });
  });
}

void describe_range(Fields& f, PipelineLayout::PushConstantRange& r) {
  f.stages({"stageFlags", "As in Vulkan", kRequired}, r.stage_flags);
  f.number({"offset", "As in Vulkan", kRequired}, r.offset);
  f.number({"size", "As in Vulkan", kRequired}, r.size);
}

}  // namespace

void describe(Fields& fields, PipelineLayout& layout) {
  objects(fields, kBindings, SIZE_MAX, layout.bindings, describe_binding<true>);
  describe_sets(fields, layout.bindings);
  objects(fields,
          {.name = "pushConstantRanges",
           .help = "As in Vulkan",
           .pointer = "pPushConstantRanges",
           .count = "pushConstantRangeCount"},
          SIZE_MAX, layout.push_constant_ranges, describe_range);
  describe_header(fields);
}

}  // namespace sinter::json
