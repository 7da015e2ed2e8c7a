#include "tests/blend/trial.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <sstream>

namespace sinter::test::blend {
namespace {

constexpr const char* kPrelude = R"(
#extension GL_EXT_demote_to_helper_invocation : enable
#extension GL_EXT_shader_explicit_arithmetic_types : enable
struct Fragment { uvec4 first[8]; uvec4 second[8]; uint coins; int sample_mask; };
layout(binding = 0) readonly buffer Data { uvec4 shape; Fragment fragments[]; };
layout(location = 0) flat in int triangle;
uint here() {
  return ((triangle * shape.y + uint(gl_FragCoord.y)) * shape.x + uint(gl_FragCoord.x)) * shape.z
         + SAMPLE;
}
uvec4 words(int i) { return fragments[here()].first[i]; }
vec4 first(int i) { return uintBitsToFloat(words(i)); }
vec4 second(int i) { return uintBitsToFloat(fragments[here()].second[i]); }
bool coin(int i) { return (fragments[here()].coins >> i & 1) != 0; }
int sample_mask() { return fragments[here()].sample_mask; }
)";

/// By VkComponentSwizzle.
constexpr std::string_view kSwizzleLetters = "=01RGBA";

// Each cuts through the 16x8 pixels with one edge, which passes between all sample positions.
constexpr float kOff = 1.0F / 16;
constexpr std::array<Triangle, 3> kTriangles = {{{{{-1, -1}, {21 + kOff, -1}, {-1, 21 + kOff}}},
                                                 {{{17, 9}, {-6 + kOff, 9}, {17, -14 + kOff}}},
                                                 {{{17, -1}, {-4 + kOff, -1}, {17, 20 - kOff}}}}};

/// Vulkan's standard positions, in sixteenths of a pixel.
std::array<double, 2> sample_position(std::uint32_t samples, std::uint32_t sample) {
  constexpr std::array<std::array<double, 2>, 4> kFour = {{{6, 2}, {14, 6}, {2, 10}, {10, 14}}};
  return samples == 1 ? std::array<double, 2>{8, 8} : kFour.at(sample);
}

bool contains(const Triangle& triangle, double x, double y) {
  int left = 0;
  for (int i = 0; i < 3; ++i) {
    const auto [ax, ay] = triangle[i];
    const auto [bx, by] = triangle[(i + 1) % 3];
    left += (bx - ax) * (y - ay) > (by - ay) * (x - ax) ? 1 : 0;
  }
  return left == 0 || left == 3;
}

std::string plain_shader(const state::ColorOutput& state) {
  std::ostringstream outputs;
  std::ostringstream stores;
  const Formats formats = formats_of(state);
  for (std::uint32_t i = 0; i < (state.broadcast_color ? 1 : kSlots); ++i) {
    if (formats[i] == nullptr) continue;
    const char* type = !formats[i]->is_integer() ? "vec4"
                       : formats[i]->is_signed() ? "ivec4"
                                                 : "uvec4";
    outputs << "layout(location = " << i << ") out " << type << " a" << i << ";\n";
    stores << "a" << i << " = " << type << (formats[i]->is_integer() ? "(words(" : "(first(") << i
           << "));\n";
    if (formats[i]->is_integer() || !uses_second_source(*state.attachments[i])) continue;
    outputs << "layout(location = " << i << ", index = 1) out vec4 b" << i << ";\n";
    stores << "b" << i << " = second(" << i << ");\n";
  }
  return outputs.str() + "void main() {\n" + stores.str() + "}\n";
}

Texel random_codes(Random& random, const Format& format) {
  Texel texel{};
  for (int c = 0; c < 4; ++c) {
    const std::uint32_t mask = format.mask(c);
    const std::array edges = {0U, 1U, mask, mask / 2, mask / 2 + 1};
    texel[c] = (random.one_in(6) ? random.pick(edges) : random.bits()) & mask;
  }
  return texel;
}

Colour any_colour(Random& random, const Format& format) {
  const double reach = format.is_float() ? 2 : 1.25;
  const double low = format.is_signed() ? -reach : -0.25;
  Colour colour;
  for (double& value : colour) {
    value = random.one_in(6) ? random.pick(std::array{0.0, 1.0, -1.0, 0.5})
                             : random.between(low, reach);
    if (format.is_float() && random.one_in(8)) value *= std::exp2(random.between(-14, 10));
  }
  return colour;
}

/// Mostly within [0, 1], and often on a boundary between the cases of an advanced equation.
Colour well_formed_colour(Random& random, bool is_premultiplied) {
  Colour colour;
  for (double& value : colour) {
    value =
        random.one_in(4) ? random.pick(std::array{0.0, 1.0, 1.0, 0.5, 0.25}) : random.between(0, 1);
  }
  if (random.one_in(8)) colour[1] = colour[2] = colour[0];
  if (random.one_in(16)) colour[random.below(4)] = random.between(-0.25, 1.25);
  for (int c = 0; c < 3 && is_premultiplied; ++c) colour[c] *= colour[kAlpha];
  return colour;
}

/// A logic op magnifies a tie in rounding without limit, so its sources keep clear of ties.
Colour logic_source(Random& random, const Format& format) {
  Colour colour = format.decode(random_codes(random, format));
  for (int c = 0; c < 4; ++c) {
    if (!format.has(c) || format.bits[c] == 32 || random.one_in(8)) {
      colour[c] = random.pick(std::array{-1.5, -1.0, 0.0, 1.0, 1.5});
    } else {
      colour[c] += random.between(-0.45, 0.45) / format.unrounded(c, 1);
    }
  }
  return colour;
}

Colour random_source(Random& random, const state::ColorOutput& state, const Format& format,
                     Operation operation) {
  if (format.is_integer()) return format.decode(random_codes(random, format));
  if (operation == Operation::Logic) return logic_source(random, format);
  if (operation == Operation::Advanced) return well_formed_colour(random, state.src_premultiplied);
  return any_colour(random, format);
}

Texel random_destination(Random& random, const state::ColorOutput& state, const Format& format,
                         Operation operation) {
  if (operation == Operation::Advanced) {
    return format.encode(well_formed_colour(random, state.dst_premultiplied));
  }
  return format.is_float() ? format.encode(any_colour(random, format))
                           : random_codes(random, format);
}

}  // namespace

