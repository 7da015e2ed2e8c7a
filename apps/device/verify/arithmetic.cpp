// This edits the binary directly, so that a fault in Sinter's writer cannot excuse itself.
#include "device/verify/arithmetic.hpp"

#include <spirv/unified1/GLSL.std.450.h>

#include <algorithm>
#include <map>
#include <set>
#include <spirv/unified1/spirv.hpp11>
#include <string_view>
#include <utility>

#include "device/instructions.hpp"
#include "device/verify/pin.hpp"

namespace sinter::device {
namespace {

using enum spv::Op;
using Id = std::uint32_t;
using Words = std::vector<std::uint32_t>;

constexpr std::size_t kVersionWord = 1;
constexpr std::size_t kBoundWord = 3;
/// A result with any of these low bits set has almost surely been rounded.
constexpr std::uint32_t kLowBits = 8;
constexpr std::uint32_t kMantissaBits = 23;
constexpr std::uint32_t kExponentBits = 8;
constexpr std::uint32_t kSignBit = 31;
constexpr std::uint32_t kSpecialExponent = 255;
/// That of 2^126. Past it, a reciprocal may be flushed to zero, and Vulkan bounds no quotient.
constexpr std::uint32_t kHugeDivisorExponent = 253;
/// Vulkan allows a division to be out by 2.5.
constexpr std::uint32_t kSteps = 2;
constexpr std::uint32_t kNan = 0x7fc00000;
/// A longer array gets no NaN: its initialiser would be slow to compile.
constexpr std::uint32_t kLongestArray = 256;
/// From this version, an entry point lists every global variable that it uses.
constexpr std::uint32_t kFullInterface = 0x10400;

bool is_inexact_glsl(std::uint32_t number) {
  return (number >= GLSLstd450Radians && number <= GLSLstd450InverseSqrt) ||
         (number >= GLSLstd450Length && number <= GLSLstd450Refract) || number == GLSLstd450FMix ||
         number == GLSLstd450SmoothStep || number == GLSLstd450Fma;
}

class Editor {
 public:
  Editor(std::span<const std::uint32_t> header, Arithmetic arithmetic)
      : globals_(header.begin(), header.end()), arithmetic_(arithmetic), taint_(fresh()) {}

  void add(spv::Op op, Words operands) {
    if (code_.empty() && op != OpFunction) {
      note_global(op, operands);
      note_pointer(op, operands);
      if (op == OpEntryPoint && globals_[kVersionWord] >= kFullInterface)
        operands.push_back(taint_);
      if (arithmetic_ == Arithmetic::Tainting) define_as_nan(op, operands);
      append(globals_, op, operands);
    } else if (arithmetic_ == Arithmetic::Tainting) {
      add_tainting(op, std::move(operands));
    } else {
      add_rounding(op, std::move(operands));
    }
  }

  Words finish() && {
    const Id zero = splat(1, 0);
    const auto storage = static_cast<Id>(spv::StorageClass::Private);
    const Id pointer = declare_type(OpTypePointer, {storage, uint_type(1)});
    append(globals_, OpVariable, {pointer, taint_, storage, zero});
    globals_.insert(globals_.end(), code_.begin(), code_.end());
    return std::move(globals_);
  }

 private:
  Id fresh() { return globals_[kBoundWord]++; }

  /// The operands of a constant of `type` that is all NaN.
  Words nan_parts(Id type) {
    if (type == float_) return {kNan};
    Words parts = float_parts_.at(type);
    for (Id& part : parts) part = nan_constant(part);
    return parts;
  }

  Id nan_constant(Id type) {
    Id& id = nans_[type];
    if (id != 0) return id;
    Words operands = nan_parts(type);
    operands.insert(operands.begin(), {type, id = fresh()});
    append(globals_, type == float_ ? OpConstant : OpConstantComposite, operands);
    return id;
  }

  /// Turns an undefined value, or a variable with no initialiser, into one that is NaN.
  void define_as_nan(spv::Op& op, Words& operands) {
    if (op == OpUndef && float_parts_.contains(operands.at(0))) {
      if (code_.empty()) {
        op = operands[0] == float_ ? OpConstant : OpConstantComposite;
        const Words parts = nan_parts(operands[0]);
        operands.insert(operands.end(), parts.begin(), parts.end());
      } else {
        op = OpCopyObject;
        operands.push_back(nan_constant(operands[0]));
      }
    } else if (op == OpVariable && operands.size() == 3 && initialisable_.contains(operands[0])) {
      operands.push_back(nan_constant(initialisable_.at(operands[0])));
    }
  }

  void add_tainting(spv::Op op, Words operands) {
    note_pointer(op, operands);
    define_as_nan(op, operands);
    if (op == OpStore && outward_.contains(operands.at(0))) {
      const Id type = outward_.at(operands[0]);
      const Id word = bits_of(type, operands.at(1));
      Id nan = emit(OpIMul, {emit(OpLoad, {taint_}, 1), splat(1, kNan)}, 1);
      if (lanes_ > 1) nan = emit(OpCompositeConstruct, Words(lanes_, nan));
      const Id tainted = emit(OpBitwiseOr, {word, nan});
      append(code_, OpBitcast, {type, operands[1] = fresh(), tainted});
    }
    append(code_, op, operands);
    if (preserves_specials_ || !may_change(op, operands)) return;
    const Id type = operands[0];
    taint_if(reaches(type, operands[1], kSpecialExponent));
    if (op == OpFDiv) taint_if(reaches(type, operands[3], kHugeDivisorExponent));
    if (op == OpExtInst && operands[3] == GLSLstd450Pow) {
      taint_if(is_pole(type, operands.at(4), operands.at(5)));
    }
  }

