// The fixed batch of random programs, and evidence that the harness behind it can fail.
#include <gmock/gmock.h>
#include <unistd.h>

#include <csignal>
#include <set>

#include "generator/gotos.hpp"
#include "interpreter/code.hpp"
#include "interpreter/interpreter.hpp"
#include "judge.hpp"
#include "shapes.hpp"
#include "tests/spirv/forms.hpp"
#include "tests/support/driver.hpp"
#include "tests/support/spirv.hpp"

namespace sinter::random {
namespace {

using testing::HasSubstr;

constexpr std::uint64_t kBatch = 500;
constexpr std::uint64_t kDriverBatch = 80;

Program program(std::uint64_t seed) { return generate({seed, {}}); }

TEST(Batch, IsValidAndKeepsItsResultsAtEveryLevel) {
  for (std::uint64_t seed = 0; seed < kBatch; ++seed) {
    const Verdict verdict = check_on_cpu(program(seed), run_sinter);
    ASSERT_EQ(describe(verdict.fault), "passed") << "seed " << seed << ": " << verdict.detail;
  }
}

TEST(Batch, KeepsItsResultsOnTheDriver) {
  Judge judge({});
  std::uint64_t passed = 0;
  for (std::uint64_t seed = kBatch; seed < kBatch + kDriverBatch; ++seed) {
    const Verdict verdict = judge.check(program(seed));
    if (verdict.fault == Fault::DriverFault) continue;
    ASSERT_EQ(describe(verdict.fault), "passed") << "seed " << seed << ": " << verdict.detail;
    ++passed;
  }
  EXPECT_GE(passed, kDriverBatch * 9 / 10);
}

TEST(Batch, KeepsItsResultsWithoutTheFormsToAvoid) {
  const auto avoiding = [](std::uint64_t forms) {
    return [forms](const Words& spirv, Options options) -> Result<Words> {
      options.avoid = forms;
      Result<Words> output = run_sinter(spirv, options);
      if (!output || (test::forms_in(*output) & forms) == 0) return output;
      return Error{ErrorKind::Internal, "a form is left"};
    };
  };
  for (std::uint64_t seed = 0; seed < 4 * test::kEveryForm; ++seed) {
    const Verdict verdict = check_on_cpu(program(seed), avoiding(1 + seed % test::kEveryForm));
    ASSERT_EQ(describe(verdict.fault), "passed") << "seed " << seed << ": " << verdict.detail;
  }
  Judge judge({.optimiser = avoiding(test::kEveryForm)});
  for (std::uint64_t seed = 0; seed < 10; ++seed) {
    const Verdict verdict = judge.check(program(seed));
    if (verdict.fault == Fault::DriverFault) continue;
    ASSERT_EQ(describe(verdict.fault), "passed") << "seed " << seed << ": " << verdict.detail;
  }
}

TEST(Structurizer, KeepsTheResultsOfGotos) {
  for (const Control control : {Control::Gotos, Control::Stripped}) {
    for (std::uint64_t seed = 0; seed < 60; ++seed) {
      const Verdict verdict = check_on_cpu(generate({.seed = seed, .cuts = {}, .control = control}),
                                           run_sinter, control);
      ASSERT_EQ(describe(verdict.fault), "passed") << "seed " << seed << ": " << verdict.detail;
    }
  }
}

TEST(Structurizer, KeepsThemOnTheDriver) {
  if (test::has_old_mesa()) GTEST_SKIP() << "needs Mesa 26";
  Judge judge({.control = Control::Gotos});
  for (std::uint64_t seed = 60; seed < 76; ++seed) {
    const Verdict verdict =
        judge.check(generate({.seed = seed, .cuts = {}, .control = Control::Gotos}));
    ASSERT_EQ(describe(verdict.fault), "passed") << "seed " << seed << ": " << verdict.detail;
  }
}

TEST(Structurizer, TakesShapesThatWouldNestTooDeeply) {
  const std::set<Key> cuts;
  std::vector<Key> cut_points;
  for (const GraphShape& shape : graph_shapes()) {
    // spirv-val takes seconds over the large one, whose nesting Sinter's reader checks.
    const Program small = program_of(shape.make(60), {0, cuts, cut_points});
    const Verdict verdict = check_on_cpu(small, run_sinter, Control::Gotos);
    ASSERT_EQ(describe(verdict.fault), "passed") << shape.name << ": " << verdict.detail;
    const Program large = program_of(shape.make(2100), {0, cuts, cut_points});
    const Result<Words> output =
        run_sinter(large.spirv, {.level = Level::None, .structurize = true});
    ASSERT_TRUE(output) << shape.name << ": " << output.error().message;
    EXPECT_TRUE(Module::read(test::as_bytes(*output))) << shape.name;
    EXPECT_LT(output->size(), 3 * large.spirv.size()) << shape.name;
    const Words buffer = initial_buffer(large);
    EXPECT_EQ(difference(interpret(*output, buffer), *interpret(large.spirv, buffer)), "")
        << shape.name;
  }
}

TEST(Generator, EmitsEveryShapeOfControlFlow) {
  std::set<std::string> shapes;
  for (std::uint64_t seed = 0; seed < kBatch; ++seed)
    shapes.merge(find_shapes(program(seed).spirv));
  for (const char* shape : {"nested loop",
                            "single-block loop",
                            "loop header that is also a join",
                            "do-while",
                            "unroll hint",
                            "call in a continue construct",
                            "fall-through",
                            "conditional fall-through",
                            "fall-through into default",
                            "64-bit selector",
                            "loop break from a switch",
                            "continue from a switch",
                            "conditional exit without a merge",
                            "arms that join before their merge",
                            "value leaves a loop",
                            "value leaves an arm",
                            "value goes from body to continue construct",
                            "unreachable merge",
                            "return from nested loops",
                            "return from a switch",
                            "pointer parameter",
                            "local initialiser",
                            "aliased buffers",
                            "8-bit integer",
                            "16-bit integer",
                            "64-bit integer"}) {
    EXPECT_TRUE(shapes.contains(shape)) << shape;
  }
}

TEST(Generator, RunsEveryFamilyOfInstruction) {
  std::set<Word> executed;
  for (std::uint64_t seed = 0; seed < kBatch; ++seed) {
    const Program each = program(seed);
    ASSERT_TRUE(interpret(each.spirv, initial_buffer(each), {.executed = &executed}));
  }
  using enum spv::Op;
  for (const spv::Op op : {OpSpecConstant,
                           OpSpecConstantOp,
                           OpUndef,
                           OpPhi,
                           OpSwitch,
                           OpFunctionCall,
                           OpCopyMemory,
                           OpCopyLogical,
                           OpVectorShuffle,
                           OpVectorInsertDynamic,
                           OpVectorExtractDynamic,
                           OpCompositeInsert,
                           OpCompositeConstruct,
                           OpSelect,
                           OpAny,
                           OpBitcast,
                           OpSConvert,
                           OpSDiv,
                           OpSMod,
                           OpUMod,
                           OpShiftRightArithmetic,
                           OpBitFieldInsert,
                           OpUMulExtended,
                           OpExtInst,
                           OpFMul,
                           OpDot,
                           OpMatrixTimesVector,
                           OpMatrixTimesMatrix,
                           OpControlBarrier,
                           OpAtomicIAdd,
                           OpAtomicCompareExchange,
                           OpGroupNonUniformIAdd,
                           OpGroupNonUniformElect}) {
    EXPECT_TRUE(executed.contains(op)) << "opcode " << op;
  }
}

TEST(Generator, IsWellDefinedWhateverIsCut) {
  const Optimiser identity = [](const Words& spirv, const Options&) { return spirv; };
  for (std::uint64_t seed = 0; seed < 100; ++seed) {
    const Program whole = program(seed);
    Recipe recipe = {seed, {}};
    for (const Key point : whole.cut_points) {
      if (point % 10 == 0) recipe.cuts.insert(point);
    }
    const Verdict verdict = check_on_cpu(generate(recipe), identity);
    ASSERT_EQ(describe(verdict.fault), "passed") << "seed " << seed << ": " << verdict.detail;
  }
}

/// An optimiser whose only change is to get one opcode wrong.
Optimiser confusing(spv::Op from, spv::Op to) {
  return [=](Words spirv, const Options&) {
    for (std::size_t i = 5; i < spirv.size(); i += spirv[i] >> spv::WordCountShift) {
      if ((spirv[i] & spv::OpCodeMask) == from) spirv[i] += to - from;
    }
    return spirv;
  };
}

/// Shrinks the first program that fails.
Failure first_failure(const Optimiser& optimiser) {
  Judge judge({.optimiser = optimiser, .use_driver = false});
  for (std::uint64_t seed = 0; seed < kBatch; ++seed) {
    const Verdict verdict = judge.check(program(seed));
    if (verdict.fault != Fault::None) return judge.shrink(seed, verdict);
  }
  throw std::runtime_error("the planted fault went unseen");
}

TEST(Judge, ShrinksAWrongResultToASmallCase) {
  const Failure failure =
      first_failure(confusing(spv::OpShiftRightArithmetic, spv::OpShiftRightLogical));
  EXPECT_EQ(describe(failure.verdict.fault), "wrong result");
  const std::string text = format_case(failure);
  EXPECT_LT(decode(failure.program.spirv).size(), 100U) << text;
  EXPECT_THAT(text, testing::AllOf(testing::StartsWith("; input: "), HasSubstr("\n; expect: "),
                                   HasSubstr("OpShiftRightArithmetic")));
  const Words buffer = initial_buffer(failure.program);
  EXPECT_EQ(*interpret(test::assemble(text), buffer), *interpret(failure.program.spirv, buffer));
}

TEST(Judge, SeesInvalidOutput) {
  EXPECT_EQ(describe(first_failure(confusing(spv::OpIMul, spv::OpFMul)).verdict.fault),
            "invalid output");
}

TEST(Judge, SeesASpecialisationConstantFrozen) {
  // Without its SpecId the constant could be an ordinary one.
  const Optimiser freeze = [](const Words& spirv, const Options& options) {
    Words kept(spirv.begin(), spirv.begin() + 5);
    for (std::size_t i = 5; i < spirv.size(); i += spirv[i] >> spv::WordCountShift) {
      if ((spirv[i] & spv::OpCodeMask) == spv::OpDecorate &&
          spirv[i + 2] == spv::DecorationSpecId &&
          Code(spirv, kBufferWords).definition(spirv[i + 1]).op == spv::OpSpecConstant) {
        continue;
      }
      kept.insert(kept.end(), &spirv[i], &spirv[i] + (spirv[i] >> spv::WordCountShift));
    }
    return confusing(spv::OpSpecConstant, spv::OpConstant)(kept, options);
  };
  EXPECT_THAT(first_failure(freeze).verdict.detail, HasSubstr("complemented"));
}

TEST(Sandbox, OutlivesACrashAndAHang) {
  const auto work = [](const Program& request) {
    if (request.input[0] == 1) std::raise(SIGKILL);
    if (request.input[0] == 2) pause();
    return Verdict{Fault::None, "answered"};
  };
  Sandbox patient(work, Fault::Crash, std::chrono::minutes(1));
  EXPECT_EQ(patient.run({.input = {1}}).fault, Fault::Crash);
  EXPECT_EQ(patient.run({.input = {0}}).detail, "answered");
  Sandbox hasty(work, Fault::Crash, std::chrono::milliseconds(20));
  EXPECT_EQ(hasty.run({.input = {2}}).detail, "no answer in 20 ms");
}

/// What the interpreter makes of `word[0] = expression`, where `%x` is word 0.
std::string outcome(const std::string& expression, Word x) {
  const Words spirv = test::assemble(R"(
    OpCapability Shader
    OpMemoryModel Logical GLSL450
    OpEntryPoint GLCompute %main "main" %buffer
    %void = OpTypeVoid
    %signature = OpTypeFunction %void
    %uint = OpTypeInt 32 0
    %one = OpConstant %uint 1
    %pointer = OpTypePointer StorageBuffer %uint
    %buffer = OpVariable %pointer StorageBuffer
    %main = OpFunction %void None %signature
    %entry = OpLabel
    %x = OpLoad %uint %buffer
    %y = )" + expression + R"(
    OpStore %buffer %y
    OpReturn
    OpFunctionEnd)");
  const auto result = interpret(spirv, Words{x});
  return result ? std::to_string(result->front()) : result.error().message;
}

TEST(Interpreter, RefusesWhatADriverWouldLetPass) {
  EXPECT_EQ(outcome("OpShiftLeftLogical %uint %one %x", 31), "2147483648");
  EXPECT_THAT(outcome("OpShiftLeftLogical %uint %one %x", 32), HasSubstr("undefined value"));
  EXPECT_EQ(outcome("OpUDiv %uint %one %x", 1), "1");
  EXPECT_THAT(outcome("OpUDiv %uint %one %x", 0), HasSubstr("divisor is zero"));
  EXPECT_THAT(outcome("OpSRem %uint %x %one", ~0U), HasSubstr("undefined value"));
}

}  // namespace
}  // namespace sinter::random
