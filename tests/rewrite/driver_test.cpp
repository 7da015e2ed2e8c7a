// The constant folder against a driver: each instruction runs on sampled operands, and must give
// what `compute` gives, to within the fidelity that `compute` claims.

#include <gtest/gtest.h>

#include <cmath>
#include <sstream>

#include "device/device.hpp"
#include "sinter/sinter.hpp"
#include "tests/rewrite/samples.hpp"
#include "tests/support/driver.hpp"
#include "tests/support/spirv.hpp"

namespace sinter::test {
namespace {

using eval::Fidelity;
using eval::Numbers;
using eval::Shape;
using ir::ScalarKind;

constexpr uint32_t kRounds = 400;
constexpr Shape kBool = {ScalarKind::Bool, 1, 1};

Shape integer(uint32_t width, uint32_t lanes = 1) { return {ScalarKind::Int, width, lanes}; }
Shape real(uint32_t width, uint32_t lanes = 1, uint32_t columns = 1) {
  return {ScalarKind::Float, width, lanes, columns};
}

std::string spell(const Shape& shape) {
  const std::string lanes = std::to_string(shape.lanes);
  const std::string scalar =
      shape.kind == ScalarKind::Bool
          ? "bool"
          : (shape.kind == ScalarKind::Int ? "u" : "f") + std::to_string(shape.width);
  if (shape.columns > 1)
    return "mat" + std::to_string(shape.columns) + "x" + lanes + "<" + scalar + ">";
  return shape.lanes > 1 ? "vec" + lanes + "<" + scalar + ">" : scalar;
}

/// A shader whose every workgroup reads operands from a record of 64-bit slots, and adds results.
class Trial {
 public:
  /// Returns a handle for `test`.
  size_t operand(const Shape& shape) {
    Step& step = steps_.emplace_back(Step{"", shape, {}, slots_});
    const Shape scalar = {shape.kind, shape.width, 1};
    std::string columns;
    for (uint32_t column = 0; column < shape.columns; ++column) {
      std::string lanes;
      for (uint32_t lane = 0; lane < shape.lanes; ++lane) {
        std::string bits = emit("u64", "Load " + next_slot());
        if (shape.width < 64) bits = emit(spell(integer(shape.width)), "UConvert " + bits);
        lanes += " " + emit(spell(scalar),
                            (scalar.kind == ScalarKind::Float ? "Bitcast " : "CopyObject ") + bits);
      }
      columns += shape.lanes == 1 ? lanes
                                  : " " + emit(spell({shape.kind, shape.width, shape.lanes}),
                                               "CompositeConstruct" + lanes);
    }
    step.name =
        shape.columns == 1 ? columns : " " + emit(spell(shape), "CompositeConstruct" + columns);
    return steps_.size() - 1;
  }

  void test(const std::string& ops, const Shape& shape, const std::vector<size_t>& operands) {
    std::istringstream names(ops);
    for (std::string op; names >> op;) {
      steps_.push_back({op, shape, operands, slots_});
      for (const size_t index : operands) op += steps_[index].name;
      const std::string result = emit(spell(shape), op);
      for (uint32_t i = 0; i < shape.columns * shape.lanes; ++i) {
        std::string path = shape.columns > 1 ? " " + std::to_string(i / shape.lanes) : "";
        path += " " + std::to_string(i % shape.lanes);
        store(shape, shape.lanes == 1 ? result
                                      : emit(spell({shape.kind, shape.width, 1}),
                                             "CompositeExtract " + result + path));
      }
    }
  }

  void run() {
    std::vector<std::vector<Numbers>> rounds;
    Words words(size_t{2} * slots_ * kRounds);
    for (uint32_t round = 0; round < kRounds; ++round) {
      const std::vector<Numbers>& values = rounds.emplace_back(sample());
      for (size_t i = 0; i < steps_.size(); ++i) {
        for_each_slot(round, steps_[i], [&](size_t at, uint32_t column, uint32_t lane) {
          words[at] = static_cast<uint32_t>(values[i].columns[column][lane]);
          words[at + 1] = static_cast<uint32_t>(values[i].columns[column][lane] >> 32);
        });
      }
    }
    auto module = Module::parse(source());
    ASSERT_TRUE(module) << module.error().message;
    const auto spirv = module->write();
    ASSERT_TRUE(spirv) << spirv.error().message;
    ASSERT_EQ(validation_error(*spirv), "");
    const auto device = device::Device::open();
    ASSERT_TRUE(device) << device.error().message;
    const auto output = device->run_compute(*spirv, words, kRounds);
    ASSERT_TRUE(output) << output.error().message;
    for (const Step& step : steps_) {
      if (!step.operands.empty()) check(step, rounds, *output);
    }
  }

