// No one distribution suits every shader: positive factors keep pow and sqrt finite, whole numbers
// reach the branches on modes, repeated texels reach those on equality. So runs take turns.
#include "verify/data.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "verify/uniforms.hpp"

namespace sinter::device {
namespace {

enum class Scale { Unit, NearOne, Switches, Modes, Signed, Small, Wide, Mixed, Count };
static_assert(static_cast<std::uint32_t>(Scale::Count) == kRunsPerRound);
enum class Texture { Noise, Palette, Smooth, Bright, Signed, Count };

constexpr std::uint32_t kLargestInteger = 7;

/// How far a nudge moves a float, relative to it: about 32 roundings of a 32-bit float.
constexpr double kNudge = 0x1p-18;
constexpr double kHalfNudge = 0x1p-9;

/// What outputs start as: values that a shader is unlikely to write.
constexpr double kUnwrittenFloat = -0.6180339;
constexpr double kUnwrittenInteger = 0x5157e4ed;
constexpr double kUnwrittenDepth = 0.9876543;

/// A depth image may hold only 0 to 1.
bool holds_depth(const Contents& contents) {
  return contents.role == Role::Texels && contents.fields.size() == 1 && contents.names[0].empty();
}

class Filler {
 public:
  Filler(const Plan& plan, const Draw& draw, std::size_t resource)
      : random_(Random(draw.seed, draw.run).next(), resource),
        nudges_(random_.next(), draw.nudge),
        nudging_(draw.nudge != 0),
        seasoning_{draw.flavour, draw.run / kRunsPerRound, draw.divisor},
        has_short_array_(plan.largest_index < kLargestInteger),
        seed_(std::uint64_t{draw.seed} << 32 | resource),
        round_(draw.run / kRunsPerRound),
        plain_(round_ == 0),
        scale_(static_cast<Scale>(draw.run % kRunsPerRound)),
        texture_(static_cast<Texture>(draw.run % static_cast<std::uint32_t>(Texture::Count))),
        largest_integer_(
            std::min(plan.largest_index, std::array{1U, 3U, kLargestInteger}[draw.run % 3])) {}

  void fill(const Contents& contents, std::span<std::byte> bytes) {
    contents_ = &contents;
    if (!contents.fields.empty()) choose_palette(contents.fields.front());
    for (element_ = 0; element_ < contents.count; ++element_) {
      const auto element = bytes.subspan(element_ * contents.stride, contents.stride);
      if (random_.one_in(2)) colour_ = random_.below(count_of(palette_));
      for (const Field& field : contents.fields) store(element, field, value(field));
    }
  }

 private:
  double inexact(const Field& field, double low, double high) {
    const double value = random_.between(low, high);
    if (!nudging_ || field.encoding != Encoding::Float) return value;
    const double reach = field.bits < 32 ? kHalfNudge : kNudge;
    return value * (1 + nudges_.between(-reach, reach));
  }

  /// Black, white and two colours. They are nudged once, so that equal texels stay equal.
  void choose_palette(const Field& field) {
    palette_[1].fill(1);
    for (auto& colour : std::span(palette_).subspan(2)) {
      for (double& channel : colour) channel = inexact(field, 0, 1);
    }
  }

  double value(const Field& field) {
    if (contents_->role == Role::Depth) return kUnwrittenDepth;
    // Drivers tend to record zero for an output that was never written, and that is no evidence.
    if (contents_->role == Role::Captured) return 0;
    if (contents_->role == Role::Colour) {
      return field.is_integer() ? kUnwrittenInteger : kUnwrittenFloat;
    }
    if (!holds_depth(*contents_) && !(has_short_array_ && field.is_integer())) {
      if (const auto special = season(seasoning_, field, random_)) return *special;
    }
    if (field.meaning == Meaning::Size) return size(field);
    if (field.meaning == Meaning::Bits) return any_code(field);
    if (field.is_integer()) return integer(field);
    switch (field.meaning) {
      case Meaning::Bulk: return bulk(field);
      case Meaning::Matrix: return matrix(field);
      case Meaning::Position: return position(field);
      case Meaning::Corner: return corner(field);
      case Meaning::PointSize: return 4 + random_.below(4);
      case Meaning::Coordinate: return coordinate(field);
      default: return contents_->role == Role::Vertices ? varying(field) : parameter(field, scale_);
    }
  }

