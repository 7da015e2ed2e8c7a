// Shaders make noise by scaling a number up and keeping only its low digits:
//
//     fract(sin(x) * 43758.5453)
//
// One unit in the last place of x then gives another picture. No preamble can round as the shader
// would have, since a driver reorders sums and products as it likes, and differently in each
// shader. So arithmetic that goes into such a hash is neither moved nor regrouped, unless it is
// first mixed with an interpolated input, whose last bits nothing can rely on.
//
// Value noise suffers most: it has seams unless hash(i + 1) in one cell is hash(i) in the next.
//
// The size of a value is guessed from the constants in it, first to last, and its rounding error
// is in proportion. Its gain estimates how far that error is magnified on the way to a periodic
// function, and is worked out from last to first.

#include "preamble/noise.hpp"

#include <algorithm>
#include <cmath>

#include "analysis/call_graph.hpp"
#include "analysis/memory.hpp"
#include "eval/compute.hpp"
#include "ir/constants.hpp"
#include "ir/decorations.hpp"
#include "ir/walk.hpp"
#include "preamble/lanes.hpp"

namespace sinter::preamble {
namespace {

using namespace ir;

/// This makes an error of 2^-24 as large as a step of a 14-bit colour.
constexpr double kNoisy = 1024;
/// A fraction that goes into another is one round of a hash, whatever it is multiplied by.
constexpr double kRound = 32;
/// The size of a whole number, which is mostly the index of a pixel or a cell.
constexpr double kCell = 32;

bool is_product(Op op) {
  return op == Op::FMul || op == Op::VectorTimesScalar || op == Op::GlslFma || op == Op::Dot;
}

bool is_stepped(Op op) { return op == Op::GlslFloor || op == Op::GlslCeil || op == Op::GlslStep; }

class Gains {
 public:
  explicit Gains(const Stage& stage) : module_(*stage.module) {
    for (const Value value : module_.insts(Section::Globals)) {
      if (stage.flag == static_cast<uint32_t>(ShaderStage::Fragment) && is_interpolated(value)) {
        loose_.insert(value);
      }
    }
    for (const Feed& feed : stage.feeds) {
      if (!feed.interpolation) loose_.erase(feed.input);
    }
    const analysis::CallGraph graph(module_);
    for (const uint32_t index : graph.callers_first()) {
      const Value function = graph[index].function;
      walk(module_, module_[function].body(), [&](Value value, const Inst& inst) {
        if (inst.op == Op::ReturnValue) returns_from_[value] = function;
        trace(value, inst);
      });
    }
  }

  double of(Value value) const { return gains_.get(value); }
  bool is_noisy(Value value) const {
    return of(value) * std::max(1.0, sizes_.get(value)) >= kNoisy;
  }
  void raise(Value value, double gain) {
    if (gain > of(value) && is_float(value) && !loose_.contains(value)) {
      gains_[value] = std::min(gain, kNoisy);
    }
  }

  /// The second round carries gains around loops, from loads to stores, and into callees.
  void spread() {
    for (int round = 0; round < 2; ++round) {
      for (size_t i = code_.size(); i-- != 0;) {
        if (!loose_.contains(code_[i])) visit(code_[i], module_[code_[i]]);
      }
    }
  }

 private:
  bool is_float(Value value) const {
    return lanes_in(module_, value) != 0 &&
           column_facts(module_, module_[value].type).kind == ScalarKind::Float;
  }

  bool is_interpolated(Value variable) const {
    const Inst& inst = module_[variable];
    return inst.op == Op::Variable && inst.storage_class() == grammar::StorageClass::Input &&
           !has_decoration(module_, variable, grammar::Decoration::Flat) &&
           !has_decoration(module_, variable, grammar::Decoration::BuiltIn);
  }

  void trace(Value value, const Inst& inst) {
    code_.push_back(value);
    if (is_float(value)) sizes_[value] = std::min(size_of_result(inst), kNoisy);
    const auto is_loose = [&](Value operand) { return loose_.contains(operand); };
    if (inst.op == Op::Jump) {
      for (const Value param : module_[inst.target()].params) {
        if (is_loose(inst.operand(module_[param].position()))) loose_.insert(param);
      }
    } else if ((is_float(value) || inst.is_access_chain()) && !is_stepped(inst.op) &&
               std::ranges::any_of(inst.operands(), is_loose)) {
      loose_.insert(value);
    }
  }

