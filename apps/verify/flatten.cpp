#include "verify/flatten.hpp"

#include <algorithm>
#include <cctype>

#include "device/vulkan.hpp"
#include "verify/text.hpp"

namespace sinter::device {
namespace {

using reflection::Member;
using reflection::Type;
using reflection::TypeIndex;
using reflection::TypeKind;

constexpr std::uint64_t kMaxBlockBytes = std::uint64_t{16} << 20;
constexpr std::size_t kMaxBlockParts = std::size_t{4} << 20;
constexpr std::size_t kMaxVariableParts = 4096;
constexpr std::uint32_t kMaxDepth = 255;
/// A run-time array fills about this much, within the bounds below.
constexpr std::uint32_t kArrayBytes = 32 << 10;
constexpr std::uint32_t kMinArrayLength = 16;
constexpr std::uint32_t kMaxArrayLength = 1024;

/// A wrong guess costs coverage, never correctness: both sides get the same values.
Meaning guess_meaning(std::string name, const Type& scalar, std::uint32_t lanes,
                      Meaning otherwise) {
  name.erase(0, name.rfind('.') + 1);
  for (char& c : name) c = static_cast<char>(std::tolower(static_cast<unsigned char>(c)));
  const auto has = [&](std::initializer_list<std::string_view> parts) {
    return std::ranges::any_of(parts, [&](auto part) { return name.find(part) != name.npos; });
  };
  const bool integer = scalar.kind != TypeKind::Float;
  if (lanes > 1 && has({"size", "dim", "resolution", "extent"})) return Meaning::Size;
  if (lanes == 1 && has({"time", "framecount", "seed"})) return Meaning::Clock;
  if (integer && has({"count", "num", "size", "width", "height"})) return Meaning::Count;
  if (!integer && lanes > 1 && has({"uv", "coord"})) return Meaning::Coordinate;
  return otherwise;
}

Field scalar_field(const Type& scalar, Meaning meaning, std::uint32_t row, std::uint32_t column) {
  if (scalar.kind == TypeKind::Pointer) return {.bits = 64, .encoding = Encoding::Uint};
  if (scalar.bits < 8 || scalar.bits > 64 || (scalar.kind == TypeKind::Float && scalar.bits < 16)) {
    throw Unsupported("cannot provide values of a type that the shader uses");
  }
  return {.bits = static_cast<std::uint8_t>(scalar.bits),
          .encoding = encoding_of(scalar),
          .meaning = meaning,
          .row = static_cast<std::uint8_t>(row),
          .column = static_cast<std::uint8_t>(column)};
}

/// A scalar, vector or matrix, seen as a matrix.
struct Grid {
  const Type& scalar;
  std::uint32_t rows;
  std::uint32_t columns;

  Meaning meaning(const std::string& name, Meaning otherwise) const {
    return columns > 1 ? Meaning::Matrix : guess_meaning(name, scalar, rows, otherwise);
  }
};

Grid grid_of(const Reflection& module, const Type& type) {
  if (type.kind == TypeKind::Vector) return {module.types[type.element], type.length, 1};
  if (type.kind != TypeKind::Matrix) return {type, 1, 1};
  const Type& column = module.types[type.element];
  return {module.types[column.element], column.length, type.length};
}

std::string member_path(const std::string& path, const Member& member) {
  return path.empty() || member.name.empty() ? path + member.name : path + "." + member.name;
}

class BlockWalker {
 public:
  BlockWalker(const Reflection& module, std::uint32_t elements)
      : module_(module), elements_(elements) {}

  struct Place {
    std::uint64_t offset = 0;
    const Member* member = nullptr;
    std::string path;
    Meaning meaning = Meaning::Parameter;
    std::uint32_t depth = 0;
  };

  void walk(TypeIndex index, Place place) {
    if (++parts_ > kMaxBlockParts || place.offset > kMaxBlockBytes || ++place.depth > kMaxDepth) {
      throw Unsupported("a buffer is too large to fill");
    }
    const Type& type = module_.types[index];
    if (type.kind == TypeKind::Struct) {
      for (const Member& member : type.members) {
        walk(member.type, {place.offset + member.offset, &member, member_path(place.path, member),
                           place.meaning, place.depth});
      }
    } else if (type.kind == TypeKind::Array) {
      if (type.length == 0) place.meaning = Meaning::Bulk;
      for (std::uint32_t i = length_of(type); i > 0; --i, place.offset += type.stride) {
        walk(type.element, place);
      }
      contents_.stride = std::max<std::size_t>(contents_.stride, place.offset);
    } else {
      add_numbers(grid_of(module_, type), place);
    }
  }

  Contents finish() && {
    if (contents_.stride > kMaxBlockBytes) throw Unsupported("a buffer is too large to fill");
    contents_.stride = std::max<std::size_t>(4, (contents_.stride + 3) / 4 * 4);
    std::ranges::stable_sort(contents_.fields, {}, &Field::first_bit);
    return std::move(contents_);
  }

