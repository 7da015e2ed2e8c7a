// A construct, an insert and a shuffle all say the same thing: where each lane of a vector comes
// from. This traces every lane to its origin, and spells the list again as one instruction that
// skips whatever lay between:
//
//     %x = extract %v, 0;  %y = extract %v, 1;  construct %y, %x      =>   shuffle %v, 1 0
//     %a = insert %s, undef, 0;  insert %t, %a, 1                     =>   construct %s, %t
//
// One instruction replaces one, so the code never grows, and what was skipped often dies.

#include <algorithm>
#include <array>

#include "analysis/lanes.hpp"
#include "ir/constants.hpp"
#include "ir/decorations.hpp"
#include "rewrite/composites.hpp"

namespace sinter::rewrite {

using namespace ir;

namespace {

using analysis::Lane;

/// Where the bits of a lane can be had. If nowhere, it is undefined.
struct Holders {
  /// A scalar that holds it, if one exists.
  Value scalar;
  /// Its place in the earliest vector known to hold it.
  Lane vector;

  bool is_undefined() const { return !scalar && !vector.value; }
  /// Whether `other` would do for it.
  bool allows(Lane other) const { return vector == other || is_undefined(); }
};
using Lanes = InlineVector<Holders, kMaxLanes>;

Holders trace(Module& module, Lane lane) {
  if (facts_of(module, lane.value).is_vector()) lane = analysis::holder_of(module, lane);
  const Inst& inst = module[lane.value];
  if (facts(module, inst.type).is_vector()) {
    const bool is_zero = inst.op == Op::ConstantNull && is_transparent(inst);
    return is_zero ? Holders{make_null(module, scalar_type(module, inst.type))} : Holders{{}, lane};
  }
  if (inst.op == Op::Undef) return {};
  const bool is_taken = inst.op == Op::CompositeExtract && is_transparent(inst) &&
                        facts_of(module, inst.operand(0)).is_vector();
  return {lane.value, is_taken ? Lane{inst.operand(0), inst.literal(0)} : Lane()};
}

/// The lane of a vector that `lane` is a direct copy of, or else itself.
Lane one_step_back(const Module& module, Lane lane) {
  const Inst& inst = module[lane.value];
  if (!is_transparent(inst) || inst.op == Op::CompositeExtract ||
      !analysis::moves_vector_lanes(module, inst.spec()))
    return lane;
  const Lane source = analysis::source_of(module, inst.spec(), lane.index);
  return facts_of(module, source.value).is_vector() ? source : lane;
}

/// The ways to spell a list of lanes. Each returns false if it cannot.
class Speller {
 public:
  Speller(Module& module, Value type, const Lanes& lanes)
      : module_(module), type_(type), lanes_(lanes) {}

  InstSpec spec(Flags flags) const { return {op_, type_, operands_, literals_, flags}; }

  /// The vector, or constant, that already has these lanes.
  Value existing() const {
    const Holders* defined = std::ranges::find_if_not(lanes_, &Holders::is_undefined);
    if (defined == lanes_.end()) return make_undef(module_, type_);
    if (defined->vector.value)
      return holds_whole(defined->vector.value, 0, type_) ? defined->vector.value : Value();
    LaneBits bits{};
    for (uint32_t i = 0; i < lanes_.size(); ++i) {
      const std::optional<uint64_t> known = known_bits(module_, lanes_[i].scalar);
      if (!known && !lanes_[i].is_undefined()) return {};
      bits[i] = known.value_or(0);
    }
    return make_constant(module_, type_, bits);
  }

  bool as_construct(bool may_use_extracts) {
    start(Op::CompositeConstruct);
    for (uint32_t i = 0; i < lanes_.size();) {
      const Holders& lane = lanes_[i];
      if (lane.vector.value && holds_whole(lane.vector.value, i, module_[lane.vector.value].type)) {
        operands_.push_back(lane.vector.value);
        i += facts_of(module_, lane.vector.value).lanes;
        continue;
      }
      if (lane.vector.value && !(lane.scalar && may_use_extracts)) return false;
      operands_.push_back(lane.scalar);
      ++i;
    }
    // Any value will do for an undefined lane, and a neighbour costs nothing.
    Value filler;
    for (const Value part : operands_) {
      if (facts_of(module_, part).is_scalar()) filler = part;
    }
    for (Value& part : operands_) {
      if (!part) part = filler ? filler : make_undef(module_, scalar_type(module_, type_));
    }
    return true;
  }

