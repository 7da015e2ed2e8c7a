// Where this copy of BEFORE gives another value than BEFORE, no rewrite is bound to keep it.
#include <spirv/unified1/GLSL.std.450.h>

#include <algorithm>

#include "verify/arithmetic.hpp"
#include "verify/editor.hpp"

namespace sinter::device {
namespace {

using spv::Op;

/// A NaN that neither arithmetic nor the data holds, so that it is known where it is used.
constexpr std::uint32_t kUnset = 0x7fd157e4;
constexpr std::uint32_t kMagnitude = 0x7fffffff;
/// 2^126. Past it, a reciprocal may be flushed to zero, and Vulkan bounds no quotient.
constexpr std::uint32_t kHugeDivisor = 0x7e800000;
constexpr std::uint32_t kInfiniteBits = 0x7f800000;
/// A longer array is left unset: its initialiser would be slow to compile.
constexpr std::uint32_t kLongestArray = 256;

class Tainter {
 public:
  explicit Tainter(const Code& code) : code_(code), out_(code) {}

  Words run() {
    out_.copy_globals([&](Instruction& global) { set_unset(global, true); });
    taint_ = out_.counter();
    out_.copy_body([&](Instruction instruction) {
      set_unset(instruction, false);
      if (instruction.op == Op::OpStore) taint_store(instruction);
      if (computes(instruction)) {
        watch_operands(instruction);
        forgive(instruction);
      }
      out_.add(instruction);
    });
    return out_.finish();
  }

 private:
  bool is_single(Id type) const { return code_.shape(type).is_single(); }

  bool computes(const Instruction& instruction) const {
    const Op op = instruction.op;
    return (op >= Op::OpFNegate && op <= Op::OpDot) || op == Op::OpConvertFToS ||
           op == Op::OpConvertFToU || code_.glsl(instruction) != 0 ||
           (op >= Op::OpFOrdEqual && op <= Op::OpFUnordGreaterThanEqual);
  }

  /// Whether invocations share their outputs, so that an initialiser would race with their stores.
  bool shares_outputs() const {
    return std::ranges::any_of(code_.head(), [](const Instruction& instruction) {
      if (instruction.op != Op::OpEntryPoint) return false;
      using enum spv::ExecutionModel;
      const spv::ExecutionModel model{instruction.operands[0]};
      return model == TessellationControl || model == MeshEXT || model == MeshNV;
    });
  }

  /// A constant that is all `kUnset`, or zero if the type holds anything but 32-bit floats.
  Id unset(Id id) {
    const auto& [op, none, self, operands] = code_[id];
    if (op == Op::OpTypeFloat)
      return is_single(id) ? out_.declare(Op::OpConstant, id, {kUnset}) : 0;
    Words parts;
    if (op == Op::OpTypeVector || op == Op::OpTypeMatrix) {
      parts.assign(operands[1], unset(operands[0]));
    } else if (op == Op::OpTypeArray && code_.is_constant(operands[1]) &&
               code_.number(operands[1]) <= kLongestArray) {
      parts.assign(code_[operands[1]].operands.at(0), unset(operands[0]));
    } else if (op == Op::OpTypeStruct && !code_.decoration(id, spv::Decoration::Block)) {
      // An initialiser of gl_PerVertex would write the distances that the shader leaves alone.
      for (const Id member : operands) parts.push_back(unset(member));
    }
    if (parts.empty() || std::ranges::count(parts, 0) != 0) return 0;
    return out_.declare(Op::OpConstantComposite, id, parts);
  }

  /// Gives an undefined value, or a variable with no initialiser, the value `kUnset`.
  void set_unset(Instruction& instruction, bool is_global) {
    if (instruction.op == Op::OpVariable && instruction.operands.size() == 1) {
      using enum spv::StorageClass;
      const spv::StorageClass storage = code_.storage(instruction.id);
      if (storage != Function && storage != Private && (storage != Output || shares_outputs())) {
        return;
      }
      const Id value = unset(code_.pointee(instruction.id));
      if (value != 0) instruction.operands.push_back(value);
    }
    const Id value = instruction.op == Op::OpUndef ? unset(instruction.type) : 0;
    if (value == 0) return;
    if (is_global) {
      const Instruction like = out_.declaration(value);
      instruction.op = like.op;
      instruction.operands = like.operands;
    } else {
      instruction.op = Op::OpCopyObject;
      instruction.operands = {value};
    }
  }

  void taint_store(Instruction& store) {
    using enum spv::StorageClass;
    const spv::StorageClass storage = code_.storage(store.operands[0]);
    const Id pointee = code_.pointee(store.operands[0]);
    if (!is_single(pointee) || storage == Function || storage == Private) return;
    const Id word = bits_of(store.operands[1]);
    const Id type = out_.uint_type(lanes_);
    const Id nan = out_.splat(type, lanes_, out_.emit(Op::OpLoad, out_.uint_type(), {taint_}));
    const Id tainted = out_.emit(Op::OpBitwiseOr, type, {word, nan});
    store.operands[1] = out_.emit(Op::OpBitcast, pointee, {tainted});
  }

