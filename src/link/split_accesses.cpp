// Rewrites one stage's accesses to the varyings that are split:
//
//     %v = load in.uv      =>      %v = construct (load in.uv.x), (load in.uv.y)
//
// A store becomes one for each scalar that it wrote, and no more, so no store is ever widened.

#include <vector>

#include "analysis/interpolation.hpp"
#include "ir/constants.hpp"
#include "link/side.hpp"
#include "rewrite/folding_builder.hpp"
#include "support/stack.hpp"

namespace sinter::linker {
namespace {

using namespace ir;
using grammar::StorageClass;

class Splitter {
 public:
  Splitter(const Boundary& boundary, const Side& side, std::span<const uint16_t> indices)
      : scalars_(boundary.scalars), side_(side), indices_(indices), module_(side.stage.module()) {}

  bool run() {
    bool has_aggregate_load = false;
    for (const auto& [value, part] : side_.accesses.all()) {
      const Inst& inst = module_[value];
      if (side_.is_kept(part.port)) continue;
      if (side_.is_split(part.port) && !inst.is_access_chain()) {
        original_ = &inst;
        leaf_ = &side_.ports[part.port].leaves[part.leaf];
        const size_t scope = builder_.open_scope();
        builder_.move_before(value);
        const Value result = split(part);
        builder_.close_scope(scope);
        if (result) {
          has_aggregate_load |= facts(module_, inst.type).lanes == 0;
          module_.replace(value, builder_.keeping_non_uniform(result, inst.flags));
          continue;
        }
      }
      module_.remove(value);
    }
    for (size_t i = 0; i < side_.ports.size(); ++i) {
      if (!side_.is_kept(i)) module_.remove(side_.ports[i].variable);
    }
    side_.stage.commit();
    return has_aggregate_load;
  }

 private:
  // These store `value` if it is not null, and otherwise return what they load.

  Value split(const Part& part) {
    const Value value =
        original_->op == Op::Store ? module_.resolve(original_->stored_value()) : Value();
    vertex_ = part.vertex;
    if (part.lane) return transfer_leaf(value, part.lane);
    return transfer(part.type, value, !part.vertex && side_.ports[part.port].vertices != 0);
  }

  /// Advances `leaf_` past the leaves of `type`.
  Value transfer(Value type, Value value, bool is_all_vertices = false) {
    if (stack_is_low())
      return on_fresh_stack([&] { return transfer(type, value, is_all_vertices); });
    const Leaf* const first = leaf_;
    if (facts(module_, type).lanes != 0) {
      const Value loaded = transfer_leaf(value, {});
      ++leaf_;
      return loaded;
    }
    std::vector<Value> members(member_count(module_, type).value_or(0));
    for (uint32_t i = 0; i < members.size(); ++i) {
      if (is_all_vertices) {
        leaf_ = first;
        vertex_ = make_uint(module_, i);
      }
      members[i] =
          transfer(member_type(module_, type, i), value ? builder_.extract(value, i) : value);
    }
    return value ? Value() : builder_.insert({Op::CompositeConstruct, type, members});
  }

  /// The whole of `leaf_`, or else one lane.
  Value transfer_leaf(Value value, Value lane) {
    const Number declared = leaf_->number;
    const Number carried = declared.width == 16 ? scalars_[indices_[leaf_->slot]].number : declared;
    value = resize(value, carried);
    if (const std::optional<uint64_t> known = leaf_->lanes == 1 ? 0 : known_index(module_, lane)) {
      return resize(transfer_lane(static_cast<uint32_t>(*known), value), declared);
    }
    InlineVector<Value, kMaxLanes> lanes;
    for (uint32_t i = 0; i < leaf_->lanes; ++i) {
      lanes.push_back(transfer_lane(i, value ? builder_.extract(value, i) : value));
    }
    if (value) return {};
    Value loaded =
        builder_.insert({Op::CompositeConstruct, carried.type_in(module_, leaf_->lanes), lanes});
    if (lane) {
      loaded =
          builder_.insert({Op::VectorExtractDynamic, carried.type_in(module_), {loaded, lane}});
    }
    return resize(loaded, declared);
  }

  Value resize(Value value, Number number) {
    const TypeFacts type = facts_of(module_, value);
    if (!value || type.width == number.width) return value;
    const Op op = number.kind == ScalarKind::Float ? Op::FConvert
                  : number.is_signed               ? Op::SConvert
                                                   : Op::UConvert;
    return builder_.insert({op, number.type_in(module_, type.lanes), {value}});
  }

  Value transfer_lane(uint32_t lane, Value value) {
    const uint32_t slot = leaf_->slot + lane * leaf_->slots_per_lane();
    if (leaf_->slots_per_lane() == 1) return transfer_slot(slot, value);
    const Value pair = kUint.type_in(module_, 2);
    if (value) {
      const Value halves = builder_.build(Op::Bitcast, pair, {value});
      for (const uint32_t half : {0U, 1U})
        transfer_slot(slot + half, builder_.extract(halves, half));
      return {};
    }
    const Value halves = builder_.insert(
        {Op::CompositeConstruct, pair, {transfer_slot(slot, {}), transfer_slot(slot + 1, {})}});
    return builder_.insert({Op::Bitcast, leaf_->number.type_in(module_), {halves}});
  }

  Value transfer_slot(uint32_t slot, Value value) {
    const Scalar& scalar = scalars_[indices_[slot]];
    const End& end = side_.storage == StorageClass::Input ? scalar.input : scalar.output;
    const Value pointer = address(builder_, end.variable, vertex_);
    if (value) {
      builder_.insert({Op::Store, {}, {pointer, value}});
      return {};
    }
    InlineVector<Value, 2> operands;
    operands.push_back(pointer);
    if (analysis::is_interpolation(original_->op) && original_->operand_count > 1) {
      operands.push_back(original_->operand(1));
    }
    return builder_.insert({original_->op, pointee_of(module_, pointer), operands});
  }

  const std::vector<Scalar>& scalars_;
  const Side& side_;
  std::span<const uint16_t> indices_;
  ir::Module& module_;
  rewrite::FoldingBuilder builder_{module_};
  // Of the access being split.
  const Inst* original_ = nullptr;
  const Leaf* leaf_ = nullptr;
  Value vertex_;
};

}  // namespace

bool split_accesses(const Boundary& boundary, const Side& side, std::span<const uint16_t> indices) {
  return Splitter(boundary, side, indices).run();
}

}  // namespace sinter::linker
