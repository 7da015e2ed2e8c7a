// Where a load from a local could find the same bits in the memory that the local is a copy of.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "analysis/memory.hpp"
#include "analysis/timeline.hpp"
#include "ir/module.hpp"
#include "opt/copies/counters.hpp"
#include "opt/copies/pieces.hpp"

namespace sinter::opt {

/// The elements that were copied along one step of a piece's place.
struct Axis {
  uint32_t low = 0;
  uint32_t high = 0;
  /// If a loop copied them. With no `last`, its bound stands in for `high`.
  std::optional<Counter> counter;
  /// If they were copied one by one: what each further element adds to each source subscript.
  std::vector<uint32_t> strides;
  /// Whether they are all that the load can ask for.
  bool is_whole = true;

  bool has_dynamic_bound() const { return counter && !counter->last; }
};

struct Origin {
  enum class Kind : uint8_t { Undefined, Members, Copy };

  Kind kind = Kind::Copy;
  /// The last piece of the copy. The others differ from it only along the axes.
  const Piece* piece = nullptr;
  std::vector<Axis> axes;
  /// Its store, or the outermost of the loops that count its place.
  ir::Value copier;
  /// Whether the load is in a loop that the copy is not in.
  bool is_repeated = false;
};

class OriginFinder {
 public:
  OriginFinder(const ir::Module& module, const analysis::Timeline& timeline,
               analysis::ConstantMemory& constants, Allowance& allowance)
      : module_(module), timeline_(timeline), constants_(constants), allowance_(allowance) {}

  /// For the part at `path` of `variable`, as it is when `load` runs. `Members` says to ask for
  /// each of its members instead.
  std::optional<Origin> find(ir::Value variable, std::span<const Piece> pieces, ir::Value load,
                             const Subscripts& path);

  /// Whether a source subscript's base changes as the copy goes on.
  bool varies(const Origin& origin, ir::Value base) const;

 private:
  /// In rising order.
  enum class Dependence : uint8_t { None, OnCounters, Unknown };
  struct Search;

  bool gather(Search& search, std::span<const Piece> pieces);
  bool start_copy(Search& search, const Piece& piece) const;
  bool find_loops(Origin& origin) const;
  bool follows_test(ir::Value value, ir::RegionId body) const;
  bool can_be_spelt_again(const Origin& origin) const;
  Dependence dependence_of(const Origin& origin, ir::Value value, int& steps) const;
  bool is_unchanged(const Piece& piece, uint32_t start, ir::Value load);

  const ir::Module& module_;
  const analysis::Timeline& timeline_;
  analysis::ConstantMemory& constants_;
  Allowance& allowance_;
};

}  // namespace sinter::opt