  /// In each lane, 1 if `value` has the biased `exponent` or a greater one.
  Id reaches(Id type, Id value, std::uint32_t exponent) {
    const Id word = bits_of(type, value);
    return carry(emit(OpShiftRightLogical, {word, bits(kMantissaBits)}), kExponentBits,
                 (1U << kExponentBits) - exponent);
  }

  /// In each lane, 1 if `base` is zero and `power` is not above zero. Some drivers then give zero.
  Id is_pole(Id type, Id base, Id power) {
    const auto is_zero = [&](Id word) {
      return emit(OpBitwiseXor, {carry(word, kSignBit, (1U << kSignBit) - 1), bits(1)});
    };
    const Id word = bits_of(type, power);
    const Id sign = emit(OpShiftRightLogical, {word, bits(kSignBit)});
    return emit(OpBitwiseAnd,
                {is_zero(bits_of(type, base)), emit(OpBitwiseOr, {sign, is_zero(word)})});
  }

  void taint_if(Id special) {
    Id taint = emit(OpLoad, {taint_}, 1);
    for (std::uint32_t lane = 0; lane < lanes_; ++lane) {
      const Id one = lanes_ == 1 ? special : emit(OpCompositeExtract, {special, lane}, 1);
      taint = emit(OpBitwiseOr, {taint, one}, 1);
    }
    append(code_, OpStore, {taint_, taint});
  }

  void add_rounding(spv::Op op, Words operands) {
    if (!may_change(op, operands)) return append(code_, op, operands);
    const Id type = operands[0];
    const Id result = std::exchange(operands[1], fresh());
    const std::uint32_t steps = arithmetic_ == Arithmetic::RoundedOutwards ? kSteps : -kSteps;
    if (op == OpFDiv) {  // A smaller divisor gives a larger quotient.
      const Id divisor = moved(bits_of(type, operands[3]), kMantissaBits, -steps);
      append(code_, OpBitcast, {type, operands[3] = fresh(), divisor});
    }
    append(code_, op, operands);
    append(code_, OpBitcast, {type, result, moved(bits_of(type, operands[1]), kLowBits, steps)});
  }

  /// Finds the pointers, and pointer types, through which floats leave the shader.
  void note_pointer(spv::Op op, const Words& operands) {
    if (operands.size() < 3) return;
    if (op == OpTypePointer && float_parts_.contains(operands[2])) {
      using enum spv::StorageClass;
      const spv::StorageClass storage{operands[1]};
      const bool own = storage == Function || storage == Private;
      if (!own && float_lanes_.contains(operands[2])) outward_[operands[0]] = operands[2];
      if (own || (storage == Output && !shares_outputs_)) initialisable_[operands[0]] = operands[2];
    }
    const bool points = op == OpVariable || op == OpAccessChain || op == OpInBoundsAccessChain;
    if (points && outward_.contains(operands[0])) outward_[operands[1]] = outward_.at(operands[0]);
  }

  void note_global(spv::Op op, const Words& operands) {
    if (operands.size() < 2) return;
    const Id id = operands[0];
    const Words rest(operands.begin() + 1, operands.end());
    if (op == OpTypeInt || op == OpTypeVector) types_[{op, rest}] = id;
    if (op == OpTypeFloat && rest == Words{32}) float_lanes_[float_ = id] = 1;
    if (op == OpTypeVector && float_lanes_.contains(rest.front())) float_lanes_[id] = rest.back();
    note_float_parts(op, id, rest);
    if (op == OpEntryPoint) {
      using enum spv::ExecutionModel;
      const spv::ExecutionModel model{id};
      shares_outputs_ |= model == TessellationControl || model == MeshEXT || model == MeshNV;
    }
    if (op == OpExecutionMode) {
      preserves_specials_ |=
          spv::ExecutionMode{rest.front()} == spv::ExecutionMode::SignedZeroInfNanPreserve;
    }
    if (op == OpDecorate) {
      const spv::Decoration decoration{rest.front()};
      if (decoration == spv::Decoration::NoContraction) precise_.insert(id);
      if (decoration == spv::Decoration::Block) blocks_.insert(id);
    }
    const std::string_view name(reinterpret_cast<const char*>(rest.data()), 4 * rest.size());
    if (op == OpExtInstImport && name.starts_with("GLSL.std.450")) glsl_ = id;
  }

