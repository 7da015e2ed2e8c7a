// Random interfaces between two stages, as GLSL.
#pragma once

#include <cstdint>
#include <initializer_list>
#include <random>
#include <string>
#include <vector>

namespace sinter::test::pipelines {

/// The standard's distributions differ between libraries, but its engines do not.
class Dice {
 public:
  explicit Dice(std::uint32_t seed) : engine_(seed) {}

  int below(std::size_t limit) { return static_cast<int>(engine_() % limit); }
  bool one_in(std::size_t count) { return below(count) == 0; }
  template <class T>
  const T& pick(const std::vector<T>& items) {
    return items[below(items.size())];
  }
  std::string pick(std::initializer_list<const char*> items) {
    return items.begin()[below(items.size())];
  }

 private:
  std::mt19937 engine_;
};

/// Braces fix the order in which the parts are drawn, as the operands of + do not.
struct Text {
  Text(std::initializer_list<std::string> parts) {
    for (const std::string& part : parts) text += part;
  }
  operator std::string() const { return text; }

  std::string text;
};

enum class Kind { Float, Int, Uint, Double, Half, Short };
inline bool is_integer(Kind kind) {
  return kind == Kind::Int || kind == Kind::Uint || kind == Kind::Short;
}
std::string type_name(Kind kind, int lanes);

/// Scalars or vectors of one type: a member, an array's elements or a matrix's columns.
struct Field {
  /// What follows the variable's name and vertex.
  std::string path;
  Kind kind = Kind::Float;
  int lanes = 1;
  /// 0 if it takes no index.
  int count = 0;
};

struct Variable {
  std::string name;
  std::vector<Field> fields;
  bool is_patch = false;
  bool is_per_primitive = false;
  bool is_flat = false;
  /// If not, the consumer leaves it alone, and the producer may leave it unwritten.
  bool is_read = true;
  /// The bytes that transform feedback would take of it; 0 if it cannot be captured.
  int capture_size = 0;
  /// Of a block: where in `type` the one member that would be captured starts.
  std::size_t captured_member = 0;

  std::string definition;
  std::string layout;
  std::string qualifiers;
  /// A type, or a block's name and members.
  std::string type;
  std::string dimensions;
  /// More for the producer's layout and qualifiers.
  std::string output_layout;
  std::string output_qualifiers;
  std::string output_member_layout;

  void capture(int buffer, int offset);
  /// `vertices` is the dimension for arrayed data, or empty.
  std::string declaration(bool is_output, const std::string& vertices) const;
};

using Variables = std::vector<Variable>;

struct InterfaceRules {
  /// Makes the names unique.
  std::string prefix;
  bool is_interpolated = false;
  bool has_patches = false;
  bool has_primitives = false;
  bool has_16_bits = false;
  /// An open end of the pipeline: only 32-bit scalars and vectors, all of them used.
  bool is_outer = false;
};

std::vector<Variable> make_interface(Dice& dice, const InterfaceRules& rules);

}  // namespace sinter::test::pipelines
