#include "preamble/derived.hpp"

#include <algorithm>
#include <cmath>

#include "eval/compute.hpp"
#include "ir/walk.hpp"

namespace sinter::preamble {
namespace {

using namespace ir;

/// A lane of the producer as x * scale + offset.
struct Line {
  Source x;
  Value scale;
  Value offset;
};

class Lines {
 public:
  Lines(const Stage& producer, const Twins& twins, Draft& draft)
      : module_(*producer.module),
        twins_(twins),
        builder_(draft.builder()),
        real_(draft.module().intern({Op::TypeFloat, {}, {}, {32}})) {}

  Value apply(Op op, Value a, Value b) { return builder_.build(op, real_, {a, b}); }

  /// Whether dividing by it loses no more than a few bits.
  bool is_moderate(Value scale) const {
    const uint64_t bits = known_bits(builder_.module(), scale).value_or(0);
    const double size = std::abs(eval::decode_float(bits, 32));
    return size >= 0.25 && size <= 4;
  }
  /// Whether `to` can be had from `from` with the precision that it has now.
  bool follows(const Line& to, const Line& from) const {
    if (from.x.value != to.x.value || from.x.lane != to.x.lane) return false;
    // A large offset has swallowed the low bits of x, and an infinite one all of them.
    const std::optional<uint64_t> offset = known_bits(builder_.module(), from.offset);
    return offset && std::abs(eval::decode_float(*offset, 32)) <= 4 &&
           (from.scale == to.scale || is_moderate(from.scale));
  }
  Value number(double value) {
    return make_scalar(builder_.module(), real_, eval::encode_float(value, 32));
  }

  Line find(Source lane, int depth = 0) {
    constexpr int kMaxDepth = 32;
    const Inst& inst = module_[lane.value];
    const Line itself = {lane, number(1), number(0)};
    if (depth == kMaxDepth || inst.decorations || inst.flags.has(Flag::NoContraction))
      return itself;
    const auto sources = moved_lanes(module_, inst);
    if (!sources.empty()) {
      return sources[lane.lane].value ? find(sources[lane.lane], depth + 1) : itself;
    }
    const Op op = inst.op == Op::VectorTimesScalar ? Op::FMul : inst.op;
    if (op != Op::FAdd && op != Op::FSub && op != Op::FMul && op != Op::FDiv) return itself;

    const auto operand = [&](size_t i) {
      return Source{inst.operand(i), lanes_in(module_, inst.operand(i)) == 1 ? 0 : lane.lane};
    };
    const auto twin = [&](size_t i) { return twins_.get(operand(i).value, operand(i).lane); };
    if (twin(1)) {
      const Line line = find(operand(0), depth + 1);
      const bool scales = op == Op::FMul || op == Op::FDiv;
      return {line.x, scales ? apply(op, line.scale, twin(1)) : line.scale,
              apply(op, line.offset, twin(1))};
    }
    if (!twin(0) || op == Op::FDiv) return itself;
    const Line line = find(operand(1), depth + 1);
    const Value factor = op == Op::FMul ? twin(0) : number(op == Op::FSub ? -1 : 1);
    return {line.x, apply(Op::FMul, line.scale, factor), apply(op, twin(0), line.offset)};
  }

 private:
  const ir::Module& module_;
  const Twins& twins_;
  Builder& builder_;
  Value real_;
};

}  // namespace

std::vector<Derived> find_derived(const Stage& producer, const Twins& producer_twins,
                                  const Stage& consumer, Draft& draft) {
  if (!producer.may_round || !consumer.may_round) return {};
  using Output = std::pair<Feed, Line>;
  Lines lines(producer, producer_twins, draft);
  std::vector<Output> outputs;
  for (const Feed& feed : consumer.feeds) {
    if (feed.interpolation && !producer_twins.get(feed.stored, 0)) {
      outputs.emplace_back(feed, lines.find({feed.stored}));
    }
  }
  // The best bases come first: those with a plain scale, and of those the ones with no offset.
  std::ranges::stable_sort(outputs, {}, [&](const Output& output) {
    return std::pair(!lines.is_moderate(output.second.scale),
                     output.second.offset != lines.number(0));
  });

  std::vector<Output> bases;
  std::vector<Derived> derived;
  for (const Output& output : outputs) {
    const auto base = std::ranges::find_if(bases, [&](const Output& other) {
      return other.first.interpolation == output.first.interpolation &&
             lines.follows(output.second, other.second);
    });
    if (base == bases.end()) {
      bases.push_back(output);
      continue;
    }
    const Line& from = base->second;
    const Line& to = output.second;
    const Value scale =
        from.scale == to.scale ? lines.number(1) : lines.apply(Op::FDiv, to.scale, from.scale);
    derived.push_back(
        {output.first.input, base->first.input, scale,
         lines.apply(Op::FSub, to.offset, lines.apply(Op::FMul, from.offset, scale))});
  }
  return derived;
}

void derive_inputs(ir::Module& module, std::span<const Derived> inputs, const ir::Module& draft,
                   Twins& twins) {
  IdMap<Value, const Derived*> by_variable;
  for (const Derived& derived : inputs) by_variable[derived.input] = &derived;
  Builder builder(module);
  const auto visit = [&](Value value, const Inst& load) {
    const Derived* derived = load.op == Op::Load ? by_variable.get(load.pointer()) : nullptr;
    if (derived == nullptr) return;
    builder.move_before(value);
    const auto stand_in = [&](Value twin) {
      const std::optional<uint64_t> bits = known_bits(draft, twin);
      if (bits) return make_scalar(module, load.type, *bits);
      const Value copy = builder.insert({Op::Undef, load.type});
      Lanes lanes;
      lanes.push_back(twin);
      twins.set(copy, lanes);
      return copy;
    };
    const Value base = builder.load(derived->base);
    const Value scaled = builder.build(Op::FMul, load.type, {base, stand_in(derived->scale)});
    module.define(value, {Op::FAdd, load.type, {scaled, stand_in(derived->offset)}});
  };
  for_each_function(
      module, [&](Value /*value*/, const Inst& function) { walk(module, function.body(), visit); });
}

}  // namespace sinter::preamble
