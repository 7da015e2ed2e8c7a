// Every use of some inputs or outputs, and the part of its variable that each one reaches.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "link/interface.hpp"

namespace sinter::linker {

/// A part of a port. Unless the port `is_indexed`, it covers the leaves of `type` from `leaf` on.
struct Part {
  uint32_t port = 0;
  uint32_t leaf = 0;
  /// With `lane`, the vector that holds it.
  ir::Value type;
  /// Null for all the vertices, or if the port has none.
  ir::Value vertex;
  ir::Value lane;
};

/// An access chain and the part that it gives, or a load, store or interpolation of a part.
struct Access {
  ir::Value inst;
  Part part;
};

struct Usage {
  bool is_used = false;
  bool is_loaded = false;
  bool is_interpolated_at = false;
  /// Which components some access reaches is not known until it runs.
  bool is_indexed = false;
  /// It has a use that is no Access.
  bool escapes = false;
};

class Accesses {
 public:
  Accesses(const ir::Module& module, std::span<const Port> ports);

  /// In program order.
  const std::vector<Access>& all() const { return accesses_; }
  const Usage& usage(size_t port) const { return usages_[port]; }

 private:
  void visit(ir::Value value, const ir::Inst& inst, uint32_t operand, Part part);
  void descend(Part& part, ir::Value index);
  void track(ir::Value pointer, const Part& part);

  const ir::Module& module_;
  std::span<const Port> ports_;
  std::vector<Usage> usages_;
  std::vector<Access> accesses_;
  std::vector<Part> parts_;
  /// One more than an index into `parts_`.
  IdMap<ir::Value, uint32_t> part_of_;
};

/// The number of leaves in a type that a port holds.
uint32_t count_leaves(const ir::Module& module, ir::Value type);

}  // namespace sinter::linker