  void watch_operands(const Instruction& instruction) {
    const auto operands = std::span(instruction.operands).subspan(first_operand(instruction));
    for (const Id operand : operands) {
      if (!is_single(code_[operand].type) || code_.is_constant(operand)) continue;
      taint_if(is(Op::OpIEqual, magnitude_of(operand), kUnset));
    }
    if (!is_single(instruction.type)) return;
    if (instruction.op == Op::OpFDiv) {
      const Id divisor = magnitude_of(operands[1]);
      taint_if(both(is(Op::OpUGreaterThanEqual, divisor, kHugeDivisor),
                    is(Op::OpULessThan, divisor, kInfiniteBits)));
    }
    if (code_.glsl(instruction) == GLSLstd450Pow) {
      const Id base = operands[0];
      taint_if(against_zero(Op::OpFOrdLessThan, base));
      const Id is_zero = against_zero(Op::OpFOrdEqual, base);
      taint_if(both(is_zero, against_zero(Op::OpFOrdLessThanEqual, operands[1])));
    }
  }

  /// Changes the operands that would make a NaN of a product with zero, or of `x - x` or `x / x`.
  void forgive(Instruction& instruction) {
    if (!code_.shape(instruction.type).is_float) return;
    const auto operands = std::span(instruction.operands).subspan(first_operand(instruction));
    const Op op = instruction.op;
    const std::uint32_t glsl = code_.glsl(instruction);
    if (operands.size() < 2 || !code_.shape(code_[operands[0]].type).is_float) return;
    const Id a = operands[0];
    const Id b = operands[1];
    const Id type = code_[a].type;
    const auto replace = [&](Id& operand, Id condition, Id value) {
      operand = out_.emit(Op::OpSelect, type, {condition, value, operand});
    };
    if (op == Op::OpFMul || op == Op::OpDot || op == Op::OpVectorTimesScalar ||
        glsl == GLSLstd450Fma) {
      if (op == Op::OpVectorTimesScalar) {
        instruction.op = Op::OpFMul;
        operands[1] = out_.splat(type, code_.shape(type).lanes, b);
      }
      const Id a_is_zero = against_zero(Op::OpFOrdEqual, a);
      replace(operands[0], test(Op::OpFOrdEqual, operands[1], out_.zero(type)), out_.zero(type));
      replace(operands[1], a_is_zero, out_.zero(type));
    } else if (!is_single(type)) {
      return;
    } else if (op == Op::OpFSub || op == Op::OpFDiv) {
      const Id same = test(Op::OpIEqual, bits_of(a), bits_of(b));
      for (Id& operand : operands) replace(operand, same, one(type));
      if (op == Op::OpFDiv) replace(operands[1], against_zero(Op::OpFOrdEqual, a), one(type));
    } else if (glsl == GLSLstd450FMix) {
      replace(operands[1], against_zero(Op::OpFOrdEqual, operands[2]), out_.zero(type));
      replace(operands[0], test(Op::OpFOrdEqual, operands[2], one(type)), out_.zero(type));
    }
  }

  static std::size_t first_operand(const Instruction& instruction) {
    return instruction.op == Op::OpExtInst ? 2 : 0;
  }

  /// These three make the value's lanes the current ones, which the rest work on.
  Id bits_of(Id value) {
    lanes_ = code_.shape(code_[value].type).lanes;
    return out_.emit(Op::OpBitcast, out_.uint_type(lanes_), {value});
  }
  Id magnitude_of(Id value) {
    const Id word = bits_of(value);
    return out_.emit(Op::OpBitwiseAnd, out_.uint_type(lanes_),
                     {word, out_.constant(kMagnitude, lanes_)});
  }
  Id against_zero(Op comparison, Id value) {
    lanes_ = code_.shape(code_[value].type).lanes;
    return test(comparison, value, out_.zero(code_[value].type));
  }

  Id test(Op op, Id a, Id b) { return out_.emit(op, out_.bool_type(lanes_), {a, b}); }
  Id is(Op op, Id word, std::uint32_t bits) { return test(op, word, out_.constant(bits, lanes_)); }
  Id both(Id a, Id b) { return test(Op::OpLogicalAnd, a, b); }
  Id one(Id type) { return out_.emit(Op::OpConvertUToF, type, {out_.constant(1, lanes_)}); }

  void taint_if(Id condition) {
    out_.update(taint_, Op::OpBitwiseOr, out_.word_if(out_.any(condition, lanes_), kUnset));
  }

  const Code& code_;
  Editor out_;
  /// Zero, or the bits of a NaN.
  Id taint_ = 0;
  std::uint32_t lanes_ = 1;
};

}  // namespace

Words with_taint(const Code& code) { return Tainter(code).run(); }

}  // namespace sinter::device
