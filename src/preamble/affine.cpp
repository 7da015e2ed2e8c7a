// A chain of steps that each combine one varying lane with uniform ones is x * a + b, for some
// uniform a and b: one instruction on a GPU.
//
//     x / u                =>  x * (1 / u)
//     (x - 0.5) * u + v    =>  x * u + (v - 0.5 * u)
//     c ? x * u : x        =>  x * (c ? u : 1)
//
// A sum is multiplied out only if its offset or the factor is a constant, or (x - u) * v would not
// be zero where x is u. Nor is it if the factor may be infinite, which would give NaN for a step.

#include <algorithm>
#include <cmath>
#include <optional>

#include "analysis/memory.hpp"
#include "ir/constants.hpp"
#include "ir/walk.hpp"
#include "preamble/draft.hpp"
#include "preamble/regroup.hpp"
#include "rewrite/compute/compute.hpp"

namespace sinter::preamble {
namespace {

using namespace ir;

/// A uniform scalar of the stage. Null stands for a scale of 1, or an offset of 0.
struct Coefficient {
  Value value;
  bool is_constant = true;
  bool is_finite = true;
};

struct Form {
  /// The index of x among the origins.
  uint32_t base = 0;
  Coefficient scale;
  Coefficient offset;
  /// The instructions that it takes as it is written, with any uniform work that hides in them.
  uint32_t cost = 0;
};

/// A lane that is computed, rather than moved from another.
struct Origin {
  Source source;
  uint32_t uses = 0;
  std::optional<Form> form;
};

class AffineChains {
 public:
  AffineChains(ir::Module& module, const Twins& twins, Regrouping& edits)
      : module_(module), twins_(twins), edits_(edits) {}

  void run() {
    for_each_function(module_, [&](Value /*value*/, const Inst& function) {
      walk(module_, function.body(), [&](Value value, const Inst& inst) { trace(value, inst); });
      walk(module_, function.body(), [&](Value value, const Inst& inst) { visit(value, inst); });
    });
  }

 private:
  /// A scalar stands for itself in every lane.
  uint32_t origin_of(Value value, uint32_t lane) {
    const uint32_t count = lanes_in(module_, value);
    if (first_lane_.get(value) == 0) {
      first_lane_[value] = static_cast<uint32_t>(lanes_.size());
      for (uint32_t i = 0; i < count; ++i) {
        lanes_.push_back(static_cast<uint32_t>(origins_.size()));
        origins_.push_back({{value, i}});
      }
    }
    return lanes_[first_lane_.get(value) + (count == 1 ? 0 : lane)];
  }

  bool is_finite(Value value) const { return module_.is_global(value) || finite_.contains(value); }

  /// The application's data is taken to be finite, and so is plain arithmetic on it.
  bool keeps_finite(const Inst& inst) const {
    switch (inst.op) {
      case Op::Load: {
        using enum grammar::StorageClass;
        const grammar::StorageClass storage = analysis::storage_of(module_, inst.pointer());
        return storage == Uniform || storage == PushConstant || storage == UniformConstant;
      }
      case Op::FDiv: return is_finite(inst.operand(0)) && is_constant(module_[inst.operand(1)]);
      case Op::GlslSin:
      case Op::GlslCos: return true;
      case Op::Bitcast:
      case Op::GlslLdexp:
      case Op::GlslMatrixInverse:
      case Op::GlslNormalize:
      case Op::GlslUnpackHalf2x16: return false;
      default:
        return inst.has(Trait::Pure) && !inst.has(Trait::Costly) &&
               std::ranges::all_of(inst.operands(), [&](Value v) { return is_finite(v); });
    }
  }

  void trace(Value value, const Inst& inst) {
    if (keeps_finite(inst)) finite_.insert(value);
    const auto sources = moved_lanes(module_, inst);
    InlineVector<uint32_t, kMaxScalars> moved;
    for (const Source& source : sources) {
      if (source.value) moved.push_back(origin_of(source.value, source.lane));
    }
    if (!moved.empty() && moved.size() == sources.size() && !inst.decorations) {
      first_lane_[value] = static_cast<uint32_t>(lanes_.size());
      lanes_.insert(lanes_.end(), moved.begin(), moved.end());
      return;
    }
    const bool by_lane = is_lanewise(module_, inst);
    for (const Value operand : inst.operands()) {
      for (uint32_t lane = 0; lane < lanes_in(module_, by_lane ? value : operand); ++lane) {
        const uint32_t origin = origin_of(operand, lane);
        ++origins_[origin].uses;
      }
    }
  }