  /// That of the largest lane, if it is a constant.
  double size(Value value) const {
    const std::optional<LaneBits> known = known_lanes(module_, value);
    if (!known || facts_of(module_, value).width != 32) return std::max(1.0, sizes_.get(value));
    double most = 0;
    for (const uint64_t bits : *known) {
      most = std::max(most, std::abs(eval::decode_float(bits, 32)));
    }
    return most;
  }

  double size_of_result(const Inst& inst) const {
    if (is_product(inst.op)) return size(inst.operand(0)) * size(inst.operand(1));
    if (inst.op == Op::FDiv) return size(inst.operand(0)) / std::max(1.0, size(inst.operand(1)));
    if (inst.op == Op::GlslFloor) return kCell;
    double most = 1;
    if (inst.op == Op::FAdd || inst.op == Op::FSub || !moved_lanes(module_, inst).empty()) {
      for (const Value operand : inst.operands()) most = std::max(most, size(operand));
    }
    return most;
  }

  /// A variable has the gain of what is loaded from it, and a function that of its result.
  void raise_holder(Value holder, double gain) {
    if (gain > of(holder)) gains_[holder] = gain;
  }

  void visit_call(const Inst& call, double gain) {
    raise_holder(call.callee(), gain);
    for (const Value param : module_[module_[call.callee()].body()].params) {
      const Value argument = call.operand(1 + module_[param].position());
      if (is_pointer(module_[module_[param].type])) {
        const Value root = analysis::root_of(module_, argument);
        raise_holder(root, of(param));
        raise_holder(param, of(root));
      } else {
        raise(argument, of(param));
      }
    }
  }

  void visit(Value value, const Inst& inst) {
    double gain = of(value);
    switch (inst.op) {
      case Op::Jump:
        for (const Value param : module_[inst.target()].params) {
          raise(inst.operand(module_[param].position()), of(param));
        }
        return;
      case Op::FunctionCall: return visit_call(inst, gain);
      case Op::ReturnValue: return raise(inst.operand(0), of(returns_from_.get(value)));
      case Op::Load: return raise_holder(analysis::root_of(module_, inst.pointer()), gain);
      case Op::Store:
        return raise(inst.stored_value(), of(analysis::root_of(module_, inst.pointer())));
      case Op::GlslFract: gain = std::max(1.0, gain * kRound); break;
      case Op::FMod:
      case Op::GlslSin:
      case Op::GlslCos: gain = std::max(1.0, gain); break;
      default:
        if (is_stepped(inst.op) || (!inst.has(Trait::Pure) && inst.op != Op::Param)) return;
    }
    for (uint32_t i = 0; i < inst.operand_count; ++i) {
      const bool is_factor = gain != 0 && is_product(inst.op) && i < 2;
      raise(inst.operand(i), is_factor ? gain * std::max(1.0, size(inst.operand(1 - i))) : gain);
    }
  }

  const ir::Module& module_;
  /// Callers first.
  std::vector<Value> code_;
  /// What changes with the last bit of an interpolated input.
  IdSet<Value> loose_;
  IdMap<Value, double> gains_;
  /// Of the floats that are computed.
  IdMap<Value, double> sizes_;
  IdMap<Value, Value> returns_from_;
};

}  // namespace

void find_noise(std::span<Stage> stages) {
  std::vector<std::pair<Value, double>> outputs;
  for (size_t i = stages.size(); i-- != 0;) {
    Stage& stage = stages[i];
    Gains gains(stage);
    for (const auto& [stored, gain] : outputs) gains.raise(stored, gain);
    gains.spread();
    for (uint32_t index = 1; index < stage.module->value_count(); ++index) {
      if (gains.is_noisy(Value(index))) stage.noisy.insert(Value(index));
    }
    outputs.clear();
    for (const Feed& feed : stage.feeds) outputs.emplace_back(feed.stored, gains.of(feed.input));
  }
}

bool is_reproducible(Op op) {
  using enum Op;
  constexpr std::array kOps = {Bitcast,  ConvertSToF, ConvertUToF, FNegate,  Select,   GlslCeil,
                               GlslFAbs, GlslFClamp,  GlslFloor,   GlslFMax, GlslFMin, GlslStep};
  return std::ranges::find(kOps, op) != kOps.end();
}

}  // namespace sinter::preamble
