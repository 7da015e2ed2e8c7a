// A load has an origin if all of these hold:
//
// - The last pieces that may overlap it are one copy: they fill a box of elements, from addresses
//   that one formula gives for the element's subscripts.
// - That copy has run to its end on every way to the load. So its addresses were all read, and what
//   they were computed from is still in scope and has not been computed anew.
// - Nothing else has been stored there since, nor before if the box is not the whole array.
// - The source is constant, or nothing that could write it or synchronise runs in between.

#include "opt/copies/origins.hpp"

#include <algorithm>
#include <map>
#include <utility>

#include "analysis/aliasing.hpp"
#include "analysis/lanes.hpp"
#include "ir/control.hpp"
#include "ir/types.hpp"

namespace sinter::opt {
namespace {

using namespace ir;

/// The most instructions that are computed again for one subscript.
constexpr int kMaxRecomputed = 24;

/// The pieces of one copy, by the constants in their places.
using PiecesByPlace = std::map<std::vector<uint32_t>, const Piece*>;

std::vector<uint32_t> offsets_in(const Subscripts& subscripts) {
  std::vector<uint32_t> offsets;
  offsets.reserve(subscripts.size());
  for (const Subscript& subscript : subscripts) offsets.push_back(subscript.offset);
  return offsets;
}

bool may_overlap(const Subscripts& a, const Subscripts& b) {
  for (size_t i = 0; i < std::min(a.size(), b.size()); ++i) {
    if (!a[i].base && !b[i].base && a[i].offset != b[i].offset) return false;
  }
  return true;
}

bool differ_only_in_offsets(const Module& module, const Piece& a, const Piece& b) {
  const auto have_same_bases = [](const Subscripts& x, const Subscripts& y) {
    return std::ranges::equal(x, y, {}, &Subscript::base, &Subscript::base);
  };
  return b.load && a.root == b.root && have_same_bases(a.place, b.place) &&
         have_same_bases(a.source, b.source) && module[a.load].flags == module[b.load].flags;
}

/// Whether `other` writes only to the element that `copy` writes in the same iteration.
bool follows_counters_of(const Piece& copy, const Piece& other) {
  for (size_t step = 0; step < copy.place.size(); ++step) {
    const Value counter = copy.place[step].base;
    if (counter && (step >= other.place.size() || other.place[step].base != counter)) return false;
  }
  return true;
}

/// Finds the box and the strides. Returns false if the pieces leave a gap, or are not evenly
/// spaced.
bool fit_box(Origin& origin, const PiecesByPlace& pieces) {
  const auto& [corner, first] = *pieces.begin();
  const std::vector<uint32_t>& far_corner = pieces.rbegin()->first;
  uint64_t volume = 1;
  for (size_t step = 0; step < corner.size(); ++step) {
    Axis& axis = origin.axes[step];
    if (axis.counter) continue;
    axis.low = corner[step];
    axis.high = far_corner[step];
    if (axis.low == axis.high) continue;
    std::vector<uint32_t> beside = corner;
    ++beside[step];
    const auto neighbour = pieces.find(beside);
    volume *= uint64_t{axis.high} - axis.low + 1;
    if (axis.high < axis.low || neighbour == pieces.end() || volume > pieces.size()) return false;
    for (size_t i = 0; i < first->source.size(); ++i)
      axis.strides.push_back(neighbour->second->source[i].offset - first->source[i].offset);
  }
  for (const auto& [place, piece] : pieces) {
    std::vector<uint32_t> expected = offsets_in(first->source);
    for (size_t step = 0; step < place.size(); ++step) {
      if (place[step] < corner[step] || place[step] > far_corner[step]) return false;
      const std::vector<uint32_t>& strides = origin.axes[step].strides;
      for (size_t i = 0; i < strides.size(); ++i)
        expected[i] += strides[i] * (place[step] - corner[step]);
    }
    if (expected != offsets_in(piece->source)) return false;
  }
  return true;
}

}  // namespace

struct OriginFinder::Search {
  Value variable;
  Value load;
  const Subscripts& path;

  Origin origin = {.kind = Origin::Kind::Undefined};
  PiecesByPlace pieces = {};
  /// Of each axis; 0 if that is not known.
  std::vector<uint32_t> lengths = {};
  /// How many pieces would give all that the load can ask for. 0 if no number would.
  uint64_t needed = 1;
  /// Where the first store or loop of the copy stands, and the first load from the source.
  uint32_t first_write = UINT32_MAX;
  uint32_t first_read = UINT32_MAX;
  /// Where the first store stands that may overlap the load, and comes after it.
  uint32_t next_write = UINT32_MAX;