  void visit(Value value, const Inst& inst) {
    if (!edits_.may_change(value) || facts(module_, inst.type).lanes == 0 ||
        !is_lanewise(module_, inst)) {
      return;
    }
    builder_.move_before(value);
    real_ = scalar_type(module_, inst.type);
    Lanes lanes;
    for (uint32_t lane = 0; lane < lanes_in(module_, value); ++lane) {
      std::optional<Form> form = twins_.get(value, lane) ? std::nullopt : form_of(inst, lane);
      // Chains of constants alone are left to the driver.
      const bool gains =
          form && form->cost > 1 && !(form->scale.is_constant && form->offset.is_constant);
      lanes.push_back(gains ? build(*form) : Value());
      if (gains) form->cost = 1;
      const uint32_t origin = origin_of(value, lane);
      origins_[origin].form = form;
    }
    const auto kept = static_cast<uint32_t>(std::ranges::count(lanes, Value()));
    if (kept == lanes.size()) return;
    const Value original = kept != 0 ? builder_.insert(inst.spec()) : Value();
    for (uint32_t lane = 0; lane < lanes.size(); ++lane) {
      if (!lanes[lane]) lanes[lane] = take_lane(builder_, original, lane);
    }
    edits_.change(value, lanes.size() == 1 ? Op::CopyObject : Op::CompositeConstruct, lanes);
  }

  Value build(const Form& form) {
    const Source x = origins_[form.base].source;
    Value result = take_lane(builder_, x.value, x.lane);
    if (form.scale.value) result = builder_.build(Op::FMul, real_, {result, form.scale.value});
    if (form.offset.value) result = builder_.build(Op::FAdd, real_, {result, form.offset.value});
    return result;
  }

  std::optional<Form> form_of(const Inst& inst, uint32_t lane) {
    uint32_t varying_count = 0;
    uint32_t varying = 0;
    for (uint32_t i = 0; i < inst.operand_count; ++i) {
      if (is_uniform(inst.operand(i), lane)) continue;
      ++varying_count;
      varying = i;
    }
    const auto operand = [&](uint32_t i) { return absorbed(inst.operand(i), lane); };
    const auto uniform = [&](uint32_t i) { return coefficient(inst.operand(i), lane); };
    if (inst.op == Op::Select && varying_count == 2 && is_uniform(inst.operand(0), lane)) {
      return chosen(uniform(0), operand(1), operand(2));
    }
    if (varying_count != 1) return std::nullopt;
    const Value x = inst.operand(varying);
    switch (inst.op) {
      case Op::FNegate: return negated(operand(0));
      case Op::FAdd:
      case Op::FSub: {
        if (is_large(inst.operand(1 - varying))) return std::nullopt;
        const Coefficient term = uniform(1 - varying);
        if (inst.op == Op::FAdd) return shifted(operand(varying), term);
        return varying == 0 ? shifted(operand(0), opposite(term))
                            : shifted(negated(operand(1)), term);
      }
      case Op::FMul:
      case Op::VectorTimesScalar: return scaled(x, lane, uniform(1 - varying));
      case Op::FDiv: {
        if (varying != 0) return std::nullopt;
        const Coefficient reciprocal = apply(Op::FDiv, number(1), uniform(1));
        Form form = scaled(x, lane, reciprocal);
        form.cost += reciprocal.is_constant ? 0 : 1;
        return form;
      }
      case Op::GlslFMix: {
        if (varying == 2) {
          const Coefficient from = uniform(0);
          return mixed(x, lane, apply(Op::FSub, uniform(1), from), from);
        }
        const Coefficient t = uniform(2);
        const std::array weights = {apply(Op::FSub, number(1), t), t};
        return mixed(x, lane, weights[varying],
                     apply(Op::FMul, uniform(1 - varying), weights[1 - varying]));
      }
      default: return std::nullopt;
    }
  }

