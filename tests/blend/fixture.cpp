#include "tests/blend/fixture.hpp"

#include <algorithm>

namespace sinter::test::blend {
namespace {

struct Shared : testing::Environment {
  std::optional<Application> application;

  void TearDown() override { application.reset(); }
};

Shared& shared = *static_cast<Shared*>(testing::AddGlobalTestEnvironment(new Shared));

}  // namespace

state::Attachment plain(std::string_view format, std::uint32_t mask) {
  return {.format = format_named(format).id, .color_write_mask = mask};
}

state::Attachment blending(std::string_view format, std::uint32_t source_factor,
                           std::uint32_t destination_factor, std::uint32_t equation) {
  return {.format = format_named(format).id,
          .blend_enable = true,
          .src_color_blend_factor = source_factor,
          .dst_color_blend_factor = destination_factor,
          .color_blend_op = equation,
          .src_alpha_blend_factor = source_factor,
          .dst_alpha_blend_factor = destination_factor,
          .alpha_blend_op = equation};
}

state::Attachment over(std::string_view format) {
  return blending(format, VK_BLEND_FACTOR_SRC_ALPHA, VK_BLEND_FACTOR_ONE_MINUS_SRC_ALPHA);
}

state::Attachment through(std::string_view view, state::Attachment attachment) {
  attachment.view_format = format_named(view).id;
  return attachment;
}

state::ColorOutput output(const std::vector<state::Attachment>& attachments, std::uint32_t samples,
                          Read read) {
  state::ColorOutput state{.rasterization_samples = samples,
                           .blend_constants = {.values = {0.3F, 1.5F, -0.6F, 0.8F}}};
  for (std::uint32_t slot = 0; slot < attachments.size(); ++slot) {
    state.attachments.at(slot) = attachments[slot];
    state.attachments[slot]->destination = {.read = read, .set = 3, .binding = slot};
  }
  return state;
}

state::ColorOutput with_logic_op(std::uint32_t op, state::ColorOutput state) {
  state.logic_op_enable = true;
  state.logic_op = op;
  return state;
}

Application& OnDriver::application() {
  return shared.application ? *shared.application : shared.application.emplace(true);
}

testing::AssertionResult OnDriver::is_right(const Trial& trial, Against against) {
  Tally tally;
  const std::string fault = judge(application(), trial, against, tally);
  return testing::AssertionResult(fault.empty()) << fault;
}

testing::AssertionResult OnDriver::is_right(const state::ColorOutput& state, Against against) {
  return is_right(make_trial(state), against);
}

Texel OnDriver::stored_bits(const state::ColorOutput& state, const Colour& source,
                            const Texel& destination) {
  Trial trial = make_trial(state);
  trial.triangles = {covering(trial.shape)};
  for (Fragment& fragment : trial.fragments) {
    fragment.first[0] = to_words(*formats_of(state)[0], source);
  }
  std::ranges::fill(trial.destination[0], destination);
  return application().draw_lowered(trial).frames[0][0][0];
}

Colour OnDriver::stored(const state::ColorOutput& state, const Colour& source,
                        const Colour& destination) {
  const Format& format = *formats_of(state)[0];
  return format.decode(stored_bits(state, source, format.encode(destination)));
}

void OnDriver::TearDown() {
  if (!shared.application) return;
  const std::vector<std::string> complaints = shared.application->take_complaints();
  if (!complaints.empty()) ADD_FAILURE() << complaints.front();
}

}  // namespace sinter::test::blend
