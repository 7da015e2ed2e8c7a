// Rewrites one stage's accesses to the varyings that are split:
//
//     %v = load in.uv      =>      %v = construct (load in.uv.x), (load in.uv.y)
//
// A store becomes one for each scalar that it wrote, and no more, so no store is ever widened.

#include <algorithm>

#include "ir/constants.hpp"
#include "link/side.hpp"

namespace sinter::linker {
namespace {

using namespace ir;
using grammar::StorageClass;

/// One access to a leaf, or to one of its lanes.
class LeafSplitter {
 public:
  LeafSplitter(const Boundary& boundary, const Side& side, std::span<const uint16_t> indices,
               const Access& access)
      : scalars_(boundary.scalars), side_(side), indices_(indices), access_(access) {}

  Value run() {
    const Number carried = leaf_.number.width == 16 ? scalar_at(leaf_.slot).number : leaf_.number;
    const std::optional<uint64_t> known =
        leaf_.lanes == 1 ? 0 : known_index(builder_.module(), access_.lane);
    const uint32_t first = static_cast<uint32_t>(known.value_or(0));
    const uint32_t count = known ? 1 : leaf_.lanes;
    if (access_.is_store()) {
      const Term stored = Term(builder_, access_.argument).to(carried);
      for (uint32_t i = 0; i < count; ++i) store_lane(first + i, stored[i]);
      return {};
    }
    InlineVector<Value, kMaxLanes> lanes;
    for (uint32_t i = 0; i < count; ++i) lanes.push_back(read_lane(first + i));
    Term read = join(builder_, lanes);
    if (access_.lane && !known) read = read.at({builder_, access_.lane});
    return read.to(leaf_.number).value();
  }

 private:
  const Scalar& scalar_at(uint32_t slot) const { return scalars_[indices_[slot]]; }

  Value pointer_to(uint32_t lane, uint32_t half) const {
    const Scalar& scalar = scalar_at(leaf_.slot + lane * leaf_.slots_per_lane() + half);
    const End& end = side_.storage == StorageClass::Input ? scalar.input : scalar.output;
    return address(builder_, end.variable, {access_.vertex});
  }

  void store_lane(uint32_t lane, const Term& value) const {
    const Term words = leaf_.slots_per_lane() == 1 ? value : value.bitcast(kUint);
    for (uint32_t half = 0; half < words.lanes(); ++half) {
      const Value word = words[half].value();
      builder_.insert({Op::Store, {}, {pointer_to(lane, half), word}});
    }
  }

  Value read_lane(uint32_t lane) const {
    InlineVector<Value, 2> words;
    for (uint32_t half = 0; half < leaf_.slots_per_lane(); ++half) {
      InlineVector<Value, 2> operands;
      operands.push_back(pointer_to(lane, half));
      if (access_.argument) operands.push_back(access_.argument);
      words.push_back(
          builder_.insert({access_.op, pointee_of(builder_.module(), operands[0]), operands}));
    }
    return words.size() == 1 ? words[0] : join(builder_, words).bitcast(leaf_.number).value();
  }

  const std::vector<Scalar>& scalars_;
  const Side& side_;
  std::span<const uint16_t> indices_;
  const Access& access_;
  const Leaf& leaf_ = access_.leaves.front();
  Builder& builder_ = side_.stage.builder();
};

}  // namespace

bool split_accesses(const Boundary& boundary, const Side& side, std::span<const uint16_t> indices) {
  ir::Module& module = side.stage.module();
  const auto is_split = [&](uint32_t port) { return side.ports[port].is_split(); };
  side.accesses.replace(side.stage, is_split, kToVectors, [&](const Access& access) {
    return LeafSplitter(boundary, side, indices, access).run();
  });
  side.accesses.remove(side.stage, [&](uint32_t port) { return side.ports[port].is_dropped; });
  for (const LinkedPort& port : side.ports) {
    if (!port.is_kept()) module.remove(port.variable);
  }
  side.stage.commit();
  return std::ranges::any_of(side.accesses.all(), [&](const Access& access) {
    return is_split(access.port) && !access.is_store() && facts(module, access.type).lanes == 0;
  });
}

}  // namespace sinter::linker