 private:
  std::uint32_t length_of(const Type& array) const {
    if (array.length != 0) return array.length;
    const std::uint32_t fitting = kArrayBytes / std::max(array.stride, 1U);
    return std::max(elements_, std::clamp(fitting, kMinArrayLength, kMaxArrayLength));
  }

  void add_numbers(const Grid& grid, const Place& place) {
    const Meaning meaning = grid.meaning(place.path, place.meaning);
    const std::uint32_t name = contents_.add_name(place.path);
    const std::uint64_t size = scalar_field(grid.scalar, meaning, 0, 0).bits / 8;
    std::uint64_t row_step = size;
    std::uint64_t column_step = 0;
    if (grid.columns > 1 && place.member != nullptr) {
      column_step = place.member->matrix_stride;
      if (place.member->row_major) std::swap(row_step, column_step);
    }
    for (std::uint32_t column = 0; column < grid.columns; ++column) {
      for (std::uint32_t row = 0; row < grid.rows; ++row) {
        const std::uint64_t offset = place.offset + row * row_step + column * column_step;
        Field field = scalar_field(grid.scalar, meaning, row, column);
        field.first_bit = offset * 8;
        field.name = name;
        contents_.fields.push_back(field);
        contents_.stride = std::max<std::size_t>(contents_.stride, offset + size);
      }
    }
  }

  const Reflection& module_;
  std::uint32_t elements_;
  std::size_t parts_ = 0;
  Contents contents_;
};

/// Assigns locations as "Location and Component Assignment" in the Vulkan specification does.
class LaneWalker {
 public:
  explicit LaneWalker(const Reflection& module) : module_(module) {}

  void walk(TypeIndex index, const reflection::Slot& slot, const std::string& path) {
    if (++parts_ > kMaxVariableParts) throw Unsupported("an input or output is too large");
    location_ = slot.location.value_or(location_);
    const Type& type = module_.types[index];
    if (type.kind == TypeKind::Struct) {
      for (const Member& member : type.members) {
        walk(member.type, member.slot, member_path(path, member));
      }
    } else if (type.kind == TypeKind::Array) {
      for (std::uint32_t i = 0; i < type.length; ++i) {
        walk(type.element, {.component = slot.component}, concat(path, "[", i, "]"));
      }
    } else {
      add_numbers(grid_of(module_, type), slot.component, path);
    }
  }

  std::vector<Lane> finish() && { return std::move(lanes_); }

 private:
  void add_numbers(const Grid& grid, std::uint32_t component, const std::string& path) {
    const Meaning meaning = grid.meaning(path, Meaning::Parameter);
    const std::uint32_t width = grid.scalar.bits == 64 ? 2 : 1;
    if (component > 3 || grid.rows > 4) throw Unsupported("an input or output is malformed");
    for (std::uint32_t column = 0; column < grid.columns; ++column) {
      for (std::uint32_t row = 0; row < grid.rows; ++row) {
        std::string name = path;
        if (grid.columns > 1) name += concat("[", column, "]");
        if (grid.rows > 1) name += {'.', "xyzw"[row]};
        lanes_.push_back({location_, component + row * width,
                          scalar_field(grid.scalar, meaning, row, column), std::move(name)});
      }
      location_ += grid.rows * width > 4 ? 2 : 1;
    }
  }

  const Reflection& module_;
  std::uint32_t location_ = 0;
  std::size_t parts_ = 0;
  std::vector<Lane> lanes_;
};

}  // namespace

Encoding encoding_of(const Type& scalar) {
  if (scalar.kind == TypeKind::Float) return Encoding::Float;
  return scalar.kind == TypeKind::Int ? Encoding::Int : Encoding::Uint;
}

Contents block_contents(const Reflection& module, TypeIndex block, std::uint32_t elements) {
  BlockWalker walker(module, elements);
  walker.walk(block, {});
  return std::move(walker).finish();
}

std::vector<Lane> lanes_of(const Reflection& module, const reflection::Variable& variable) {
  std::string name = variable.name;
  if (name.empty() && variable.slot.location) {
    name = "location " + std::to_string(*variable.slot.location);
  } else if (name.empty() && variable.slot.built_in) {
    name = "built-in " + std::to_string(*variable.slot.built_in);
  }
  LaneWalker walker(module);
  walker.walk(variable.type, variable.slot, name);
  return std::move(walker).finish();
}

std::vector<Lane> located_lanes(const Reflection& module,
                                std::span<const reflection::Variable> variables, Listed listed) {
  std::vector<Lane> lanes;
  for (const reflection::Variable& variable : variables) {
    if (variable.slot.built_in || (listed == Listed::Used && !variable.used)) continue;
    for (const Lane& lane : lanes_of(module, variable))
      lanes.emplace_back(lane).index = variable.slot.index;
  }
  return lanes;
}

}  // namespace sinter::device
