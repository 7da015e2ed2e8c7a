// Known answers of the constant folder, and the cases in which a rule must hold back.

#include <gtest/gtest.h>

#include <cfenv>
#include <cmath>
#include <sstream>

#include "eval/numbers.hpp"
#include "opt/simplify.hpp"
#include "text/parser.hpp"

#ifdef __SSE2__
#include <xmmintrin.h>
#endif

namespace sinter::test {
namespace {

using ir::Op;
using ir::Value;

std::string describe_lane(const ir::TypeFacts& type, uint64_t bits) {
  std::ostringstream text;
  text.precision(type.width == 64 ? 17 : 9);
  if (type.kind == ir::ScalarKind::Float) {
    text << eval::decode_float(bits, type.width);
  } else if (type.is_signed) {
    text << ir::sign_extend(bits, type.width);
  } else {
    text << bits;
  }
  return text.str();
}

/// Such as "IAdd(x, [1, 2])". Flags follow the op: ! NoContraction, ~ RelaxedPrecision, ^ no wrap.
std::string describe(const ir::Module& module, Value value) {
  const ir::Inst& inst = module[value];
  if (inst.op == Op::Param) {
    const ir::Values params = module[inst.parent].params;
    return {"xyz"[std::ranges::find(params, value) - params.begin()]};
  }
  if (const auto bits = ir::known_bits(module, value))
    return describe_lane(ir::facts(module, inst.type), *bits);
  std::string operands;
  for (const Value operand : inst.operands()) {
    operands += (operands.empty() ? "" : ", ") + describe(module, operand);
  }
  if (inst.op == Op::ConstantComposite) return "[" + operands + "]";
  std::string name(grammar::name(inst.op));
  if (inst.flags.has(ir::Flag::NoContraction)) name += '!';
  if (inst.flags.has(ir::Flag::RelaxedPrecision)) name += '~';
  if (inst.flags.has({ir::Flag::NoSignedWrap, ir::Flag::NoUnsignedWrap})) name += '^';
  return name + "(" + operands + ")";
}

class Folding : public testing::Test {
 protected:
  /// Simplifies a function whose statements, parted by semicolons, end by defining %r.
  std::string simplified(const std::string& params, std::string body) const {
    const size_t start = body.find("%r: ") + 4;
    const std::string type = body.substr(start, body.find(" =", start) - start);
    std::ranges::replace(body, ';', '\n');
    ir::Module module;
    text::parse("sinter-ir 1\nspirv " + version + "\nCapability Shader\n" + capabilities +
                    "MemoryModel Logical GLSL450\n%Pair = struct { u64, u64 }\nfn %f(" + params +
                    "): " + type + " {\n" + body + "\nReturnValue %r\n}\n",
                module);
    module.features |= features;
    opt::simplify(module);
    const Value function = module[ir::Module::section(ir::Section::Functions)].first;
    return describe(module, module[module[module[function].body()].last].operand(0));
  }

  std::string folded(const std::string& instruction) const {
    return simplified("", "%r: " + instruction);
  }
  bool is_left(const std::string& instruction) const { return folded(instruction).ends_with(')'); }