const Fragment& Trial::fragment(std::size_t triangle, std::uint32_t sample) const {
  return fragments[(triangle * shape.size() + sample) * fragments_per_pixel / shape.samples];
}

bool Trial::covers(std::size_t triangle, std::uint32_t sample) const {
  const Fragment& data = fragment(triangle, sample);
  if (shader.discards && (data.coins & 1) != 0) return false;
  if (shader.masks_samples && (data.sample_mask >> sample % shape.samples & 1) == 0) return false;
  const std::uint32_t column = sample / shape.samples % shape.width;
  const std::uint32_t row = sample / shape.samples / shape.width;
  const auto [x, y] = sample_position(shape.samples, sample % shape.samples);
  return contains(triangles[triangle], column + x / 16, row + y / 16);
}

std::uint32_t Trial::blended_on_device() const {
  std::uint32_t slots = left_to_device;
  for (std::uint32_t slot = 0; slot < kSlots; ++slot) {
    if (state.attachments[slot] && state.attachments[slot]->blend_on_device) slots |= 1U << slot;
  }
  return slots;
}

std::string Trial::glsl() const {
  return std::string("#version 460\n#define SAMPLE ") +
         (fragments_per_pixel > 1 ? "gl_SampleID" : "0") + kPrelude +
         (shader.glsl.empty() ? plain_shader(state) : shader.glsl);
}