 private:
  /// An operand, whose name is a value, or a test, whose name is an op.
  struct Step {
    std::string name;
    Shape shape;
    std::vector<size_t> operands;
    uint32_t first_slot;
  };

  std::string emit(const std::string& type, const std::string& instruction) {
    const std::string name = "%v" + std::to_string(++values_);
    body_ += name + ": " + type + " = " + instruction + "\n";
    return name;
  }

  std::string next_slot() {
    const std::string index = emit("u32", "IAdd %record " + std::to_string(slots_++) + "u");
    return emit("ptr<StorageBuffer, u64>", "AccessChain %data 0u " + index);
  }

  void store(const Shape& shape, std::string value) {
    if (shape.kind == ScalarKind::Float)
      value = emit(spell(integer(shape.width)), "Bitcast " + value);
    if (shape.kind == ScalarKind::Bool) {
      value = emit("u64", "Select " + value + " u64(1) u64(0)");
    } else if (shape.width < 64) {
      value = emit("u64", "UConvert " + value);
    }
    const std::string slot = next_slot();
    body_ += "Store " + slot + " " + value + "\n";
  }

  std::string source() const {
    return R"(sinter-ir 1
      spirv 1.3
      Capability Shader
      Capability Int8
      Capability Int16
      Capability Int64
      Capability Float16
      Capability Float64
      MemoryModel Logical GLSL450
      EntryPoint GLCompute %main "main" %group
      ExecutionMode %main LocalSize 1 1 1
      %Slots = array<u64> @ArrayStride(8)
      %Data = struct @Block {
        slots: %Slots @Offset(0)
      }
      %data: ptr<StorageBuffer, %Data> = Variable @DescriptorSet(0) @Binding(0)
      %group: ptr<Input, vec3<u32>> = Variable @BuiltIn(WorkgroupId)
      fn %main() {
        %id: vec3<u32> = Load %group
        %round: u32 = CompositeExtract %id 0
        %record: u32 = IMul %round )" +
           std::to_string(slots_) + "u\n" + body_ + "}\n";
  }

  void for_each_slot(uint32_t round, const Step& step, auto visit) const {
    for (uint32_t i = 0; i < step.shape.columns * step.shape.lanes; ++i) {
      visit(size_t{2} * (round * slots_ + step.first_slot + i), i / step.shape.lanes,
            i % step.shape.lanes);
    }
  }

  static std::optional<eval::Computed> fold(const Step& step, const std::vector<Numbers>& values) {
    std::vector<Numbers> operands;
    for (const size_t index : step.operands) operands.push_back(values[index]);
    return eval::compute(grammar::op_named(step.name).value(), step.shape, operands);
  }

  /// A bad division is undefined behaviour, so the driver is never given one.
  std::vector<Numbers> sample() {
    while (true) {
      std::vector<Numbers> values;
      for (const Step& step : steps_) {
        values.push_back(step.operands.empty() ? sampler_.numbers(step.shape, Floats::Ordinary)
                                               : Numbers());
      }
      const auto faults = [&](const Step& step) {
        return step.name == "SDiv" && !fold(step, values);
      };
      if (std::ranges::none_of(steps_, faults)) return values;
    }
  }

  /// Integer results that Vulkan leaves to the device.
  static bool may_differ(const Step& step, const std::vector<Numbers>& values, Fidelity fidelity) {
    if (step.name == "GlslPackHalf2x16") return fidelity != Fidelity::Exact;
    const auto is_negative = [&](size_t i) {
      return ir::sign_extend(values[i].lane(0), step.shape.width) < 0;
    };
    return (step.name == "SRem" || step.name == "SMod") &&
           std::ranges::any_of(step.operands, is_negative);
  }