  bool as_shuffle() {
    start(Op::VectorShuffle);
    LaneBits constants{};
    bool has_constants = false;
    for (uint32_t i = 0; i < lanes_.size(); ++i) {
      const Holders& lane = lanes_[i];
      if (lane.vector.value) {
        if (std::ranges::find(operands_, lane.vector.value) == operands_.end()) {
          operands_.push_back(lane.vector.value);
        }
      } else if (lane.scalar) {
        const std::optional<uint64_t> bits = known_bits(module_, lane.scalar);
        if (!bits) return false;
        constants[i] = *bits;
        has_constants = true;
      }
    }
    if (operands_.empty() || operands_.size() + (has_constants ? 1 : 0) > 2) return false;
    if (operands_.size() == 1) {
      operands_.push_back(has_constants ? make_constant(module_, type_, constants) : operands_[0]);
    }
    const uint32_t second = facts_of(module_, operands_[0]).lanes;
    for (uint32_t i = 0; i < lanes_.size(); ++i) {
      const Holders& lane = lanes_[i];
      if (lane.vector.value) {
        literals_.push_back(lane.vector.index + (lane.vector.value == operands_[0] ? 0 : second));
      } else {
        literals_.push_back(lane.scalar ? second + i : 0);
      }
    }
    return true;
  }

  bool as_insert() {
    start(Op::CompositeInsert);
    for (const Holders& base : lanes_) {
      if (module_[base.vector.value].type != type_) continue;
      literals_.clear();
      for (uint32_t i = 0; i < lanes_.size(); ++i) {
        if (!lanes_[i].allows({base.vector.value, i})) literals_.push_back(i);
      }
      if (literals_.size() != 1 || !lanes_[literals_[0]].scalar) continue;
      operands_.push_back(lanes_[literals_[0]].scalar);
      operands_.push_back(base.vector.value);
      return true;
    }
    return false;
  }

 private:
  void start(Op op) {
    op_ = op;
    operands_.clear();
    literals_.clear();
  }

  /// Whether `vector` has the type `type`, and all its lanes come in order from `first` on.
  bool holds_whole(Value vector, uint32_t first, Value type) const {
    const uint32_t count = facts(module_, type).lanes;
    if (module_[vector].type != type || first + count > lanes_.size()) return false;
    for (uint32_t i = 0; i < count; ++i) {
      if (!lanes_[first + i].allows({vector, i})) return false;
    }
    return true;
  }