  uint32_t lane_of(Value value, uint32_t lane) const {
    return lanes_in(module_, value) == 1 ? 0 : lane;
  }
  bool is_uniform(Value value, uint32_t lane) const {
    return static_cast<bool>(twins_.get(value, lane_of(value, lane)));
  }

  /// Adding so large a constant may be a way to round.
  bool is_large(Value value) const {
    constexpr double kLargest = 256;
    return std::ranges::any_of(known_lanes(module_, value).value_or(LaneBits()), [](uint64_t bits) {
      return std::abs(rewrite::decode_float(bits, 32)) > kLargest;
    });
  }

  /// The steps that lead to a lane, if they go once its one user takes them over.
  Form absorbed(Value value, uint32_t lane) {
    const uint32_t index = origin_of(value, lane);
    const Origin& origin = origins_[index];
    return origin.uses == 1 && origin.form ? *origin.form : Form{index};
  }

  Coefficient coefficient(Value value, uint32_t lane) {
    const uint32_t index = origin_of(value, lane);
    const Value origin = origins_[index].source.value;
    return {take_lane(builder_, value, lane_of(value, lane)), module_.is_global(origin),
            is_finite(origin)};
  }
  Coefficient number(double value) {
    return {make_scalar(module_, real_, rewrite::encode_float(value, 32))};
  }
  Coefficient or_else(Coefficient c, double value) { return c.value ? c : number(value); }
  Coefficient apply(Op op, Coefficient a, Coefficient b) {
    return {builder_.build(op, real_, {a.value, b.value}), a.is_constant && b.is_constant,
            a.is_finite && (op == Op::FDiv ? b.is_constant : b.is_finite)};
  }
  Coefficient opposite(Coefficient c) {
    if (c.value) c.value = builder_.build(Op::FNegate, real_, {c.value});
    return c;
  }

  Form negated(Form form) {
    form.scale = opposite(or_else(form.scale, 1));
    form.offset = opposite(form.offset);
    return form;
  }

  /// An addition fuses with a multiplication just before it.
  Form shifted(Form form, Coefficient term) {
    if (form.offset.value || form.cost == 0) ++form.cost;
    form.offset = form.offset.value ? apply(Op::FAdd, form.offset, term) : term;
    return form;
  }

  Form scaled(Value value, uint32_t lane, Coefficient factor) {
    Form form = absorbed(value, lane);
    if (form.offset.value &&
        !(factor.is_finite && (form.offset.is_constant || factor.is_constant))) {
      form = {origin_of(value, lane)};
    }
    form.scale = form.scale.value ? apply(Op::FMul, form.scale, factor) : factor;
    if (form.offset.value) form.offset = apply(Op::FMul, form.offset, factor);
    ++form.cost;
    return form;
  }

  Form mixed(Value value, uint32_t lane, Coefficient factor, Coefficient term) {
    Form form = shifted(scaled(value, lane, factor), term);
    ++form.cost;
    return form;
  }

  std::optional<Form> chosen(Coefficient condition, const Form& yes, const Form& no) {
    if (yes.base != no.base) return std::nullopt;
    const auto select = [&](Coefficient a, Coefficient b, double usual) {
      if (!a.value && !b.value) return a;
      const std::array operands = {condition.value, or_else(a, usual).value,
                                   or_else(b, usual).value};
      return Coefficient{builder_.build(Op::Select, real_, operands), false,
                         a.is_finite && b.is_finite};
    };
    return Form{yes.base, select(yes.scale, no.scale, 1), select(yes.offset, no.offset, 0),
                yes.cost + no.cost + 1};
  }

  ir::Module& module_;
  const Twins& twins_;
  Regrouping& edits_;
  Builder builder_{module_};
  Value real_;
  IdSet<Value> finite_;
  std::vector<Origin> origins_;
  /// The origin of every lane, after one entry that is not used; and each value's first.
  std::vector<uint32_t> lanes_ = {0};
  IdMap<Value, uint32_t> first_lane_;
};

}  // namespace

void collapse_affine_chains(ir::Module& module, const Twins& twins, Regrouping& edits) {
  AffineChains(module, twins, edits).run();
}

}  // namespace sinter::preamble