  static bool is_close(const Shape& shape, const eval::Computed& all, uint64_t folded,
                       uint64_t driven) {
    const Fidelity fidelity = all.fidelity;
    if (shape.kind != ScalarKind::Float) return folded == driven;
    const double x = eval::decode_float(folded, shape.width);
    const double y = eval::decode_float(driven, shape.width);
    if (x == y || fidelity == Fidelity::Exact) return x == y;
    if (fidelity == Fidelity::Rounded) return folded - driven == 1 || driven - folded == 1;
    double scale = std::max(1.0, std::abs(x));
    for (const uint64_t lane : all.columns[0])
      scale = std::max(scale, std::abs(eval::decode_float(lane, shape.width)));
    return std::abs(x - y) <= (shape.width == 16 ? 0x1p-6 : 0x1p-9) * scale;
  }

  void check(const Step& step, const std::vector<std::vector<Numbers>>& rounds,
             const Words& output) const {
    uint32_t compared = 0;
    for (uint32_t round = 0; round < kRounds; ++round) {
      const auto folded = fold(step, rounds[round]);
      if (!folded || folded->fidelity == Fidelity::Exceptional) continue;
      if (may_differ(step, rounds[round], folded->fidelity)) continue;
      ++compared;
      Numbers driven = {step.shape};
      bool all_close = true;
      for_each_slot(round, step, [&](size_t at, uint32_t column, uint32_t lane) {
        const uint64_t bits = driven.columns[column][lane] =
            uint64_t{output[at + 1]} << 32 | output[at];
        all_close &= is_close(step.shape, *folded, folded->columns[column][lane], bits);
      });
      if (all_close) continue;
      std::string given;
      for (const size_t index : step.operands) given += to_string(rounds[round][index]);
      FAIL() << step.name << " " << given << "folds to " << to_string({step.shape, folded->columns})
             << "but runs to " << to_string(driven);
    }
    EXPECT_GE(compared, kRounds / 50) << step.name << " was hardly ever folded";
  }