  std::string version = "1.3";
  std::string capabilities =
      "Capability Int8\nCapability Int16\nCapability Int64\nCapability Float16\nCapability "
      "Float64\n";
  ir::Features features;
};

TEST_F(Folding, IntegersWrap) {
  EXPECT_EQ(folded("i32 = SNegate -2147483648i"), "-2147483648");
  EXPECT_EQ(folded("i64 = GlslSAbs i64(-9223372036854775808)"), "-9223372036854775808");
  EXPECT_EQ(folded("i8 = IMul i8(-128) i8(-1)"), "-128");
  EXPECT_EQ(folded("u16 = IMul u16(65535) u16(65535)"), "1");
  EXPECT_EQ(folded("i32 = SMod -7i 3i"), "2");
  EXPECT_EQ(folded("i32 = SRem -7i 3i"), "-1");
  EXPECT_EQ(folded("i64 = SConvert 4294967295u"), "-1");
  EXPECT_EQ(folded("i32 = BitFieldSExtract -1i 32u 0u"), "0");
  EXPECT_EQ(folded("%Pair = UMulExtended u64(18446744073709551615) u64(18446744073709551615)"),
            "[1, 18446744073709551614]");
  EXPECT_EQ(folded("%Pair = SMulExtended u64(18446744073709551615) u64(2)"),
            "[18446744073709551614, 18446744073709551615]");
  EXPECT_EQ(folded("%Pair = IAddCarry u64(18446744073709551615) u64(2)"), "[1, 1]");
  EXPECT_EQ(folded("%Pair = ISubBorrow u64(1) u64(2)"), "[18446744073709551615, 1]");
}

TEST_F(Folding, LanesAndNulls) {
  EXPECT_EQ(folded("vec2<u16> = Bitcast 131073u"), "[1, 2]");
  EXPECT_EQ(folded("vec2<i32> = Select vec2<bool>(true, false) vec2<i32>(1i) null<vec2<i32>>"),
            "[1, 0]");
  EXPECT_EQ(folded("bool = All vec2<bool>(true, false)"), "0");
  EXPECT_EQ(folded("bool = Any vec2<bool>(true, false)"), "1");
  EXPECT_EQ(folded("vec2<f32> = MatrixTimesVector null<mat2x2<f32>> vec2<f32>(3.0)"), "[0, 0]");
}

TEST_F(Folding, LeavesWhatIsUndefinedOrExceptional) {
  for (const char* instruction : {
           "u32 = UDiv 1u 0u",
           "i32 = SRem -2147483648i -1i",
           "i64 = SRem i64(5) i64(0)",
           "vec2<u32> = UMod vec2<u32>(4u) vec2<u32>(3u, 0u)",
           "u32 = ShiftLeftLogical 1u 32u",
           "i8 = ShiftRightArithmetic i8(1) u64(4294967296)",
           "u32 = BitFieldUExtract 1u 31u 2u",
           "i32 = ConvertFToS 2147483648.0",
           "u32 = ConvertFToU -1.0",
           "i32 = ConvertFToS f32(0x7fc00000)",
           "f32 = FDiv 1.0 0.0",
           "f32 = FMul 1e+30 1e+30",
           "f32 = FMul 1e-20 1e-20",
           "f32 = FMul 1e-30 1e-30",
           "f16 = FConvert 65520.0",
           "f32 = GlslSqrt -1.0",
           "f32 = GlslLog 0.0",
           "f32 = GlslPow -2.0 3.0",
           "f32 = GlslRound 2.5",
           "f32 = GlslFClamp 1.0 3.0 2.0",
           "i32 = IAdd undef<i32> 1i",
       }) {
    EXPECT_TRUE(is_left(instruction)) << instruction;
  }
}

TEST_F(Folding, RoundsOnce) {
  // 2^63 + 2^39 + 1 is just above a tie, which a double on the way would turn into one.
  EXPECT_EQ(folded("f32 = ConvertUToF u64(9223372586610589697)"), "9.22337314e+18");
  EXPECT_EQ(folded("f16 = FConvert f64(1.0004882812500002)"), "1.00097656");
  EXPECT_EQ(folded("f16 = FAdd f16(2048) f16(1)"), "2048");
  EXPECT_EQ(folded("f16 = FAdd f16(2048) f16(3)"), "2052");
}

TEST(FloatEncoding, EveryHalfSurvivesAndTiesGoToEven) {
  for (uint64_t bits = 0; bits < 0x7C00; ++bits) {
    const double value = eval::decode_float(bits, 16);
    const double next = bits == 0x7BFF ? 65536 : eval::decode_float(bits + 1, 16);
    const auto exponent = static_cast<int>(bits >> 10);
    ASSERT_EQ(value, std::ldexp(static_cast<double>(bits % 1024 + (exponent > 0 ? 1024 : 0)),
                                std::max(exponent, 1) - 25));
    ASSERT_EQ(eval::encode_float(-value, 16), bits | 0x8000);
    ASSERT_EQ(eval::encode_float((value + next) / 2, 16), bits + bits % 2);
  }
}

TEST_F(Folding, ObeysNoContractionAndFloatControls) {
  EXPECT_EQ(folded("f32 = FDiv 1.0 3.0"), "0.333333343");
  EXPECT_TRUE(is_left("f32 = FDiv 1.0 3.0 @NoContraction"));
  features = ir::Feature::ExactFloats;
  EXPECT_EQ(folded("f32 = FAdd 0.1 0.2"), "0.300000012");
  EXPECT_TRUE(is_left("f32 = GlslSin 1.0"));
  EXPECT_TRUE(is_left("f32 = Dot vec2<f32>(0.1) vec2<f32>(0.3)"));
  features |= ir::Feature::FloatControls;
  EXPECT_EQ(folded("f32 = FAdd 1.5 0.25"), "1.75");
  EXPECT_EQ(folded("f64 = FMul f64(1.5) f64(0.25)"), "0.375");
  for (const char* rounded :
       {"f32 = FAdd 0.1 0.2", "f32 = FAdd 1e+30 1.0", "f64 = FMul f64(0.1) f64(0.1)",
        "f32 = ConvertSToF 16777217i", "f16 = FConvert 0.1"}) {
    EXPECT_TRUE(is_left(rounded)) << rounded;
  }
}

TEST(FloatEnvironment, NeitherAffectsFoldingNorIsChanged) {
  const eval::Shape f64 = {ir::ScalarKind::Float, 64, 1};
  const auto run = [&](Op op, uint64_t a, uint64_t b) {
    const eval::Numbers operands[] = {{f64, {{{a}}}}, {f64, {{{b}}}}};
    return eval::compute(op, f64, operands).value().columns[0][0];
  };
  std::fenv_t saved;
  std::fegetenv(&saved);
  std::fesetround(FE_UPWARD);
#ifdef __SSE2__
  _mm_setcsr(_mm_getcsr() | 0x8040);  // Flush denormals, in and out.
#endif
  std::feclearexcept(FE_ALL_EXCEPT);
  EXPECT_EQ(run(Op::FDiv, 0x3FF0000000000000, 0x4008000000000000), 0x3FD5555555555555U);
  EXPECT_EQ(run(Op::FAdd, 1, 2), 3U);
  EXPECT_EQ(std::fetestexcept(FE_ALL_EXCEPT), 0);
  EXPECT_EQ(std::fegetround(), FE_UPWARD);
  std::fesetenv(&saved);
}

using Rules = Folding;

TEST_F(Rules, NarrowAComparisonThroughSignExtendedBounds) {
  const auto less_than = [&](const std::string& bound) {
    return simplified("%x: i32",
                      "%w: i64 = SConvert %x; %r: bool = SLessThan %w i64(" + bound + ")");
  };
  EXPECT_EQ(less_than("1"), "SLessThan(x, 1)");
  EXPECT_EQ(less_than("-2147483648"), "SLessThan(x, -2147483648)");
  EXPECT_EQ(less_than("-2147483649"), "0");
  EXPECT_EQ(less_than("2147483647"), "SLessThan(x, 2147483647)");
  EXPECT_EQ(less_than("2147483648"), "1");
}

TEST_F(Rules, DropAModifierOnlyAgainstZero) {
  const auto equals = [&](const std::string& modifier, const std::string& constant) {
    return simplified("%x: f32",
                      "%m: f32 = " + modifier + " %x; %r: bool = FOrdEqual %m " + constant);
  };
  EXPECT_EQ(equals("GlslFAbs", "0.0"), "FOrdEqual(x, 0)");
  EXPECT_EQ(equals("GlslFAbs", "1.0"), "FOrdEqual(GlslFAbs(x), 1)");
  EXPECT_EQ(equals("FNegate", "0.0"), "FOrdEqual(x, -0)");
  EXPECT_EQ(equals("FNegate", "1.0"), "FOrdEqual(x, -1)");
  EXPECT_EQ(simplified("%x: i32", "%m: i32 = GlslSAbs %x; %r: bool = IEqual %m 0i"),
            "IEqual(x, 0)");
  EXPECT_EQ(simplified("%x: i32", "%m: i32 = SNegate %x; %r: bool = IEqual %m 0i"), "IEqual(x, 0)");
}

TEST_F(Rules, KeepShiftMasksAndShiftsThatWouldBeTooWide) {
  EXPECT_EQ(simplified("%x: u32, %y: u32",
                       "%n: u32 = BitwiseAnd %y 31u; %r: u32 = ShiftLeftLogical %x %n"),
            "ShiftLeftLogical(x, BitwiseAnd(y, 31))");
  EXPECT_EQ(
      simplified("%x: u32", "%s: u32 = ShiftLeftLogical %x 16u; %r: u32 = ShiftLeftLogical %s 16u"),
      "ShiftLeftLogical(ShiftLeftLogical(x, 16), 16)");
}

TEST_F(Rules, LeaveADivisionByAChoiceAlone) {
  EXPECT_EQ(simplified("%x: u32, %y: bool", "%d: u32 = Select %y 2u 0u; %r: u32 = UDiv %x %d"),
            "UDiv(x, Select(y, 2, 0))");
  EXPECT_EQ(simplified("%x: i32", "%r: i32 = SDiv %x 4i"), "SDiv(x, 4)");
}

TEST_F(Rules, HoldInEveryLaneOrNotAtAll) {
  EXPECT_EQ(simplified("%x: vec2<u32>", "%r: vec2<u32> = IMul %x vec2<u32>(1u, 2u)"),
            "IMul(x, [1, 2])");
  EXPECT_EQ(simplified("%x: vec2<u32>", "%r: vec2<u32> = UMod %x vec2<u32>(4u, 3u)"),
            "UMod(x, [4, 3])");
  EXPECT_EQ(simplified("%x: vec2<u32>", "%r: vec2<u32> = UMod %x vec2<u32>(4u, 8u)"),
            "BitwiseAnd(x, [3, 7])");
}

TEST_F(Rules, RespectTypesAndVersions) {
  EXPECT_EQ(simplified("%x: u32", "%r: i32 = IAdd %x 0i"), "Bitcast(x)");
  const std::string params = "%x: bool, %y: vec2<f32>, %z: vec2<f32>";
  const std::string select =
      "%c: vec2<bool> = CompositeConstruct %x %x; %r: vec2<f32> = Select %c %y %z";
  EXPECT_EQ(simplified(params, select), "Select(CompositeConstruct(x, x), y, z)");
  version = "1.4";
  EXPECT_EQ(simplified(params, select), "Select(x, y, z)");
  EXPECT_EQ(simplified("%x: %Pair, %y: %Pair", "%r: %Pair = Select false %x %y"), "y");
  // Without Int16, a 16-bit integer may only be converted.
  capabilities = "Capability Int64\nCapability StorageBuffer16BitAccess\n";
  EXPECT_EQ(simplified("%x: i16", "%w: i32 = SConvert %x; %r: bool = SLessThan %w 1i"),
            "SLessThan(SConvert(x), 1)");
}

TEST_F(Rules, RespectFlags) {
  const auto scaled = [&](const std::string& inner, const std::string& outer) {
    return simplified("%x: f32",
                      "%m: f32 = FMul %x 3.0 " + inner + "; %r: f32 = FMul %m 5.0 " + outer);
  };
  EXPECT_EQ(scaled("", ""), "FMul(x, 15)");
  EXPECT_EQ(scaled("@NoContraction", ""), "FMul(FMul!(x, 3), 5)");
  EXPECT_EQ(scaled("", "@NoContraction"), "FMul!(FMul(x, 3), 5)");
  EXPECT_EQ(scaled("@NonUniform", ""), "FMul(FMul(x, 3), 5)");
  EXPECT_EQ(scaled("@FPFastMathMode(None)", ""), "FMul(FMul(x, 3), 5)");

  const auto difference = [&](const std::string& inner, const std::string& outer) {
    return simplified("%x: f32, %y: f32",
                      "%n: f32 = FNegate %y " + inner + "; %r: f32 = FAdd %x %n " + outer);
  };
  EXPECT_EQ(difference("@NoContraction", ""), "FSub!(x, y)");
  EXPECT_EQ(difference("@RelaxedPrecision", "@RelaxedPrecision"), "FSub~(x, y)");
  EXPECT_EQ(difference("@RelaxedPrecision", ""), "FSub(x, y)");
  EXPECT_EQ(difference("", "@RelaxedPrecision"), "FSub(x, y)");
  EXPECT_EQ(simplified("%x: i32",
                       "%s: i32 = IAdd %x 1i @NoSignedWrap; %r: i32 = IAdd %s 2i @NoSignedWrap"),
            "IAdd(x, 3)");

  features = ir::Feature::ExactFloats;
  EXPECT_EQ(scaled("", ""), "FMul(FMul(x, 3), 5)");
  EXPECT_EQ(difference("", ""), "FSub(x, y)");
  features |= ir::Feature::FloatControls;
  EXPECT_EQ(simplified("%x: f32", "%r: f32 = FMul %x 1.0"), "FMul(x, 1)");
}

TEST_F(Rules, KeepAFullGuardAroundARelaxedOne) {
  const auto twice = [&](const std::string& inner, const std::string& outer) {
    return simplified("%x: f32, %y: f32",
                      "%m: f32 = GlslFMax %x %y " + inner + "; %r: f32 = GlslFMax %m %y " + outer);
  };
  EXPECT_EQ(twice("@RelaxedPrecision", ""), "GlslFMax(GlslFMax~(x, y), y)");
  EXPECT_EQ(twice("@RelaxedPrecision", "@RelaxedPrecision"), "GlslFMax~(x, y)");
  EXPECT_EQ(twice("", "@RelaxedPrecision"), "GlslFMax(x, y)");
}

TEST_F(Rules, KeepIdiomsThatRelyOnRounding) {
  EXPECT_EQ(simplified("%x: f32", "%s: f32 = FAdd %x 12582912.0; %r: f32 = FSub %s 12582912.0"),
            "FSub(FAdd(x, 12582912), 12582912)");
  EXPECT_EQ(simplified("%x: f32", "%s: f32 = FSub 1.0 %x; %r: f32 = FAdd %s 1e-8"),
            "FAdd(FSub(1, x), 9.99999994e-09)");
  EXPECT_EQ(simplified("%x: f32", "%r: bool = FUnordNotEqual %x %x"), "FUnordNotEqual(x, x)");
  EXPECT_EQ(simplified("%x: f32", "%m: f32 = FMul %x 1e-30; %r: f32 = FMul %m 1e-30"),
            "FMul(FMul(x, 1e-30), 1e-30)");
  EXPECT_EQ(simplified("", "%r: f32 = GlslPow undef<f32> 2.0"), "GlslPow(Undef(), 2)");
}

TEST_F(Folding, AVectorOfOneComponentTakesUpALane) {
  capabilities += "%One = TypeVector f32 1\n";
  EXPECT_EQ(simplified("%x: %One, %y: f32",
                       "%v: vec2<f32> = CompositeConstruct %x %y; %r: f32 = CompositeExtract %v 0"),
            "CompositeExtract(CompositeConstruct(x, y))");
}

}  // namespace
}  // namespace sinter::test
