// Where in its buffer a value is found. Stages may declare one buffer in different ways, and agree
// only on bytes.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "analysis/layout.hpp"
#include "preamble/donor.hpp"

namespace sinter::preamble {

using ReadKind = Preamble::Read::Kind;

struct Resource {
  ReadKind kind = ReadKind::PushConstants;
  Binding slot;

  bool operator==(const Resource&) const = default;
  bool operator<(const Resource& other) const {
    return kind != other.kind ? kind < other.kind : slot < other.slot;
  }
};

/// Stands for an end that only the size of the buffer sets. Real offsets are smaller.
inline constexpr uint64_t kUnbounded = uint64_t{1} << 31;

/// Everything is in bytes, and a multiple of 4.
struct Address {
  struct Index {
    ir::Value value;
    uint32_t stride = 0;
  };

  Resource buffer;
  ir::Value variable;
  /// Of what is found there.
  ir::Value type;
  uint64_t offset = 0;
  /// Those that are not constant, and the most that they add to the offset.
  InlineVector<Index, 4> indices;
  uint64_t slack = 0;
  /// Of the last member on the way there.
  analysis::MemberLayout member;

  uint64_t offset_of(const ir::Module& module, uint32_t lane) const {
    return offset + analysis::offset_of_lane(module, type, member, lane);
  }
};

class Addresses {
 public:
  explicit Addresses(const ir::Module& module) : module_(module) {}

  /// Takes a pointer, a plain load of one, or a part of an array or struct that was so loaded.
  std::optional<Address> find(ir::Value value) { return find(value, 0); }

  /// A run-time array.
  struct Tail {
    Resource buffer;
    uint32_t offset = 0;
    uint32_t stride = 0;
  };
  std::optional<Tail> find_tail(const ir::Inst& array_length);

 private:
  std::optional<Address> find(ir::Value value, int depth);
  /// Goes on to a member or element, whose index is `number` if `index` is null.
  bool enter(Address& address, ir::Value index, uint64_t number);
  std::optional<Address> start_of(ir::Value variable) const;

  const ir::Module& module_;
  IdMap<ir::Value, std::vector<analysis::MemberLayout>> members_;
};

}  // namespace sinter::preamble
