// Everything that follows a fragment shader, in the pipeline's order, built once at its exit:
//
//     broadcast -> clamp -> alpha to coverage -> alpha to one -> alpha test -> blend or logic op
//               -> swizzle -> write mask
//
// Coverage needs the alpha from before blending, which is why those steps cannot stay with the
// device. An output that no step changes is left exactly as it is.

#include "lower/color/color_output.hpp"

#include <algorithm>
#include <bit>

#include "lower/color/attachment.hpp"
#include "lower/color/coverage.hpp"
#include "lower/color/destination.hpp"
#include "lower/color/device_blend.hpp"
#include "lower/color/duties.hpp"
#include "lower/color/outputs.hpp"
#include "lower/color/pixel_center.hpp"

namespace sinter::lowering {
namespace {

class ColorLowering {
 public:
  ColorLowering(Shader& shader, const state::ColorOutput& state, std::vector<AttachmentPlan> plans,
                LoweredState& result)
      : shader_(shader),
        state_(state),
        plans_(std::move(plans)),
        result_(result),
        outputs_(shader) {}

  void run(const ChannelMap::Lanes& constant_order) {
    LocationSet named = 0;
    for (const AttachmentPlan& plan : plans_) named |= LocationSet{1} << plan.index;
    const bool has_unnamed_output = (outputs_.locations() & ~named) != 0;
    for (AttachmentPlan& plan : plans_) {
      check_source(plan);
      // Vulkan does not say that an attachment without an output keeps its contents.
      if (!outputs_.number_at(source_location(plan))) plan.written = 0;
      result_.attachments[plan.index] = {plan.device_write_mask()};
    }
    if (const LocationSet affected = affected_locations();
        affected != 0 && !shader_.exits().empty()) {
      rewrite_outputs(affected);
    }
    note_switches(shader_, state_, plans_, has_unnamed_output);
    for (const AttachmentPlan& plan : plans_)
      note_attachment(shader_, plan, result_.attachments[plan.index].value());
    note_constant_order(shader_, constant_order, has_unnamed_output, result_);
  }

 private:
  uint32_t samples() const { return state_.rasterization_samples; }
  uint32_t source_location(const AttachmentPlan& plan) const {
    return state_.broadcast_color ? 0 : plan.index;
  }

  void check_source(const AttachmentPlan& plan) const {
    const std::optional<Number> scalar = outputs_.number_at(source_location(plan));
    if (plan.written == 0 || !scalar || (*scalar != kFloat) == plan.format.is_integer()) return;
    bad_state(plan.key + ".format", plan.format.name(), " does not suit the ",
              *scalar == kFloat ? "float" : "integer", " output at Location ",
              source_location(plan));
  }

  LocationSet affected_locations() const {
    const bool changes_all = state_.alpha_to_one_enable && state_.alpha_to_one_all_colors;
    // Behind a test that never passes, every store is dead.
    const bool discards_all =
        state_.alpha_test && state_.alpha_test->compare_op == 0 && !state_.dynamic_alpha_compare_op;
    if (state_.clamp_fragment_color || changes_all || discards_all) return ~LocationSet{0};
    const bool uses_alpha =
        state_.alpha_to_coverage_enable || state_.alpha_to_one_enable || state_.alpha_test;
    LocationSet affected = uses_alpha ? 1 : 0;
    for (const AttachmentPlan& plan : plans_) {
      const uint32_t source = source_location(plan);
      if (!plan.passes_through() || source != plan.index ||
          (outputs_.has_second_source(plan.index) && !plan.state.blend_on_device)) {
        affected |= LocationSet{1} << plan.index | LocationSet{1} << source;
      }
    }
    return affected;
  }

  void rewrite_outputs(LocationSet affected) {
    const bool has_storage = std::ranges::any_of(
        plans_, [](const AttachmentPlan& plan) { return plan.is_storage() && plan.written != 0; });
    const bool shades_pixels =
        samples() > 1 && !state_.sample_shading_enable && !runs_per_sample(shader_);
    if (has_storage || state_.alpha_to_coverage_enable) initialize_sample_mask(shader_);
    outputs_.take(affected);
    shader_.at_exits([&] {
      colors_ = outputs_.load();
      broadcast();
      apply_alpha_steps();
      if (has_storage) begin_interlock(shader_, samples());
      for (const OutputColor& color : colors_) write(color);
      if (has_storage) end_interlock(shader_);
    });
    if (shades_pixels && uses_destination_) take_inputs_at_pixel_center(shader_);
  }

  const OutputColor* find_color(uint32_t location, uint32_t index) const {
    const auto color = std::ranges::find_if(colors_, [&](const OutputColor& each) {
      return each.location == location && each.index == index;
    });
    return color != colors_.end() ? &*color : nullptr;
  }