  double any_code(const Field& field) {
    if (field.is_integer()) return static_cast<double>(random_.next() >> (64 - field.bits));
    // A little past the range, as storing rounds towards zero and would miss its ends.
    return random_.between(field.encoding == Encoding::Snorm ? -1.1 : 0, 1.1);
  }

  double integer(const Field& field) {
    if (field.meaning == Meaning::Count) return 1 + random_.below(4 * largest_integer_);
    if (field.meaning == Meaning::Clock) return random_.below(plain_ ? 8 : 400);
    if (field.meaning == Meaning::Bulk && texture_ == Texture::Bright) return random_.below(256);
    const bool negative = texture_ == Texture::Signed && field.meaning == Meaning::Bulk &&
                          field.encoding == Encoding::Int && random_.one_in(2);
    const double magnitude = random_.below(largest_integer_ + 1);
    return negative ? -magnitude : magnitude;
  }

  double parameter(const Field& field, Scale scale) {
    switch (scale) {
      case Scale::Unit: return inexact(field, 0.05, 1);
      case Scale::NearOne: return inexact(field, 0.5, 1.5);
      case Scale::Switches: return random_.one_in(3) ? inexact(field, 0, 1) : random_.below(2);
      case Scale::Modes: return mode(field);
      case Scale::Signed: return inexact(field, -1, 1);
      case Scale::Small: return inexact(field, 0.01, 0.3);
      case Scale::Wide:
        return std::ldexp(inexact(field, 0.5, 1), static_cast<int>(random_.below(7)));
      default:
        return parameter(
            field, static_cast<Scale>(random_.below(static_cast<std::uint32_t>(Scale::Mixed))));
    }
  }

  /// Over eight rounds a parameter is each of 1 to 6 once, in an order of its own.
  double mode(const Field& field) {
    Random order(seed_, field.first_bit);
    const std::uint32_t first = order.below(8);
    const std::uint32_t turn = (first + round_ * (2 * order.below(4) + 1)) % 8;
    return turn < 6 ? turn + 1 : inexact(field, 0, 4);
  }

  double varying(const Field& field) {
    if (scale_ == Scale::Signed || scale_ == Scale::Mixed) return inexact(field, -1, 1);
    if (scale_ == Scale::Wide) return parameter(field, scale_);
    return inexact(field, 0, scale_ == Scale::Modes ? 3 : 1);
  }

  double coordinate(const Field& field) {
    if (contents_->role != Role::Vertices || field.row > 1 || texture_ == Texture::Signed) {
      return varying(field);
    }
    return inexact(field, grid(field.row) - 0.04, grid(field.row) + 0.04);
  }

  double bulk(const Field& field) {
    const bool depth = contents_->role == Role::Texels && contents_->fields.size() == 1;
    switch (texture_) {
      case Texture::Palette:
        if (contents_->role == Role::Buffer) return parameter(field, Scale::Switches);
        return palette_[colour_][field.row % 4];
      case Texture::Smooth: return palette_[2][field.row % 4] * inexact(field, 0.9, 1);
      case Texture::Bright: return inexact(field, 0, depth ? 1 : 3);
      case Texture::Signed: return inexact(field, depth ? 0 : -1, 1);
      default: return inexact(field, 0, 1);
    }
  }

  double size(const Field& field) {
    if (field.row == 0)
      size_factor_ = plain_ ? 1 : std::ldexp(0.5, static_cast<int>(random_.below(7)));
    const double side = size_factor_ * (field.row % 2 == 0 ? kScreen.width : kScreen.height);
    if (field.is_integer()) return field.row < 2 ? std::min(side, 32.0) : 4;
    return field.row < 2 ? side : 1 / side;
  }

  /// Near the identity, so that a chain of transforms leaves positions on the screen.
  double matrix(const Field& field) {
    const double spread = field.row == 3 ? 0.03 : 0.12;
    const double centre = field.row == field.column ? 1 : 0;
    return inexact(field, centre - spread, centre + spread);
  }

