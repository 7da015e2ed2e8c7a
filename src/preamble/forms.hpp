// A scalar as x * scale + offset, which a GPU computes in one instruction. Each operation on such
// forms gives another, with a tally of the instructions that building it would save.
#pragma once

#include <cstdint>
#include <optional>

#include "ir/builder.hpp"
#include "preamble/origins.hpp"

namespace sinter::preamble {

/// In parts of an instruction, which the lanes of a vector may share.
using Work = int32_t;
inline constexpr Work kInstruction = 144;

/// A scalar that is uniform, or else the same for all the lanes of a vector. Null stands for a
/// scale of 1, or an offset of 0.
struct Coefficient {
  ir::Value value;
  bool is_moderate = true;
  bool is_uniform = true;
  bool is_splat = true;
  /// What each lane pays to compute it from those that the stage had.
  Work work = 0;
};

struct Form {
  OriginId base;
  Coefficient scale;
  Coefficient offset;
  /// If this is set, the form is `scale` where it holds, and `offset` elsewhere.
  ir::Value condition;
  /// The instructions that go if the form is used, less those that were added to make x.
  Work saving = 0;
  /// The stage's own scalar of this value, if there is one.
  OriginId original;
  /// Whether an addition would fuse with x; and with the code as it was written.
  bool base_is_product = false;
  bool ends_in_product = false;
  /// Whether x is new code, that nothing uses yet.
  bool is_tentative = false;
};

/// How much the use of a result lets a sum be multiplied out.
enum class Slack : uint8_t {
  /// What was exactly zero must stay so.
  None,
  Usual,
  /// For a texture coordinate, which need not be exactly zero and is no use if infinite.
  Any,
};

/// New code goes where the builder stands. What no form is built from stays dead.
class Forms {
 public:
  Forms(ir::Builder& builder, Origins& origins) : builder_(builder), origins_(origins) {}

  /// For a result of the float type `real`, in which so many lanes share coefficients.
  void start(ir::Value real, uint32_t lanes) {
    real_ = real;
    lanes_ = static_cast<Work>(lanes);
  }
  Work share() const { return kInstruction / lanes_; }

  ir::Value scalar(OriginId origin);
  ir::Value apply(ir::Op op, ir::Values operands) { return builder_.build(op, real_, operands); }
  Coefficient number(double value);
  std::optional<double> known(const Coefficient& c) const;
  Coefficient combine(ir::Op op, std::initializer_list<Coefficient> operands);

  /// The instructions that `build` takes.
  Work price(const Form& form) const;
  Work gain(const Form& form) const { return form.saving - price(form); }
  ir::Value build(const Form& form);
  /// With new code as its x.
  Form from(ir::Value base, Work saving);

  Form negated(Form form);
  Form shifted(Form form, const Coefficient& term);
  Form scaled(Form form, const Coefficient& factor, Slack slack = Slack::Usual);
  Form sum(Form a, Form b);
  Form product(Form a, Form b);
  Form quotient(Form a, Form b);
  Form reciprocal(Form form);
  Form absolute(Form form);
  /// `op` is Select or FMix, and both forms have one x.
  Form blend(ir::Op op, const Coefficient& selector, const Form& first, const Form& second);
  /// With no offset, or with nothing but x.
  Form as_multiple(const Form& form);
  Form settled(const Form& form);

 private:
  Coefficient or_else(const Coefficient& c, double value) { return c.value ? c : number(value); }
  Coefficient times(const Coefficient& a, const Coefficient& b);
  Coefficient plus(const Coefficient& a, const Coefficient& b);
  bool is_unit(const Coefficient& scale) const;
  bool may_multiply_out(const Coefficient& offset, const Coefficient& factor, Slack slack);
  bool may_divide(const Coefficient& scale, const Coefficient& by) const;
  ir::Value term(OriginId base, const Coefficient& scale);
  Form masked(Form mask, const Form& form);

  ir::Builder& builder_;
  Origins& origins_;
  ir::Value real_;
  Work lanes_ = 1;
};

}  // namespace sinter::preamble