  void note_float_parts(spv::Op op, Id id, const Words& rest) {
    if (op == OpConstant) constants_[rest.front()] = rest.at(1);
    Words parts;
    if (op == OpTypeVector || op == OpTypeMatrix) parts.assign(rest.back(), rest.front());
    // An initialiser of gl_PerVertex would write the distances that the shader leaves alone.
    if (op == OpTypeStruct && !blocks_.contains(id)) parts = rest;
    if (op == OpTypeArray && constants_[rest.back()] <= kLongestArray) {
      parts.assign(constants_[rest.back()], rest.front());
    }
    const auto is_float = [&](Id part) { return float_parts_.contains(part); };
    if (!parts.empty() && std::ranges::all_of(parts, is_float)) float_parts_[id] = parts;
    if (op == OpTypeFloat && id == float_) float_parts_[id] = {};
  }

  bool may_change(spv::Op op, const Words& operands) const {
    if (operands.size() < 4 || !float_lanes_.contains(operands[0]) ||
        precise_.contains(operands[1])) {
      return false;
    }
    switch (op) {
      case OpFAdd:
      case OpFSub:
      case OpFMul:
      case OpFDiv:
      case OpFMod:
      case OpFRem:
      case OpDot:
      case OpVectorTimesScalar:
      case OpVectorTimesMatrix:
      case OpMatrixTimesVector: return true;
      case OpExtInst: return operands[2] == glsl_ && is_inexact_glsl(operands[3]);
      default: return false;
    }
  }

  Id declare_type(spv::Op op, Words operands) {
    const auto [entry, added] = types_.try_emplace({op, operands});
    if (added) {
      operands.insert(operands.begin(), entry->second = fresh());
      append(globals_, op, operands);
    }
    return entry->second;
  }

  Id uint_type(std::uint32_t lanes) {
    const Id scalar = declare_type(OpTypeInt, {32, 0});
    return lanes == 1 ? scalar : declare_type(OpTypeVector, {scalar, lanes});
  }

  Id splat(std::uint32_t lanes, std::uint32_t value) {
    Id& id = splats_[{lanes, value}];
    if (id != 0) return id;
    Words operands(lanes, lanes == 1 ? value : splat(1, value));
    operands.insert(operands.begin(), {uint_type(lanes), id = fresh()});
    append(globals_, lanes == 1 ? OpConstant : OpConstantComposite, operands);
    return id;
  }

  Id bits(std::uint32_t value) { return splat(lanes_, value); }

  /// Appends an instruction whose result is unsigned, by default with the current lanes.
  Id emit(spv::Op op, Words operands, std::uint32_t lanes = 0) {
    operands.insert(operands.begin(), {uint_type(lanes != 0 ? lanes : lanes_), fresh()});
    append(code_, op, operands);
    return operands[1];
  }

  /// Returns the bits of a float value, and makes its lanes the current ones.
  Id bits_of(Id type, Id value) {
    lanes_ = float_lanes_.at(type);
    return emit(OpBitcast, {value});
  }

  /// In each lane, the carry out of adding `addend` to the lowest `width` bits of `word`.
  Id carry(Id word, std::uint32_t width, std::uint32_t addend) {
    const Id low = emit(OpBitwiseAnd, {word, bits((1U << width) - 1)});
    return emit(OpShiftRightLogical, {emit(OpIAdd, {low, bits(addend)}), bits(width)});
  }

  /// Adds `steps` to each lane that has one of its lowest `width` bits set.
  Id moved(Id word, std::uint32_t width, std::uint32_t steps) {
    return emit(OpIAdd, {word, emit(OpIMul, {carry(word, width, (1U << width) - 1), bits(steps)})});
  }

  Words globals_;
  Words code_;
  Arithmetic arithmetic_;
  /// A private variable: 1 once the invocation has made a result that Vulkan leaves open.
  Id taint_;
  bool preserves_specials_ = false;
  /// Among invocations, so that an initialiser would race with their stores.
  bool shares_outputs_ = false;
  std::uint32_t lanes_ = 1;
  Id glsl_ = 0;
  Id float_ = 0;
  /// Of each type that is a 32-bit float or a vector of them.
  std::map<Id, std::uint32_t> float_lanes_;
  /// The types of the parts of each type that holds nothing but 32-bit floats.
  std::map<Id, Words> float_parts_;
  /// The low word of each.
  std::map<Id, std::uint32_t> constants_;
  std::set<Id> precise_;
  std::set<Id> blocks_;
  /// These two give the pointee.
  std::map<Id, Id> outward_;
  std::map<Id, Id> initialisable_;
  std::map<Id, Id> nans_;
  std::map<std::pair<spv::Op, Words>, Id> types_;
  std::map<std::pair<std::uint32_t, std::uint32_t>, Id> splats_;
};

}  // namespace

std::vector<std::uint32_t> with_arithmetic(std::span<const std::uint32_t> spirv,
                                           Arithmetic arithmetic) {
  if (arithmetic == Arithmetic::Plain) return {spirv.begin(), spirv.end()};
  if (arithmetic == Arithmetic::Pinned) return with_pins(spirv);
  Editor editor(spirv.first(kHeaderWords), arithmetic);
  for_each_instruction(spirv, [&](spv::Op op, Operands operands) {
    editor.add(op, {operands.begin(), operands.end()});
  });
  return std::move(editor).finish();
}

}  // namespace sinter::device