  bool is_whole() const { return needed != 0 && pieces.size() == needed; }
};

std::optional<Origin> OriginFinder::find(Value variable, std::span<const Piece> pieces, Value load,
                                         const Subscripts& path) {
  Search search = {variable, load, path};
  Origin& origin = search.origin;
  if (!gather(search, pieces)) return std::nullopt;
  if (origin.kind == Origin::Kind::Members) return origin;
  const bool is_alone = !module_[variable].initializer() && search.next_write == UINT32_MAX;
  if (!search.is_whole() && !is_alone) return std::nullopt;
  if (origin.kind == Origin::Kind::Undefined) return origin;

  if (search.next_write <= timeline_.reach(search.first_write, load) ||
      !fit_box(origin, search.pieces) || !can_be_spelt_again(origin) ||
      !is_unchanged(*origin.piece, std::min(search.first_read, search.first_write), load)) {
    return std::nullopt;
  }
  for (size_t step = 0; step < origin.axes.size(); ++step) {
    Axis& axis = origin.axes[step];
    if (axis.has_dynamic_bound()) {
      // An earlier run of the copy may have gone further.
      if (timeline_.loop_since(timeline_.position(variable), origin.copier) != origin.copier)
        return std::nullopt;
    } else if (path[step].base) {
      axis.is_whole = axis.low == 0 && axis.high + 1 == search.lengths[step];
    } else if (path[step].offset < axis.low || path[step].offset > axis.high) {
      return std::nullopt;
    }
  }
  origin.is_repeated = static_cast<bool>(timeline_.loop_since(search.first_write, load));
  return std::move(origin);
}

/// Goes back from the load, until the pieces hide all that came before them.
bool OriginFinder::gather(Search& search, std::span<const Piece> pieces) {
  Origin& origin = search.origin;
  for (auto piece = pieces.rbegin(); piece != pieces.rend(); ++piece) {
    // What stands earlier in the copy's loop also runs later, in the next iteration.
    if (search.is_whole() && timeline_.position(piece->store) <= search.first_write) break;
    if (!allowance_.spend()) return false;
    if (search.is_whole() && follows_counters_of(*origin.piece, *piece)) continue;
    if (!may_overlap(piece->place, search.path)) continue;
    if (timeline_.position(piece->store) > timeline_.position(search.load)) {
      search.next_write = timeline_.position(piece->store);
      continue;
    }
    if (origin.piece == nullptr && piece->place.size() > search.path.size()) {
      origin.kind = Origin::Kind::Members;
      return true;
    }
    if (origin.piece == nullptr && !start_copy(search, *piece)) return false;
    if (!differ_only_in_offsets(module_, *origin.piece, *piece)) return false;

    const bool is_in_loop = module_[origin.copier].op == Op::Loop;
    const Value copier = is_in_loop ? origin.copier : piece->store;
    if (!timeline_.has_finished(copier, search.load) ||
        (is_in_loop && !follows_test(piece->store, module_[origin.piece->store].parent))) {
      return false;
    }
    for (size_t step = 0; step < piece->place.size(); ++step) {
      if (search.lengths[step] != 0 && piece->place[step].offset >= search.lengths[step])
        return false;
    }
    search.pieces.try_emplace(offsets_in(piece->place), &*piece);
    search.first_write = std::min(search.first_write, timeline_.position(copier));
    search.first_read = std::min(search.first_read, timeline_.position(piece->load));
  }
  return true;
}

bool OriginFinder::start_copy(Search& search, const Piece& piece) const {
  Origin& origin = search.origin;
  origin = {.piece = &piece, .axes = std::vector<Axis>(piece.place.size()), .copier = piece.store};
  Value type = pointee_of(module_, search.variable);
  for (size_t step = 0; step < piece.place.size(); ++step) {
    const uint32_t length = member_count(module_, type).value_or(0);
    search.lengths.push_back(length);
    type = member_type(module_, type, piece.place[step].offset);
    if (!piece.place[step].base) {
      if (search.path[step].base) search.needed *= length;
      if (search.needed > UINT32_MAX) search.needed = 0;
      continue;
    }
    const std::optional<Counter> counter = as_counter(module_, piece.place[step].base);
    if (!counter || (!counter->last && counter->first != 0)) return false;
    const Axis& axis = origin.axes[step] = {counter->first, counter->last.value_or(0), counter};
    const bool spans_array = axis.low == 0 && axis.high + 1 == length;
    if (!counter->last || (search.path[step].base && !spans_array)) search.needed = 0;
  }
  return find_loops(origin);
}

/// The store must run once for each value of its counters: it stands directly in their loops, which
/// are nested directly in each other, and which only their tests leave. A jump further out would
/// pass the load by.
bool OriginFinder::find_loops(Origin& origin) const {
  const auto has_counter = [](const Axis& axis) { return axis.counter.has_value(); };
  for (auto left = std::ranges::count_if(origin.axes, has_counter); left != 0; --left) {
    const RegionId body = module_[origin.copier].parent;
    const auto is_counted_here = [&](const Axis& axis) {
      return axis.counter && module_[axis.counter->param].parent == body;
    };
    if (std::ranges::count_if(origin.axes, is_counted_here) != 1) return false;
    const Value loop = module_[body].owner;
    const RegionId continuing = module_[body].next;
    const Inst& last = module_[module_[body].last];
    if (timeline_.jumps_to(module_[loop].merge()) != 1 || timeline_.jumps_to(continuing) != 1 ||
        last.op != Op::Jump || last.target() != continuing || !follows_test(origin.copier, body)) {
      return false;
    }
    origin.copier = loop;
  }
  return true;
}

/// Whether `value` stands directly in a counted loop's `body`, after its test. What stands before
/// the test runs once more, with the counter at its bound.
bool OriginFinder::follows_test(Value value, RegionId body) const {
  return module_[value].parent == body &&
         timeline_.has_finished(first_construct(module_, body), value);
}

/// The address, and any bound, will be computed where the load is.
bool OriginFinder::can_be_spelt_again(const Origin& origin) const {
  const auto dependence = [&](Value value) {
    int steps = kMaxRecomputed;
    return dependence_of(origin, value, steps);
  };
  // A second bound might not have been computed at all.
  if (std::ranges::count_if(origin.axes, &Axis::has_dynamic_bound) > 1) return false;
  for (const Axis& axis : origin.axes) {
    if (axis.counter && dependence(axis.counter->bound) != Dependence::None) return false;
  }
  return dependence(origin.piece->root) == Dependence::None &&
         std::ranges::none_of(origin.piece->source, [&](const Subscript& subscript) {
           return dependence(subscript.base) == Dependence::Unknown;
         });
}

bool OriginFinder::varies(const Origin& origin, Value base) const {
  int steps = kMaxRecomputed;
  return dependence_of(origin, base, steps) != Dependence::None;
}

OriginFinder::Dependence OriginFinder::dependence_of(const Origin& origin, Value value,
                                                     int& steps) const {
  if (!timeline_.is_within(value, origin.copier)) return Dependence::None;
  for (const Axis& axis : origin.axes) {
    if (axis.counter && axis.counter->param == value) return Dependence::OnCounters;
  }
  const Inst& inst = module_[value];
  const bool reads = inst.is_access_chain() || inst.op == Op::ArrayLength ||
                     constants_.is_constant_load(inst.spec());
  const bool computes = inst.has(Trait::Lanewise) || inst.op == Op::Bitcast ||
                        inst.op == Op::Select || analysis::only_copies(inst.op);
  if (--steps < 0 || inst.decorations || !(reads || computes)) return Dependence::Unknown;
  Dependence worst = Dependence::None;
  for (const Value operand : inst.operands())
    worst = std::max(worst, dependence_of(origin, operand, steps));
  // The counter was the same in all invocations, as some memory requires. A load's index is not.
  return reads && worst != Dependence::None ? Dependence::Unknown : worst;
}

bool OriginFinder::is_unchanged(const Piece& piece, uint32_t start, Value load) {
  using analysis::Space;
  if (constants_.is_constant_load(module_[piece.load].spec())) return true;
  // The whole variable, since a subscript may mean another element in another iteration.
  const analysis::Address source = analysis::address_of(module_, piece.root);
  if (source.space == Space::Output || !analysis::holds_still(module_, source)) return false;
  return std::ranges::none_of(timeline_.effects(start, timeline_.reach(start, load)), [&](Value v) {
    return !allowance_.spend() ||
           analysis::may_change(module_, module_[v], {source.root, source.root, {}, source.space});
  });
}

}  // namespace sinter::opt
