#include "tests/blend/picture.hpp"

#include <png.h>

#include <algorithm>
#include <cmath>

namespace sinter::test::blend {
namespace {

constexpr std::uint32_t kTile = 132;
constexpr std::uint32_t kGap = 6;

struct Mode {
  std::uint32_t source_factor;
  std::uint32_t destination_factor;
  std::uint32_t equation;
  double opacity;
  /// The brightness of the background.
  double light;
  bool is_xor = false;
};

// Over, add, multiply, subtract, screen and XOR, all on premultiplied colours.
constexpr std::array<Mode, 6> kModes = {{
    {VK_BLEND_FACTOR_ONE, VK_BLEND_FACTOR_ONE_MINUS_SRC_ALPHA, VK_BLEND_OP_ADD, 0.7, 0.9},
    {VK_BLEND_FACTOR_ONE, VK_BLEND_FACTOR_ONE, VK_BLEND_OP_ADD, 0.85, 0.12},
    {VK_BLEND_FACTOR_DST_COLOR, VK_BLEND_FACTOR_ONE_MINUS_SRC_ALPHA, VK_BLEND_OP_ADD, 0.8, 0.9},
    {VK_BLEND_FACTOR_ONE, VK_BLEND_FACTOR_ONE, VK_BLEND_OP_REVERSE_SUBTRACT, 0.7, 0.9},
    {VK_BLEND_FACTOR_ONE, VK_BLEND_FACTOR_ONE_MINUS_SRC_COLOR, VK_BLEND_OP_ADD, 0.85, 0.12},
    {0, 0, 0, 1, 0.12, true},
}};

struct Disc {
  double x;
  double y;
  Colour colour;
};

constexpr std::array<Disc, 3> kDiscs = {{{0.5, 0.36, {1, 0.25, 0.2, 1}},
                                         {0.35, 0.62, {0.15, 0.85, 0.35, 1}},
                                         {0.65, 0.62, {0.15, 0.4, 1, 1}}}};

Trial paint(const Mode& mode) {
  const Format& format = format_named("R8G8B8A8_UNORM");
  Trial trial{.state = {.logic_op_enable = mode.is_xor, .logic_op = VK_LOGIC_OP_XOR},
              .shape = {kTile, kTile}};
  trial.state.attachments[0] = {.format = format.id,
                                .blend_enable = !mode.is_xor,
                                .src_color_blend_factor = mode.source_factor,
                                .dst_color_blend_factor = mode.destination_factor,
                                .color_blend_op = mode.equation,
                                .destination = state::Destination{.set = 1}};
  const auto for_each_pixel = [](auto visit) {
    for (std::uint32_t y = 0; y < kTile; ++y) {
      for (std::uint32_t x = 0; x < kTile; ++x) visit((x + 0.5) / kTile, (y + 0.5) / kTile);
    }
  };
  for_each_pixel([&](double x, double y) {
    const double grey =
        mode.light + (static_cast<int>(x * 12) + static_cast<int>(y * 12)) % 2 * 0.06;
    trial.destination[0].push_back(format.encode({grey, grey, grey + 0.03, 1}));
  });
  for (const Disc& disc : kDiscs) {
    trial.triangles.push_back(covering(trial.shape));
    for_each_pixel([&](double x, double y) {
      const double inside = (0.28 - std::hypot(x - disc.x, y - disc.y)) * kTile;
      Colour colour = disc.colour;
      for (double& value : colour) value *= mode.opacity * std::clamp(inside, 0.0, 1.0);
      // Exact codes leave the logic op no tie to break.
      trial.fragments.emplace_back().first[0] =
          to_words(format, format.decode(format.encode(colour)));
    });
  }
  return trial;
}

}  // namespace

int write_picture(Application& application, const std::string& path) {
  png_image image{.version = PNG_IMAGE_VERSION,
                  .width = kModes.size() * (kTile + kGap) - kGap,
                  .height = 2 * kTile + kGap,
                  .format = PNG_FORMAT_RGBA};
  std::vector<std::uint8_t> pixels(std::size_t{4} * image.width * image.height);
  int difference = 0;
  for (std::size_t column = 0; column < kModes.size(); ++column) {
    const Trial trial = paint(kModes[column]);
    const std::array tiles = {application.draw_fixed_function(trial).frames.back()[0],
                              application.draw_lowered(trial).frames.back()[0]};
    for (std::size_t i = 0; i < trial.shape.size(); ++i) {
      for (int c = 0; c < 3; ++c) {
        difference =
            std::max(difference, std::abs(static_cast<int>(tiles[0][i][c] - tiles[1][i][c])));
      }
      for (std::size_t row = 0; row < 2; ++row) {
        const std::size_t x = column * (kTile + kGap) + i % kTile;
        const std::size_t y = row * (kTile + kGap) + i / kTile;
        std::uint8_t* pixel = &pixels[4 * (y * image.width + x)];
        for (int c = 0; c < 3; ++c) pixel[c] = static_cast<std::uint8_t>(tiles[row][i][c]);
        pixel[kAlpha] = 255;
      }
    }
  }
  if (png_image_write_to_file(&image, path.c_str(), 0, pixels.data(), 0, nullptr) == 0) {
    throw std::runtime_error("cannot write " + path + ": " + image.message);
  }
  return difference;
}

}  // namespace sinter::test::blend