  /// The vertex's place on the screen, from 0 to 1. The two triangles of a cell face opposite ways.
  double grid(std::uint32_t axis) const {
    constexpr std::array<std::array<std::uint32_t, 2>, 6> kCorners = {
        {{0, 0}, {1, 0}, {0, 1}, {1, 1}, {1, 0}, {0, 1}}};
    const auto cell = static_cast<std::uint32_t>(element_ / kCorners.size());
    const double offset = kCorners[element_ % kCorners.size()][axis];
    return axis == 0 ? (cell % kCells.width + offset) / kCells.width
                     : ((cell / kCells.width) % kCells.height + offset) / kCells.height;
  }

  double position(const Field& field) {
    if (field.row >= 3) return plain_ ? 1 : inexact(field, 0.8, 1.2);
    if (field.row == 2) return inexact(field, 0.1, 0.9);
    const double centre = 1.6 * grid(field.row) - 0.8;
    return inexact(field, centre - 0.1, centre + 0.1);
  }

  /// Exact, so that every run covers the whole screen.
  double corner(const Field& field) {
    if (field.row == 0) w_ = plain_ ? 1 : 1 + random_.below(2);
    if (field.row == 3) return w_;
    return w_ * (field.row == 2 ? inexact(field, 0.05, 0.95) : 2 * grid(field.row) - 1);
  }

  Random random_;
  Random nudges_;
  bool nudging_;
  Seasoning seasoning_;
  /// Of descriptors, within which integers must stay.
  bool has_short_array_;
  std::uint64_t seed_;
  std::uint32_t round_;
  /// The first runs keep sizes true and geometry simple.
  bool plain_;
  Scale scale_;
  Texture texture_;
  std::uint32_t largest_integer_;
  std::array<std::array<double, 4>, 4> palette_{};

  const Contents* contents_ = nullptr;
  std::size_t element_ = 0;
  std::uint32_t colour_ = 0;
  double size_factor_ = 1;
  double w_ = 1;
};

void apply_edit(const Edit& edit, const Plan& plan, Random random, Inputs& inputs) {
  for (const auto& [resource, field] : *edit.spots) {
    const Contents& contents = resource ? plan.contents[*resource] : plan.push_constants.back();
    const std::span bytes(resource ? inputs.resources[*resource] : inputs.push_constants);
    const double value = holds_depth(contents) ? std::clamp(edit.value, 0.0, 1.0) : edit.value;
    for (std::size_t i = 0; i < contents.count; ++i) {
      if (random.one_in(edit.rarity)) store(bytes.subspan(i * contents.stride), *field, value);
    }
  }
}

}  // namespace

bool may_steer(const Field& field) {
  using enum Meaning;
  return std::ranges::count(std::array{Parameter, Bulk, Matrix, Size, Count, Clock, Coordinate},
                            field.meaning) != 0;
}

bool has_integers(const Plan& plan) {
  const auto has_some = [](const Contents& contents) {
    return std::ranges::any_of(contents.fields, &Field::is_integer);
  };
  return std::ranges::any_of(plan.contents, has_some) ||
         std::ranges::any_of(plan.push_constants, has_some);
}

Inputs make_inputs(const Plan& plan, const Draw& draw) {
  Inputs inputs{.push_constants = Bytes(plan.layout.push_constant_bytes),
                .linear = Random(draw.seed, draw.run).one_in(2)};
  for (const Contents& contents : plan.contents) {
    Filler filler(plan, draw, inputs.resources.size());
    filler.fill(contents, inputs.resources.emplace_back(contents.bytes()));
  }
  for (const Contents& view : plan.push_constants) {
    Filler(plan, draw, plan.contents.size()).fill(view, inputs.push_constants);
  }
  for (std::size_t i = 0; i < draw.edits.size(); ++i) {
    apply_edit(draw.edits[i], plan, Random(draw.run, i), inputs);
  }
  for (const auto& [from, to] : plan.copies) inputs.resources[to] = inputs.resources[from];
  for (std::size_t index = 0; index < plan.pins.size(); ++index) {
    if (!holds_in(plan, index, draw)) continue;
    const Pin& pin = plan.pins[index];
    Bytes& buffer = pin.resource ? inputs.resources[*pin.resource] : inputs.push_constants;
    for (std::size_t i = 0; i < pin.bytes.size() && pin.offset + i < buffer.size(); ++i) {
      buffer[pin.offset + i] = pin.bytes[i];
    }
  }
  return inputs;
}

}  // namespace sinter::device
