// Resources seen as lists of numbers, so that one generator and one comparison serve them all.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

namespace sinter::device {

enum class Encoding : std::uint8_t { Uint, Int, Float, Unorm, Snorm };

/// What a number probably means, which decides the values that it is given.
enum class Meaning : std::uint8_t {
  /// An input that steers the shader: a factor, a switch, an index.
  Parameter,
  /// One of many alike: a texel, or part of a run-time array.
  Bulk,
  Matrix,
  /// Width and height, then their reciprocals.
  Size,
  Count,
  /// Time, or the number of a frame.
  Clock,
  Position,
  Coordinate,
  /// Part of the position that a generated vertex stage gives the rasteriser.
  Corner,
  PointSize,
  /// Any code that an integer or normalised field can hold.
  Bits,
};

/// Around BEFORE's value x: relative * |x| + absolute.
struct Tolerance {
  float relative = 0;
  float absolute = 0;
};

/// One number in an element of a resource.
struct Field {
  std::uint64_t first_bit = 0;
  std::uint8_t bits = 32;
  Encoding encoding = Encoding::Float;
  Meaning meaning = Meaning::Parameter;
  /// Its place in its vector or matrix.
  std::uint8_t row = 0;
  std::uint8_t column = 0;
  /// An index into `Contents::names`.
  std::uint32_t name = 0;
  /// Instead of the one that its type and the precision give.
  std::optional<Tolerance> tolerance = {};

  bool is_integer() const { return encoding == Encoding::Uint || encoding == Encoding::Int; }
};

enum class Role {
  Buffer,
  /// An image or a texel buffer that a descriptor refers to.
  Texels,
  /// One element for each vertex, given to the first stage.
  Vertices,
  /// One element for each vertex, as the vertex stage left it.
  Captured,
  Colour,
  Depth,
};

/// `count` elements that are `stride` bytes apart, each made of the same fields.
struct Contents {
  Role role = Role::Buffer;
  /// Such as "set 0 binding 1". It never holds text from the shader.
  std::string label;
  std::vector<Field> fields;
  std::vector<std::string> names;
  std::size_t stride = 0;
  std::size_t count = 1;

  std::size_t bytes() const { return stride * count; }
  /// The index that a field gives to have this name.
  std::uint32_t add_name(std::string name);
};

std::uint64_t load_bits(std::span<const std::byte> element, const Field& field);
double load(std::span<const std::byte> element, const Field& field);
/// Rounds towards zero, and clamps to the range of a normalised or small float field.
void store(std::span<std::byte> element, const Field& field, double value);
/// The shortest text that tells the value from every other.
std::string to_text(std::span<const std::byte> element, const Field& field);

}  // namespace sinter::device