  void broadcast() {
    const OutputColor* first = find_color(0, 0);
    if (!state_.broadcast_color || first == nullptr) return;
    const OutputColor original = *first;
    for (const AttachmentPlan& plan : plans_) {
      if (plan.index == 0) continue;
      std::erase_if(colors_,
                    [&](const OutputColor& color) { return color.location == plan.index; });
      colors_.push_back({plan.index, 0, original.value, original.lanes, {}});
    }
  }

  void apply_alpha_steps() {
    const auto is_float = [](const OutputColor& color) { return color.value.number() == kFloat; };
    for (OutputColor& color : colors_) {
      if (state_.clamp_fragment_color && is_float(color)) color.value = clamp(color.value, 0, 1);
    }
    const OutputColor* first = find_color(0, 0);
    const bool has_alpha = first != nullptr && is_float(*first);
    if (has_alpha && state_.alpha_to_coverage_enable)
      apply_alpha_to_coverage(shader_, first->value[3], samples());
    for (OutputColor& color : colors_) {
      const bool is_chosen = &color == first || state_.alpha_to_one_all_colors;
      if (state_.alpha_to_one_enable && is_chosen && is_float(color)) {
        color.value = join({color.value.slice(0, 3), 1});
        color.lanes = 4;
      }
    }
    if (!state_.alpha_test || (first != nullptr && !has_alpha)) return;
    const Term alpha = has_alpha ? first->value[3] : constant(shader_.builder(), kFloat, {1});
    apply_alpha_test(shader_, alpha,
                     either(state_.alpha_test->compare_op, state_.dynamic_alpha_compare_op),
                     state_.alpha_test->reference);
  }

  void write(OutputColor color) {
    const auto plan = std::ranges::find(plans_, color.location, &AttachmentPlan::index);
    if (plan == plans_.end()) return outputs_.write(color);
    if (plan->written == 0) return;
    if (plan->state.blend_on_device) {
      // Its factors may need an alpha that the format lacks.
      if (!plan->map.is_identity()) color.lanes = 4;
      color.value = plan->map.to_channels(color.value);
      return outputs_.write(color);
    }
    if (color.index != 0) return;

    std::optional<Destination> destination;
    if (plan->state.destination) {
      destination.emplace(shader_, plan->index, *plan->state.destination, plan->real_format(),
                          samples());
    }
    const LazyTerm read_texel([&] {
      if (destination) return destination->read();
      bad_state(plan->key + ".destination",
                "is missing, but the result depends on what the attachment holds");
    });
    const OutputColor* second = find_color(color.location, 1);
    const Term source = color.value.bitcast(plan->format.number());
    color.value = combine(
        shader_, state_, *plan, source,
        second != nullptr ? second->value.bitcast(source.number()) : source.like(0), read_texel);
    color.lanes = static_cast<uint32_t>(std::bit_width(plan->real_format().channel_mask()));

    if (!destination || !plan->is_storage()) {
      outputs_.write(color);
    } else if (const std::optional<Term> is_kept = is_sample_kept(shader_, samples())) {
      // Outside the branch, where the other attachments can share it.
      destination->position();
      shader_.build_if(*is_kept, [&] { destination->write(color.value); });
    } else {
      destination->write(color.value);
    }
    if (destination && destination->is_used()) report_use(*plan, destination->was_read());
  }

  void report_use(const AttachmentPlan& plan, bool was_read) {
    uses_destination_ = true;
    LoweredState::Attachment& report = result_.attachments[plan.index].value();
    report.uses_destination = true;
    report.reads_destination = was_read;
    if (plan.state.destination.value().read == state::Destination::Read::InputAttachment) {
      report.input_attachment_index = plan.state.destination.value().input_attachment_index;
    }
  }

  Shader& shader_;
  const state::ColorOutput& state_;
  std::vector<AttachmentPlan> plans_;
  LoweredState& result_;
  ColorOutputs outputs_;
  std::vector<OutputColor> colors_;
  bool uses_destination_ = false;
};

}  // namespace

void lower_color_output(Shaders shaders, const state::ColorOutput& state, LoweredState& result) {
  std::vector<AttachmentPlan> plans = plan_attachments(shaders, state);
  const ChannelMap::Lanes constant_order = plan_device_blending(state, plans);
  if (shaders.empty() || shaders.back().kind() != ShaderStage::Fragment) return;
  const bool has_steps = state.clamp_fragment_color || state.alpha_to_coverage_enable ||
                         state.alpha_to_one_enable || state.alpha_test;
  if (plans.empty() && !has_steps) return;
  ColorLowering(shaders.back(), state, std::move(plans), result).run(constant_order);
}

}  // namespace sinter::lowering
