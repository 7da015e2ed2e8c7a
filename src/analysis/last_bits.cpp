// Levels spread from each magnifier back to whatever flows into it. A variable stands for all that
// is stored in it, and a function for all that it returns. A value is raised at most twice.

#include "analysis/last_bits.hpp"

#include <algorithm>
#include <array>

#include "analysis/lanes.hpp"
#include "analysis/memory.hpp"
#include "ir/types.hpp"
#include "ir/walk.hpp"

namespace sinter::analysis {
namespace {

using namespace ir;

bool gives_whole_numbers(Op op) {
  using enum Op;
  constexpr std::array kOps = {GlslFloor,     GlslCeil,    GlslTrunc,  GlslRound,
                               GlslRoundEven, ConvertSToF, ConvertUToF};
  return std::ranges::find(kOps, op) != kOps.end();
}

/// Whether it only tells on which side of an edge its operands lie, or in which texel. Nothing that
/// follows can see more of them than that.
bool only_decides(const Module& module, const Inst& inst) {
  if (inst.op == Op::GlslStep || inst.op == Op::GlslFSign) return true;
  if (!inst.has(Trait::Pure) || inst.operand_count == 0) return false;
  return facts(module, inst.type).kind == ScalarKind::Bool ||
         module[module[module.resolve(inst.operand(0))].type].op == Op::TypeSampledImage;
}

/// The operands near whose zero the result jumps, or is no longer finite. Shaders keep them off it
/// with an epsilon, which may be far less than their last bit.
Values operands_with_a_pole(const Inst& inst) {
  switch (inst.op) {
    case Op::FDiv: return inst.operands().subspan(1);
    case Op::GlslPow: return inst.operands().first(1);
    case Op::GlslAtan2:
    case Op::GlslInverseSqrt:
    case Op::GlslLog:
    case Op::GlslLog2:
    case Op::GlslNormalize:
    case Op::GlslSqrt: return inst.operands();
    default: return {};
  }
}

/// What `inst` itself does to the last bits of its operands.
Magnified magnification_by(const Module& module, const Inst& inst) {
  const auto operand = [&](size_t i) -> const Inst& {
    return module[module.resolve(inst.operand(i))];
  };
  switch (inst.op) {
    case Op::GlslFract:
    case Op::GlslModf:
    case Op::GlslModfStruct:
    case Op::GlslFrexp:
    case Op::GlslFrexpStruct:
    case Op::FMod:
    case Op::FRem:
    case Op::UMod:
    case Op::SMod:
    case Op::SRem:
    case Op::BitwiseAnd:
    case Op::BitwiseXor:
    case Op::BitFieldUExtract:
    case Op::BitFieldSExtract: return Magnified::ToADigit;
    case Op::Bitcast:
      return facts(module, operand(0).type).kind == ScalarKind::Float ? Magnified::ToADigit
                                                                      : Magnified::No;
    // A fraction, spelt out: x - floor(x), or x - float(int(x)).
    case Op::FSub: {
      if (!gives_whole_numbers(operand(1).op)) return Magnified::No;
      const Inst* source = &module[module.resolve(operand(1).operand(0))];
      if (source->op == Op::ConvertFToS || source->op == Op::ConvertFToU) {
        source = &module[module.resolve(source->operand(0))];
      }
      return source == &operand(0) ? Magnified::ToADigit : Magnified::No;
    }
    case Op::ConvertFToS:
    case Op::ConvertFToU:
    case Op::GlslFaceForward:
    case Op::GlslRefract: return Magnified::ToAStep;
    default:
      return gives_whole_numbers(inst.op) || only_decides(module, inst) ? Magnified::ToAStep
                                                                        : Magnified::No;
  }
}

}  // namespace

LastBits::LastBits(const Module& module) : module_(&module), levels_(module.value_count()) {
  for_each_function(module, [&](Value function, const Inst& header) {
    walk(module, header.body(), [&](Value /*value*/, const Inst& inst) {
      connect(function, inst);
      for (const Value operand : operands_with_a_pole(inst)) enqueue(operand, Magnified::ToAStep);
      const Magnified level = magnification_by(module, inst);
      if (level == Magnified::No) return;
      for (const Value operand : inst.operands()) enqueue(operand, level);
    });
  });
  spread();
}

void LastBits::raise(Value value, Magnified level) {
  enqueue(value, level);
  spread();
}

bool LastBits::rounds(const Module& module, const Inst& inst) {
  using enum Op;
  constexpr std::array kExact = {Load,     Undef,     Select,   Bitcast,  ImageFetch, FNegate,
                                 GlslFAbs, GlslFSign, GlslFMin, GlslFMax, GlslFClamp, GlslStep};
  const bool is_float =
      facts(module, inst.type).kind == ScalarKind::Float || module[inst.type].op == TypeMatrix;
  return is_float && !inst.has(Trait::Constant) && !gives_whole_numbers(inst.op) &&
         !only_copies(inst.op) && std::ranges::find(kExact, inst.op) == kExact.end();
}

void LastBits::connect(Value function, const Inst& inst) {
  const Module& module = *module_;
  const auto root = [&](Value pointer) { return root_of(module, module.resolve(pointer)); };
  switch (inst.op) {
    case Op::Jump:
      for (const Value param : module[inst.target()].params) {
        add_inflow(inst.operand(module[param].position()), param);
      }
      break;
    case Op::FunctionCall:
      for (const Value param : module[module[inst.callee()].body()].params) {
        const Value argument = inst.call_arguments()[module[param].position()];
        add_inflow(argument, param);
        if (is_pointer(module[module[param].type])) add_inflow(param, root(argument));
      }
      break;
    case Op::ReturnValue: add_inflow(inst.operand(0), function); break;
    case Op::Store:
    case Op::CopyMemory: add_inflow(inst.stored_value(), root(inst.pointer())); break;
    default: break;
  }
}

void LastBits::add_inflow(Value source, Value target) {
  inflows_.push_back({source, first_inflow_.get(target)});
  first_inflow_[target] = static_cast<uint32_t>(inflows_.size() - 1);
}

void LastBits::enqueue(Value value, Magnified level) {
  value = module_->resolve(value);
  if (level <= of(value)) return;
  levels_[value] = level;
  work_.push_back(value);
}

void LastBits::spread() {
  while (!work_.empty()) {
    const Value value = work_.back();
    work_.pop_back();
    const Magnified level = of(value);
    for (uint32_t at = first_inflow_.get(value); at != 0; at = inflows_[at].next) {
      enqueue(inflows_[at].source, level);
    }
    const Inst& inst = (*module_)[value];
    // An index only picks an element, and a call's arguments flow in by way of its callee.
    if (inst.is_access_chain() || inst.op == Op::FunctionCall) {
      enqueue(inst.operand(0), level);
    } else if (!only_decides(*module_, inst)) {
      for (const Value operand : inst.operands()) enqueue(operand, level);
    }
  }
}

}  // namespace sinter::analysis
