// What a module may put in each variable, parameter and member, regardless of order.
#pragma once

#include <compare>
#include <map>
#include <optional>
#include <set>
#include <vector>

#include "verify/code.hpp"

namespace sinter::device {

/// Holds a scalar, a vector or a pointer. All the elements of an array are one cell, and so is one
/// member in all the structs of a type, which lets whole structs be copied unseen.
struct Cell {
  /// A struct type, a variable, a function or its parameter, or the type that an address points to.
  Id owner = 0;
  std::uint32_t member = 0;

  auto operator<=>(const Cell&) const = default;
};

class ValueFlow {
 public:
  struct Place {
    Cell cell;
    /// In 32-bit words from the start of the cell. Absent for a component chosen at run time.
    std::optional<std::uint32_t> word = 0;
  };

  struct Sources {
    /// Each value that is stored, with the word that it starts at.
    std::vector<std::pair<Id, std::optional<std::uint32_t>>> values;
    /// Those whose contents it may take.
    std::vector<Cell> cells;
  };

  explicit ValueFlow(const Code& code);

  /// Null if the module puts nothing there.
  const Sources* sources(Cell cell) const;
  /// Whether it lies in a buffer or in push constants.
  bool is_memory(Cell cell) const { return memory_.contains(cell.owner); }

  Place place_of(Id pointer) const;
  /// The part of a value of `type` that literal indices choose. Outside structs it has no owner.
  Place part_of(Id type, Operands indices) const;
  /// The size of a scalar, vector or pointer, or of one in an array of them.
  std::uint32_t words_of(Id type) const;
  bool is_address(Id type) const;

 private:
  Place descend(Place place, Id type, Operands indices, bool literal) const;
  void add(const Instruction& instruction);
  void add_call(const Instruction& call);
  void add_logical_copy(Id to, Id from);
  void store(Place place, Id value);

  const Code& code_;
  std::map<Cell, Sources> sources_;
  std::set<Id> memory_;
  std::set<std::pair<Id, Id>> copied_types_;
  Id function_ = 0;
};

/// Also those that take an element, as pointer arithmetic does.
bool is_any_chain(spv::Op op);

}  // namespace sinter::device