  Module& module_;
  Value type_;
  const Lanes& lanes_;
  Op op_ = Op::Nop;
  InlineVector<Value, kMaxLanes> operands_;
  InlineVector<uint32_t, kMaxLanes> literals_;
};

/// Lanes extracted one by one from the same column of a matrix, or other nested vector, are traced
/// to that vector, which takes one extract in place of several.
void share_nested_vectors(FoldingBuilder& builder, Lanes& lanes) {
  const Module& module = builder.module();
  const auto is_nested = [&](const Holders& lane) {
    const Inst& inst = module[lane.scalar];
    return !lane.vector.value && inst.op == Op::CompositeExtract && inst.literal_count > 1 &&
           is_transparent(inst);
  };
  if (!std::ranges::all_of(lanes, is_nested)) return;
  const Inst& first = module[lanes[0].scalar];
  const Words path = first.literals().first(first.literal_count - 1);
  for (const Holders& lane : lanes) {
    const Inst& inst = module[lane.scalar];
    if (inst.operand(0) != first.operand(0) ||
        !std::ranges::equal(inst.literals().first(inst.literal_count - 1), path)) {
      return;
    }
  }
  const Value type = type_at(module, module[first.operand(0)].type, path);
  if (!facts(module, type).is_vector()) return;
  const Value vector =
      builder.find_or_insert({Op::CompositeExtract, type, {first.operand(0)}, path});
  for (Holders& lane : lanes) lane = {lane.scalar, {vector, module[lane.scalar].literals().back()}};
}

/// Nothing if the lanes cannot be spelt as one instruction, and null if `spec` is the best way.
std::optional<Value> respell(FoldingBuilder& builder, const InstSpec& spec, const Lanes& lanes) {
  Speller speller(builder.module(), spec.type, lanes);
  if (const Value existing = speller.existing()) return existing;
  // Forms that need no extract come first, so that the extracts may die.
  if (!speller.as_construct(false) && !speller.as_shuffle() && !speller.as_insert() &&
      !speller.as_construct(true)) {
    return std::nullopt;
  }
  const InstSpec best = speller.spec(spec.flags);
  const bool is_unchanged = best.op == spec.op &&
                            std::ranges::equal(best.operands, spec.operands) &&
                            std::ranges::equal(best.literals, spec.literals);
  return is_unchanged ? Value() : builder.find_or_insert(best);
}

/// A shuffle whose origins are too many to spell may still be a copy, or skip its operands.
Value respell_nearby(FoldingBuilder& builder, const InstSpec& spec) {
  const Module& module = builder.module();
  Lanes direct;
  Lanes earlier;
  InlineVector<Value, kMaxLanes> skipped;
  for (uint32_t i = 0; i < spec.literals.size(); ++i) {
    direct.push_back({{}, analysis::source_of(module, spec, i)});
    earlier.push_back({{}, one_step_back(module, direct[i].vector)});
    if (earlier[i].vector != direct[i].vector) skipped.push_back(direct[i].vector.value);
  }
  const bool skips_in_part = std::ranges::any_of(earlier, [&](const Holders& lane) {
    return std::ranges::count(skipped, lane.vector.value) != 0;
  });
  const std::optional<Value> best = skips_in_part ? std::nullopt : respell(builder, spec, earlier);
  return best ? *best : respell(builder, spec, direct).value_or(Value());
}

}  // namespace

Value fold_vector(FoldingBuilder& builder, const InstSpec& spec) {
  Module& module = builder.module();
  if (!analysis::moves_vector_lanes(module, spec)) return {};
  Lanes lanes;
  for (uint32_t i = 0; i < facts(module, spec.type).lanes; ++i) {
    lanes.push_back(trace(module, analysis::source_of(module, spec, i)));
  }
  share_nested_vectors(builder, lanes);
  if (const std::optional<Value> best = respell(builder, spec, lanes)) return *best;
  return spec.op == Op::VectorShuffle ? respell_nearby(builder, spec) : Value();
}

Value fold_lane_choice(FoldingBuilder& builder, const InstSpec& spec) {
  const std::optional<LaneBits> choices = known_lanes(builder.module(), spec.operands[0]);
  const uint32_t count = facts_of(builder.module(), spec.operands[0]).lanes;
  if (!choices || count == 1) return {};
  InlineVector<uint32_t, kMaxLanes> picks;
  for (uint32_t i = 0; i < count; ++i) picks.push_back((*choices)[i] != 0 ? i : count + i);
  return builder.build({Op::VectorShuffle, spec.type, spec.operands.subspan(1), picks, spec.flags});
}

Value fold_lane(FoldingBuilder& builder, Value vector, uint32_t index, Flags flags) {
  Module& module = builder.module();
  const Holders lane = trace(module, {vector, index});
  const Value type = scalar_type(module, module[vector].type);
  if (lane.is_undefined()) return make_undef(module, type);
  if (lane.scalar) return lane.scalar;
  if (lane.vector.value == vector) return {};
  return builder.find_or_insert(
      {Op::CompositeExtract, type, {lane.vector.value}, {lane.vector.index}, flags});
}

}  // namespace sinter::rewrite
