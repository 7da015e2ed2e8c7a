// This edits the binary directly, so that a fault in Sinter's writer cannot excuse itself.
#include "device/verify/rounding.hpp"

#include <spirv/unified1/GLSL.std.450.h>

#include <algorithm>
#include <map>
#include <set>
#include <spirv/unified1/spirv.hpp11>
#include <string_view>
#include <utility>

#include "device/vulkan.hpp"

namespace sinter::device {
namespace {

using enum spv::Op;
using Id = std::uint32_t;
using Words = std::vector<std::uint32_t>;

constexpr std::size_t kHeaderWords = 5;
constexpr std::size_t kBoundWord = 3;
/// A result with any of these low bits set has almost surely been rounded.
constexpr std::uint32_t kLowBits = 8;
constexpr std::uint32_t kMantissaBits = 23;

bool is_inexact_glsl(std::uint32_t number) {
  return (number >= GLSLstd450Radians && number <= GLSLstd450InverseSqrt) ||
         (number >= GLSLstd450Length && number <= GLSLstd450Refract) || number == GLSLstd450FMix ||
         number == GLSLstd450SmoothStep || number == GLSLstd450Fma;
}

void append(Words& section, spv::Op op, const Words& operands) {
  section.push_back((count_of(operands) + 1) << spv::WordCountShift | static_cast<Id>(op));
  section.insert(section.end(), operands.begin(), operands.end());
}

class Biaser {
 public:
  Biaser(std::span<const std::uint32_t> header, int steps)
      : globals_(header.begin(), header.end()), steps_(static_cast<std::uint32_t>(steps)) {}

  void add(spv::Op op, Words operands) {
    if (code_.empty() && op != OpFunction) {
      note_global(op, operands);
      return append(globals_, op, operands);
    }
    if (!may_round(op, operands)) return append(code_, op, operands);
    const Id type = operands[0];
    const Id result = std::exchange(operands[1], fresh());
    // A smaller divisor gives a larger quotient.
    if (op == OpFDiv) operands[3] = move(type, operands[3], kMantissaBits, -steps_, fresh());
    append(code_, op, operands);
    move(type, operands[1], kLowBits, steps_, result);
  }

  Words finish() && {
    globals_.insert(globals_.end(), code_.begin(), code_.end());
    return std::move(globals_);
  }

 private:
  Id fresh() { return globals_[kBoundWord]++; }

  void note_global(spv::Op op, const Words& operands) {
    if (operands.size() < 2) return;
    const Id id = operands[0];
    const Words rest(operands.begin() + 1, operands.end());
    if (op == OpTypeInt || op == OpTypeVector) types_[{op, rest}] = id;
    if (op == OpTypeFloat && rest == Words{32}) lanes_[id] = 1;
    if (op == OpTypeVector && lanes_.contains(rest.front())) lanes_[id] = rest.back();
    if (op == OpDecorate && spv::Decoration{rest.front()} == spv::Decoration::NoContraction) {
      precise_.insert(id);
    }
    const std::string_view name(reinterpret_cast<const char*>(rest.data()), 4 * rest.size());
    if (op == OpExtInstImport && name.starts_with("GLSL.std.450")) glsl_ = id;
  }

  bool may_round(spv::Op op, const Words& operands) const {
    if (operands.size() < 4 || !lanes_.contains(operands[0]) || precise_.contains(operands[1])) {
      return false;
    }
    switch (op) {
      case OpFAdd:
      case OpFSub:
      case OpFMul:
      case OpFDiv:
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

  /// Defines `result` as `value`, moved in each lane that has one of its lowest `bits` set.
  Id move(Id type, Id value, std::uint32_t bits, std::uint32_t steps, Id result) {
    const std::uint32_t lanes = lanes_.at(type);
    const auto emit = [&](spv::Op op, Words operands) {
      operands.insert(operands.begin(), {uint_type(lanes), fresh()});
      append(code_, op, operands);
      return operands[1];
    };
    const Id mask = splat(lanes, (1U << bits) - 1);
    const Id word = emit(OpBitcast, {value});
    const Id carried = emit(OpIAdd, {emit(OpBitwiseAnd, {word, mask}), mask});
    const Id any_set = emit(OpShiftRightLogical, {carried, splat(lanes, bits)});
    const Id moved = emit(OpIAdd, {word, emit(OpIMul, {any_set, splat(lanes, steps)})});
    append(code_, OpBitcast, {type, result, moved});
    return result;
  }

  Words globals_;
  Words code_;
  std::uint32_t steps_;
  Id glsl_ = 0;
  /// Of each type that is a 32-bit float or a vector of them.
  std::map<Id, std::uint32_t> lanes_;
  std::set<Id> precise_;
  std::map<std::pair<spv::Op, Words>, Id> types_;
  std::map<std::pair<std::uint32_t, std::uint32_t>, Id> splats_;
};

}  // namespace

std::vector<std::uint32_t> bias_rounding(std::span<const std::uint32_t> spirv, int steps) {
  Biaser biaser(spirv.first(kHeaderWords), steps);
  for (auto rest = spirv.subspan(kHeaderWords); !rest.empty();) {
    const std::size_t size =
        std::clamp<std::size_t>(rest[0] >> spv::WordCountShift, 1, rest.size());
    const auto operands = rest.subspan(1, size - 1);
    biaser.add(spv::Op{rest[0] & spv::OpCodeMask}, {operands.begin(), operands.end()});
    rest = rest.subspan(size);
  }
  return std::move(biaser).finish();
}

}  // namespace sinter::device