  std::vector<Step> steps_;
  std::string body_;
  uint32_t values_ = 0;
  uint32_t slots_ = 0;
  Sampler sampler_;
};

TEST(FolderAgainstDriver, Integers) {
  for (const uint32_t width : {8, 16, 32, 64}) {
    Trial trial;
    const Shape type = integer(width);
    const size_t a = trial.operand(type), b = trial.operand(type), c = trial.operand(type);
    trial.test("SNegate Not GlslSAbs GlslSSign", type, {a});
    trial.test(
        "IAdd ISub IMul BitwiseAnd BitwiseOr BitwiseXor ShiftLeftLogical ShiftRightLogical "
        "ShiftRightArithmetic GlslUMin GlslUMax GlslSMin GlslSMax",
        type, {a, b});
    trial.test("UDiv SDiv UMod SRem SMod", type, {a, c});
    trial.test("GlslUClamp GlslSClamp", type, {a, b, c});
    trial.test(
        "IEqual INotEqual ULessThan ULessThanEqual UGreaterThan UGreaterThanEqual SLessThan "
        "SLessThanEqual SGreaterThan SGreaterThanEqual",
        kBool, {a, b});
    trial.test("UConvert SConvert", integer(width == 32 ? 64 : 32), {a});
    trial.test("ConvertSToF ConvertUToF", real(32), {a});
    trial.test("ConvertSToF ConvertUToF", real(64), {a});
    if (width == 32) {
      trial.test("BitReverse BitCount GlslFindILsb GlslFindSMsb GlslFindUMsb", type, {a});
      trial.test("BitFieldSExtract BitFieldUExtract", type, {a, b, c});
      trial.test("BitFieldInsert", type, {a, trial.operand(type), b, c});
      trial.test("Bitcast", integer(8, 4), {a});
      trial.test("Bitcast", integer(64), {trial.operand(integer(16, 4))});
    }
    trial.run();
  }
}

TEST(FolderAgainstDriver, Floats) {
  for (const uint32_t width : {16, 32, 64}) {
    Trial trial;
    const Shape type = real(width);
    const size_t x = trial.operand(type), y = trial.operand(type), z = trial.operand(type);
    trial.test(
        "FNegate GlslFAbs GlslFSign GlslFloor GlslCeil GlslTrunc GlslRound "
        "GlslFract GlslSqrt GlslInverseSqrt",
        type, {x});
    if (width != 64 || !test::has_old_mesa()) trial.test("GlslRoundEven", type, {x});
    trial.test("FAdd FSub FMul FDiv GlslFMin GlslFMax GlslNMin GlslNMax GlslStep", type, {x, y});
    trial.test("GlslFClamp GlslNClamp GlslFma GlslSmoothStep", type, {x, y, z});
    trial.test("IsNan IsInf", kBool, {x});
    trial.test(
        "FOrdEqual FOrdNotEqual FOrdLessThan FOrdLessThanEqual FOrdGreaterThan "
        "FOrdGreaterThanEqual FUnordEqual FUnordNotEqual FUnordLessThan FUnordLessThanEqual "
        "FUnordGreaterThan FUnordGreaterThanEqual",
        kBool, {x, y});
    trial.test("ConvertFToS ConvertFToU", integer(32), {x});
    trial.test("FConvert", real(width == 32 ? 16 : 32), {x});
    if (width == 32) {
      trial.test(
          "QuantizeToF16 GlslRadians GlslDegrees GlslSin GlslCos GlslTan GlslAsin GlslAcos "
          "GlslAtan GlslSinh GlslCosh GlslTanh GlslAsinh GlslAcosh GlslAtanh GlslExp "
          "GlslExp2 GlslLog GlslLog2",
          type, {x});
      trial.test("FMod FRem GlslPow GlslAtan2", type, {x, y});
      trial.test("GlslFMix", type, {x, y, z});
      trial.test("GlslLdexp", type, {x, trial.operand(integer(32))});
    }
    trial.run();
  }
}

TEST(FolderAgainstDriver, VectorsAndMatrices) {
  Trial trial;
  const Shape vec3 = real(32, 3);
  const size_t s = trial.operand(real(32)), pair = trial.operand(real(32, 2));
  const size_t u = trial.operand(vec3), v = trial.operand(vec3), w = trial.operand(vec3);
  const size_t tall = trial.operand(real(32, 3, 2)), square = trial.operand(real(32, 3, 3));
  trial.test("Dot GlslDistance", real(32), {u, v});
  trial.test("GlslLength", real(32), {u});
  trial.test("GlslNormalize", vec3, {u});
  trial.test("VectorTimesScalar", vec3, {u, s});
  trial.test("GlslCross GlslReflect", vec3, {u, v});
  trial.test("GlslFaceForward", vec3, {u, v, w});
  trial.test("GlslRefract", vec3, {u, v, s});
  trial.test("Transpose", real(32, 2, 3), {tall});
  trial.test("MatrixTimesScalar", real(32, 3, 2), {tall, s});
  trial.test("MatrixTimesVector", vec3, {tall, pair});
  trial.test("VectorTimesMatrix", real(32, 2), {u, tall});
  trial.test("MatrixTimesMatrix", real(32, 3, 2), {square, tall});
  trial.test("OuterProduct", real(32, 3, 2), {u, pair});
  trial.test("GlslDeterminant", real(32), {square});
  trial.test("GlslMatrixInverse", real(32, 3, 3), {square});
  trial.run();
}

TEST(FolderAgainstDriver, Packing) {
  Trial trial;
  const size_t word = trial.operand(integer(32));
  trial.test("GlslPackUnorm4x8 GlslPackSnorm4x8", integer(32), {trial.operand(real(32, 4))});
  trial.test("GlslPackUnorm2x16 GlslPackSnorm2x16 GlslPackHalf2x16", integer(32),
             {trial.operand(real(32, 2))});
  trial.test("GlslUnpackUnorm4x8 GlslUnpackSnorm4x8", real(32, 4), {word});
  trial.test("GlslUnpackUnorm2x16 GlslUnpackSnorm2x16 GlslUnpackHalf2x16", real(32, 2), {word});
  trial.test("GlslUnpackDouble2x32", integer(32, 2), {trial.operand(real(64))});
  trial.run();
}

}  // namespace
}  // namespace sinter::test