std::string Trial::describe(std::uint32_t slot) const {
  const state::Attachment& a = state.attachments[slot].value();
  const Format& format = format_of(a.format);
  std::ostringstream out;
  out << format.name << (a.padding_alpha ? " padded" : "");
  if (a.view_format != 0) out << " through " << format_of(a.view_format).name;
  out << ", " << shape.samples << "x, mask " << a.color_write_mask;
  if (a.swizzle != state::Swizzle{}) {
    out << ", swizzle ";
    for (const std::uint32_t each : a.swizzle) out << kSwizzleLetters[each];
  }
  constexpr std::array kReads = {"input attachment", "storage image", "sampled copy"};
  if (a.destination) out << ", " << kReads[static_cast<int>(a.destination->read)];
  switch (operation_of(state, slot, format)) {
    case Operation::Replace: out << ", replace"; break;
    case Operation::Logic: out << ", logic op " << state.logic_op; break;
    case Operation::Basic:
      out << ", colour op " << a.color_blend_op << " factors " << a.src_color_blend_factor << " "
          << a.dst_color_blend_factor << ", alpha op " << a.alpha_blend_op << " factors "
          << a.src_alpha_blend_factor << " " << a.dst_alpha_blend_factor
          << (state.clamp_blend_factors ? ", clamped" : "");
      break;
    case Operation::Advanced:
      out << ", equation " << a.color_blend_op << ", overlap " << state.blend_overlap
          << ", premultiplied " << state.src_premultiplied << " " << state.dst_premultiplied;
  }
  return out.str();
}

Trial make_trial(const state::ColorOutput& state, std::uint32_t seed, bool per_sample) {
  Trial trial{.state = state,
              .shape = {.samples = state.rasterization_samples},
              .triangles = {kTriangles.begin(), kTriangles.end()},
              .fragments_per_pixel = per_sample ? state.rasterization_samples : 1};
  if (std::ranges::any_of(state.attachments, [](const auto& each) {
        return each && each->destination &&
               each->destination->read == state::Destination::Read::SampledCopy;
      })) {
    trial.triangles.resize(1);
  }
  Random random(seed);
  trial.fragments.resize(trial.triangles.size() * trial.shape.width * trial.shape.height *
                         trial.fragments_per_pixel);
  for (Fragment& fragment : trial.fragments) {
    fragment.coins = random.bits();
    fragment.sample_mask = random.bits();
  }
  const Formats formats = formats_of(state);
  for (std::uint32_t slot = 0; slot < kSlots; ++slot) {
    if (formats[slot] == nullptr) continue;
    const Format& format = *formats[slot];
    const Operation operation = operation_of(state, slot, format);
    for (Fragment& fragment : trial.fragments) {
      fragment.first[slot] = to_words(format, random_source(random, state, format, operation));
      fragment.second[slot] = to_words(format, random_source(random, state, format, operation));
    }
    trial.destination[slot].resize(trial.shape.size());
    for (Texel& texel : trial.destination[slot]) {
      texel = random_destination(random, state, format, operation);
    }
  }
  return trial;
}

state::Swizzle swizzle_of(std::string_view letters) {
  state::Swizzle swizzle;
  for (int c = 0; c < 4; ++c)
    swizzle[c] = static_cast<std::uint32_t>(kSwizzleLetters.find(letters[c]));
  return swizzle;
}

Triangle covering(const Shape& shape) {
  return {{{0, 0},
           {2 * static_cast<float>(shape.width), 0},
           {0, 2 * static_cast<float>(shape.height)}}};
}

bool uses_second_source(const state::Attachment& attachment) {
  return std::max({attachment.src_color_blend_factor, attachment.dst_color_blend_factor,
                   attachment.src_alpha_blend_factor, attachment.dst_alpha_blend_factor}) >=
         VK_BLEND_FACTOR_SRC1_COLOR;
}

Texel to_words(const Format& format, const Colour& colour) {
  Texel words;
  for (int c = 0; c < 4; ++c) {
    words[c] = format.is_integer() ? static_cast<std::uint32_t>(std::llrint(colour[c]))
                                   : std::bit_cast<std::uint32_t>(static_cast<float>(colour[c]));
  }
  return words;
}

Colour from_words(const Format& format, const Texel& words) {
  Colour colour;
  for (int c = 0; c < 4; ++c) {
    colour[c] = words[c];
    if (format.numeric == Numeric::Sint) colour[c] = static_cast<std::int32_t>(words[c]);
    if (!format.is_integer()) colour[c] = std::bit_cast<float>(words[c]);
  }
  return colour;
}

}  // namespace sinter::test::blend
