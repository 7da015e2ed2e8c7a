// Where the parts of a type lie in a buffer, as its decorations say. Everything is in bytes.
//
// A matrix is laid out by the member of a struct that holds it, however many arrays lie between. So
// each question about a type also takes the layout of the nearest such member.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "ir/module.hpp"

namespace sinter::analysis {

inline constexpr uint32_t kWordBytes = 4;
inline constexpr uint32_t kVectorBytes = 16;

struct MemberLayout {
  uint32_t offset = 0;
  uint32_t matrix_stride = 0;
  bool is_row_major = false;
  bool is_relaxed = false;

  bool operator==(const MemberLayout&) const = default;
};

/// Of each member of a struct, in one walk over its decorations.
std::vector<MemberLayout> layouts_of(const ir::Module& module, ir::Value type);

/// From one element, column or lane to the next. 0 for a type that has no such thing.
uint32_t stride_of(const ir::Module& module, ir::Value type, MemberLayout member = {});
/// Of a lane of a scalar, a vector or a matrix.
uint64_t offset_of_lane(const ir::Module& module, ir::Value type, MemberLayout member,
                        uint32_t lane);
/// In whole strides, up to the end of its last member. An array of unknown length is taken to be as
/// long as any.
uint64_t size_of(const ir::Module& module, ir::Value type, MemberLayout member = {});

/// Whether two types, made of numbers alone, hold the same numbers at the same places.
bool have_same_layout(const ir::Module& first, ir::Value a, const ir::Module& second, ir::Value b);

/// The part of `type` that holds any of the `bytes` at `offset`. Makes `offset` and `member`
/// relative to that part.
std::optional<uint32_t> part_at(const ir::Module& module, ir::Value type, uint64_t& offset,
                                MemberLayout& member, uint32_t bytes = kWordBytes);

struct Occupant {
  /// Whether the bytes are exactly a 32-bit float or a raw word, to which `path` then leads.
  bool is_float = false;
  /// Likewise for a 32-bit integer.
  bool is_integer = false;
  std::vector<uint32_t> path;
};

/// Nothing if a new member of the struct type `block` could have the word at `offset`.
std::optional<Occupant> occupant_of(const ir::Module& module, ir::Value block, uint64_t offset);

}  // namespace sinter::analysis
