#include "tests/blend/run_time.hpp"

#include <array>
#include <string>

#include "tests/blend/rig/bindings.hpp"

namespace sinter::test::blend {
namespace {

using From = state::Value::From;

/// Calls `visit` with each integer's key, the bits that it needs, and its two members.
void for_each_integer(state::ColorOutput& state, auto visit) {
  if (state.alpha_test)
    visit("alphaTest.compareOp", 3, state.alpha_test->compare_op, state.dynamic_alpha_compare_op);
  visit("logicOpEnable", 1, state.logic_op_enable, state.dynamic_logic_op_enable);
  visit("logicOp", 4, state.logic_op, state.dynamic_logic_op);
  for (std::uint32_t slot = 0; slot < kSlots; ++slot) {
    if (!state.attachments[slot]) continue;
    state::Attachment& a = *state.attachments[slot];
    const std::string key = std::string("attachments[").append(std::to_string(slot)).append("].");
    const std::uint32_t op_bits = a.color_blend_op < kFirstAdvancedEquation ? 3 : 32;
    visit(key + "blendEnable", 1, a.blend_enable, a.dynamic_blend_enable);
    visit(key + "srcColorBlendFactor", 5, a.src_color_blend_factor,
          a.dynamic_src_color_blend_factor);
    visit(key + "dstColorBlendFactor", 5, a.dst_color_blend_factor,
          a.dynamic_dst_color_blend_factor);
    visit(key + "colorBlendOp", op_bits, a.color_blend_op, a.dynamic_color_blend_op);
    visit(key + "srcAlphaBlendFactor", 5, a.src_alpha_blend_factor,
          a.dynamic_src_alpha_blend_factor);
    visit(key + "dstAlphaBlendFactor", 5, a.dst_alpha_blend_factor,
          a.dynamic_dst_alpha_blend_factor);
    visit(key + "alphaBlendOp", op_bits, a.alpha_blend_op, a.dynamic_alpha_blend_op);
    visit(key + "colorWriteMask", 4, a.color_write_mask, a.dynamic_color_write_mask);
  }
}

/// Packs integers into the words that follow the generator's floats.
class Packer {
 public:
  state::Integer place(From from, std::uint32_t bits, std::uint32_t value) {
    std::uint32_t& next = next_bit_[static_cast<std::size_t>(from)];
    const std::uint32_t start = next % 32 + bits > 32 ? (next / 32 + 1) * 32 : next;
    const std::uint32_t offset = 96 + start / 32 * 4;
    if (from == From::PushConstant && offset >= kPushConstantBytes)
      return place(From::UniformBuffer, bits, value);
    if (from == From::UniformBuffer && offset >= sizeof(Draw::uniforms))
      return place(From::SpecializationConstant, bits, value);
    next = start + bits;
    return {.from = from,
            .value = value,
            .constant_id = 100 + start / 32,
            .binding = 1,
            .offset = offset,
            .first_bit = start % 32,
            .bit_count = bits % 32};
  }

 private:
  std::array<std::uint32_t, 4> next_bit_{};
};

}  // namespace

void move_to_run_time(state::ColorOutput& state, Random& random) {
  Packer packer;
  const bool moves_all = random.one_in(2);
  for_each_integer(state, [&](const std::string& /*key*/, std::uint32_t bits, std::uint32_t value,
                              auto& dynamic) {
    if (!moves_all && bits != 32 && random.one_in(2)) return;
    dynamic =
        packer.place(static_cast<From>(1 + random.below(3)), random.one_in(4) ? 32 : bits, value);
  });
  if (random.one_in(8)) state.advanced_blend_ops = {VK_BLEND_OP_SCREEN_EXT};
  for (std::uint32_t slot = 0; slot < kSlots; ++slot) {
    if (!state.attachments[slot]) continue;
    state::Attachment& a = *state.attachments[slot];
    if (!a.destination) a.destination = {.set = 3, .binding = slot};
    if (a.color_blend_op < kFirstAdvancedEquation) continue;
    // Each that is listed goes into every attachment whose ops come at run time.
    if (slot < 2) {
      state.advanced_blend_ops.push_back(a.color_blend_op);
    } else {
      a.dynamic_color_blend_op = a.dynamic_alpha_blend_op = std::nullopt;
    }
  }
}

void hide_integers(state::ColorOutput& state) {
  for_each_integer(
      state, [](const std::string& /*key*/, std::uint32_t /*bits*/, auto& plain, auto& dynamic) {
        if (!dynamic) return;
        plain = plain == 0;
        if (dynamic->from != From::SpecializationConstant || dynamic->constant_id % 2 == 0)
          dynamic->value = 0;
      });
}

StateWords words_for(const Reflection& reflection, state::ColorOutput state) {
  std::map<std::string, std::uint32_t> values;
  for_each_integer(state, [&](const std::string& key, std::uint32_t /*bits*/, std::uint32_t value,
                              auto& /*dynamic*/) { values[key] = value; });
  StateWords words;
  for (const reflection::Duty& duty : reflection.duties) {
    if (duty.topic != reflection::Duty::Topic::Integer) continue;
    const auto place = duty.constant_id
                           ? std::pair(From::SpecializationConstant, *duty.constant_id)
                           : std::pair(duty.binding ? From::UniformBuffer : From::PushConstant,
                                       duty.offset.value());
    std::uint32_t& word = words.try_emplace(place, 0x5BD1E995).first->second;
    word &= ~(UINT32_MAX >> (32 - duty.count.value()) << duty.first.value());
    word |= values.at(duty.name) << duty.first.value();
  }
  return words;
}

state::ColorOutput as_fixed(state::ColorOutput state) {
  for_each_integer(state, [](const std::string& /*key*/, std::uint32_t /*bits*/,
                             std::uint32_t /*value*/, auto& dynamic) { dynamic.reset(); });
  state.blend_constants.from = From::Literal;
  if (state.alpha_test) state.alpha_test->reference.from = From::Literal;
  return state;
}

}  // namespace sinter::test::blend
