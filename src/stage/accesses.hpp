// Every use of some inputs or outputs, and the part of its port that each one reaches. Rewriting
// them one by one, unlike a shadow (shadows.hpp), suits outputs that invocations share, and inputs
// that are interpolated at a chosen point.
#pragma once

#include <cstdint>
#include <functional>
#include <ranges>
#include <span>
#include <vector>

#include "stage/ports.hpp"

namespace sinter::stage {

/// A load, a store or an interpolation of a part of a port; or any other use, if the port
/// `escapes`.
class Access {
 public:
  /// The instruction that this is, or was split from.
  ir::Value inst;
  ir::Op op = ir::Op::Nop;
  /// What is stored, or the sample or offset at which to interpolate. Otherwise null.
  ir::Value argument;
  ir::Flags flags;

  /// Its port's place among those that were given.
  uint32_t port = 0;
  /// Never empty. A dynamic index into an array of them counts as 0 here.
  std::span<const Leaf> leaves;
  /// Null for all the vertices, or if the port has none.
  ir::Value vertex;
  /// The indices that lead from one vertex's value to the part.
  std::vector<ir::Value> path;
  /// The last of those, if it picks from within a leaf: a lane, or an element of a built-in.
  ir::Value lane;
  ir::Value type;

  bool is_store() const { return op == ir::Op::Store; }
  ir::Value variable() const { return leaves.front().place.variable; }
  /// False if a constant index leads away from `place`, which is in the same variable.
  bool may_reach(const ir::Module& module, const Place& place) const;

  /// Builds the same access to what any pointer points to. Returns what it reads.
  ir::Value repeat_at(Stage& stage, ir::Value pointer) const;
  /// To the part at `indices` of the same vertex of another variable.
  ir::Value repeat_in(Stage& stage, ir::Value other, ir::Values indices) const;
  ir::Value repeat(Stage& stage) const { return repeat_in(stage, variable(), path); }
  /// The same read of a float scalar or vector, at 32 bits.
  Term read(Stage& stage, const Place& place) const;

 private:
  // The only way to an access is from a port, one index at a time.
  friend class Accesses;
  Access(const ir::Module& module, const Port& whole, uint32_t index);

  /// Returns whether it is known which components the index leads to.
  bool descend(const ir::Module& module, ir::Value index);

  bool awaits_vertex_ = false;
};

struct Usage {
  bool is_used = false;
  bool is_loaded = false;
  bool is_interpolated_at = false;
  /// Which components some access reaches is not known until it runs.
  bool is_indexed = false;
  /// It has a use that is more than a plain load, store or interpolation.
  bool escapes = false;
};

/// Makes what takes the place of an access. For a read, that gives its value.
using Replacement = std::function<ir::Value(const Access&)>;
/// A depth that splits an access until it reaches one scalar or vector.
inline constexpr size_t kToVectors = SIZE_MAX;

/// As they were when it was made. It points into the ports.
class Accesses {
 public:
  /// Of a range of ports, or one.
  template <std::ranges::range Ports>
  Accesses(const ir::Module& module, const Ports& ports) : Accesses(module, std::size(ports)) {
    for (const Port& port : ports) add(port);
    collect();
  }
  Accesses(const ir::Module& module, const Port& port) : Accesses(module, std::span(&port, 1)) {}

  /// In program order.
  const std::vector<Access>& all() const { return accesses_; }
  const Usage& usage(size_t port = 0) const { return usages_[port]; }
  /// Whether code may reach any of `place`, or an initializer fills it. A block's null initializer
  /// does not count, as it says nothing of which members matter.
  bool reach(const Place& place) const;

  /// Replaces each access to the chosen ports, once it is split by vertex and until its path has
  /// `depth` indices. Each must be a load, a store or an interpolation. The caller resolves the
  /// uses.
  void replace(Stage& stage, const std::function<bool(uint32_t port)>& is_chosen, size_t depth,
               const Replacement& build) const;
  /// Removes every use of the chosen ports. Nothing may need what they read.
  void remove(Stage& stage, const std::function<bool(uint32_t port)>& is_chosen) const;

 private:
  Accesses(const ir::Module& module, size_t port_count);

  void add(const Port& port);
  void track(ir::Value pointer, Access part);
  void collect();
  void visit(const ir::Inst& inst, uint32_t operand, Access access);
  static ir::Value split(Stage& stage, const Access& whole, size_t depth, const Replacement& build);

  const ir::Module& module_;
  std::vector<Usage> usages_;
  std::vector<Access> accesses_;
  /// What each variable reaches, and then each pointer into one, which is its `inst`.
  std::vector<Access> pointers_;
  /// One more than an index into `pointers_`.
  IdMap<ir::Value, uint32_t> numbers_;
};

/// As Accesses::reach.
bool is_accessed(const Stage& stage, const Place& place);

/// As Accesses::replace, for whatever uses one port. An initializer counts as a store.
void replace_accesses(Stage& stage, const Port& port, size_t depth, const Replacement& build);

/// Gives the shader what `build` makes wherever it reads `place`, a float scalar or vector among
/// the inputs.
void replace_reads(Stage& stage, const Place& place,
                   const std::function<Term(const Access&)>& build);

}  // namespace sinter::stage
