// How kernels are read, described and written. tests/passes/kernels.sir has what passes do to them.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <map>
#include <sstream>

#include "sinter/pipeline.hpp"
#include "sinter/reflection.hpp"
#include "tests/spirv/binary.hpp"
#include "tests/support/result.hpp"

namespace sinter::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

Words kernel_from(const std::string& text) {
  Module module = or_throw(Module::parse(R"(sinter-ir 1
    spirv 1.2
    Capability Addresses
    Capability Kernel
    Capability ImageBasic
    Capability Vector16
    MemoryModel Physical32 OpenCL
    EntryPoint Kernel %main "main"
  )" + text));
  return or_throw(module.write());
}

std::string optimised_kernel(const Words& input) {
  const Words output = or_throw(optimize(as_bytes(input)));
  EXPECT_EQ(validation_error(input, "opencl2.2"), "");
  EXPECT_EQ(validation_error(output, "opencl2.2"), "");
  return disassemble(output);
}

TEST(Kernels, KeepTheLiteralsOfOpenClStd) {
  EXPECT_THAT(optimised_kernel(kernel_from(R"(fn %main(%p: ptr<CrossWorkgroup, f32>) {
    %unused: vec2<f32> = ClVloadn 1u %p 2
    %x: vec8<f32> = ClVloadn 0u %p 8
    %sine: vec8<f32> = ClSin %x
    %done: void = ClVstoren %sine 0u %p
  })")),
              AllOf(HasSubstr("\"OpenCL.std\""), testing::ContainsRegex("vloadn %uint_0 %p 8"),
                    HasSubstr(" sin "), Not(HasSubstr("%p 2"))));
}

TEST(Kernels, HaveMergesOnlyForHints) {
  const auto with_hint = [](const std::string& hint) {
    return optimised_kernel(kernel_from(R"(fn %main(%p: ptr<CrossWorkgroup, u32>) {
      loop ^1 )" + hint + R"( {
        loop ^2 {
          %x: u32 = Load %p Volatile
          %stops: bool = IEqual %x 0u
          if %stops { exit ^1 }
          %again: bool = IEqual %x 1u
          if %again { exit ^2 }
        }
        Store %p 2u
      }
    })"));
  };
  EXPECT_THAT(with_hint(""), AllOf(Not(HasSubstr("Merge")), Not(HasSubstr("OpPhi"))));
  EXPECT_THAT(with_hint("DontUnroll"), testing::ContainsRegex("OpLoopMerge.*DontUnroll"));
}

TEST(Kernels, NameNoBlockWithPhisTwiceInASwitch) {
  const std::string written = disassemble(kernel_from(R"(
    fn %main(%p: ptr<CrossWorkgroup, u32>, %n: u32) {
      %chosen: u32 = switch %n {
        case 1 3 { exit 5u }
        case 6 { exit 5u }
        case 7 { exit 5u }
        case 2 { fallthrough 7u }
        case 4 default (%x: u32 = 0u) { exit %x }
      }
      Store %p %chosen
    })"));
  const std::size_t start = written.find("OpSwitch");
  std::istringstream line(written.substr(start, written.find('\n', start) - start));
  std::map<std::string, int> mentions;
  for (std::string word; line >> word;) {
    if (++mentions[word] == 1) continue;
    EXPECT_THAT(written, HasSubstr(word + " = OpLabel\nOpBranch"));
  }
}

TEST(Kernels, BuildVectorsAsLlvmDoes) {
  const Words kernel = kernel_from(R"(%Pair = struct { vec2<u32>, u32 }
    fn %main(%p: ptr<CrossWorkgroup, vec4<u32>>, %x: u32, %two: vec2<u32>, %pair: %Pair) {
      %y: u32 = CompositeExtract %pair 0 1
      %built: vec4<u32> = CompositeConstruct %x %two 7u
      %mixed: vec4<u32> = VectorShuffle %two %built 0 2 3 5
      %same: vec4<u32> = CompositeConstruct %y %y %y %y
      %sum: vec4<u32> = IAdd %mixed %same
      Store %p %sum
    })");
  EXPECT_THAT(disassemble(kernel), AllOf(HasSubstr(" 0 4 5 3\n"), HasSubstr(" 0 4 5 7\n"),
                                         HasSubstr(" 0 0 0 0\n"), HasSubstr("%pair 0\n")));
  EXPECT_THAT(optimised_kernel(kernel), Not(HasSubstr("OpCompositeConstruct")));
}

TEST(Kernels, AreWrittenWithoutTheFormsToAvoid) {
  const Words kernel = kernel_from(R"(%Image = TypeImage void 2D 0 0 0 0 Unknown ReadOnly
    fn %main(%p: ptr<CrossWorkgroup, vec4<u32>>, %x: u32, %four: vec4<u32>) {
      %unset: ptr<Function, %Image> = Variable
      %image: %Image = Load %unset
      %order: u32 = ImageQueryOrder %image
      %quotient: u32 = SDiv %order %x
      %one: vec4<u32> = CompositeInsert %quotient %four 0
      %same: vec4<u32> = VectorShuffle %one %one 0 0 0 0
      Store %p %same
    })");
  const Words output =
      or_throw(optimize(as_bytes(kernel), {.avoid = kAvoidUndef | kAvoidMixedSign}));
  EXPECT_EQ(validation_error(output, "opencl2.2"), "");
  EXPECT_THAT(disassemble(output), Not(HasSubstr("OpUndef")));
}

TEST(Kernels, ListTheirArguments) {
  const Words kernel = kernel_from(R"(%Image = TypeImage void 2D 0 0 0 0 Unknown WriteOnly
    %table: ptr<UniformConstant, u32> = Variable 1u
    fn %main(%out: ptr<CrossWorkgroup, f32>, %tile: ptr<Workgroup, u32>, %n: u32, %to: %Image) {})");
  const Reflection module = or_throw(reflect(or_throw(Module::read(as_bytes(kernel)))));
  const auto& arguments = module.entry_points.at(0).arguments;
  using enum reflection::ArgumentKind;
  ASSERT_EQ(arguments.size(), 4U);
  EXPECT_EQ(arguments[0].name, "out");
  EXPECT_EQ(module.types[arguments[0].type].kind, reflection::TypeKind::Float);
  EXPECT_THAT(
      (std::array{arguments[0].kind, arguments[1].kind, arguments[2].kind, arguments[3].kind}),
      testing::ElementsAre(Global, Local, Value, Image));
  EXPECT_EQ(arguments[3].access_qualifier, spv::AccessQualifierWriteOnly);
  EXPECT_TRUE(module.bindings.empty());
}

TEST(Kernels, TakeSpecialisationsOfEitherSign) {
  const Words kernel = kernel_from(R"(%n: u32 = SpecConstant 1 @SpecId(0)
    fn %main(%p: ptr<CrossWorkgroup, u32>) { Store %p %n })");
  const auto with = [&](std::int64_t value) {
    return optimize(as_bytes(kernel), {.specializations = {{0U, value}}});
  };
  EXPECT_THAT(disassemble(or_throw(with(-3))), HasSubstr("OpConstant %uint 4294967293\n"));
  EXPECT_EQ(or_throw(with(4294967293)), or_throw(with(-3)));
  EXPECT_FALSE(with(-2147483649));
  EXPECT_FALSE(with(4294967296));
}

TEST(Kernels, HaveNoPreamble) {
  Module module = or_throw(Module::read(as_bytes(kernel_from("fn %main() {}"))));
  const auto compiled = compile({&module, 1}, {.preamble = PreambleOptions{}});
  ASSERT_FALSE(compiled);
  EXPECT_THAT(compiled.error().message, HasSubstr("OpenCL kernel"));
}

TEST(Kernels, ComeOutValidWhereLlvmSpirvErrs) {
  const Words kernel = assemble(R"(
    OpCapability Addresses
    OpCapability Kernel
    OpCapability Linkage
    OpMemoryModel Physical32 OpenCL
    OpEntryPoint Kernel %main "main"
    OpDecorate %inline LinkageAttributes "inline" Import
    %void = OpTypeVoid
    %bool = OpTypeBool
    %uint = OpTypeInt 32 0
    %zero = OpConstant %uint 0
    %one = OpConstant %uint 1
    %pointer = OpTypePointer CrossWorkgroup %uint
    %pointers = OpTypeArray %pointer %one
    %to_pointers = OpTypePointer CrossWorkgroup %pointers
    %type = OpTypeFunction %void
    %unlisted = OpVariable %pointer CrossWorkgroup
    %address = OpSpecConstantOp %pointer InBoundsPtrAccessChain %unlisted %late
    %table = OpConstantComposite %pointers %address
    %direct = OpConstantComposite %pointers %unlisted
    %holder = OpVariable %to_pointers CrossWorkgroup %direct
    %other = OpVariable %to_pointers CrossWorkgroup %table
    %late = OpSpecConstantOp %uint IAdd %one %one
    %inline = OpFunction %void Inline %type
    %body = OpLabel
    OpReturn
    OpFunctionEnd
    %main = OpFunction %void None %type
    %entry = OpLabel
    %call = OpFunctionCall %void %inline
    OpBranch %loop
    %end = OpLabel
    OpReturn
    %loop = OpLabel
    %held = OpLoad %pointers %holder
    %place = OpCompositeExtract %pointer %held 0
    %x = OpAtomicCompareExchangeWeak %uint %place %one %zero %zero %one %zero
    OpLoopMerge %end %loop DontUnroll
    OpLoopMerge %end %loop DontUnroll
    %again = OpIEqual %bool %x %one
    OpBranchConditional %again %loop %end
    OpFunctionEnd)",
                                "spv1.4");
  for (const Level level : {Level::None, Level::Speed, Level::Size}) {
    const Words output = or_throw(optimize(as_bytes(kernel), {.level = level}));
    EXPECT_EQ(validation_error(output, "spv1.4"), "");
    EXPECT_THAT(disassemble(output), HasSubstr("DontUnroll"));
  }
}

TEST(Kernels, GiveEachUserItsOwnCopyOfAStrayLocal) {
  const Words kernel = assemble(R"(
    OpCapability Addresses
    OpCapability Kernel
    OpMemoryModel Physical32 OpenCL
    OpEntryPoint Kernel %first "first" %stray
    OpEntryPoint Kernel %second "second" %stray
    %void = OpTypeVoid
    %uint = OpTypeInt 32 0
    %seven = OpConstant %uint 7
    %local = OpTypePointer Function %uint
    %global = OpTypePointer CrossWorkgroup %uint
    %type = OpTypeFunction %void %global
    %stray = OpVariable %local Function %seven
    %first = OpFunction %void None %type
    %p = OpFunctionParameter %global
    %1 = OpLabel
    OpCopyMemory %p %stray
    OpReturn
    OpFunctionEnd
    %second = OpFunction %void None %type
    %q = OpFunctionParameter %global
    %2 = OpLabel
    %x = OpLoad %uint %stray
    OpStore %q %x
    OpReturn
    OpFunctionEnd)",
                                "spv1.4");
  EXPECT_EQ(
      validation_error(or_throw(optimize(as_bytes(kernel), {.level = Level::None})), "spv1.4"), "");
  EXPECT_THAT(disassemble(or_throw(optimize(as_bytes(kernel)))),
              AllOf(testing::ContainsRegex("OpStore %[0-9]+ %uint_7.*OpStore %[0-9]+ %uint_7"),
                    Not(HasSubstr("OpVariable"))));
}

TEST(Kernels, AddressesAloneLeaveAShaderAShader) {
  const Words shader = assemble(R"(
    OpCapability Shader
    OpCapability Addresses
    OpMemoryModel Logical GLSL450
    OpEntryPoint GLCompute %main "main"
    OpExecutionMode %main LocalSize 1 1 1
    %void = OpTypeVoid
    %type = OpTypeFunction %void
    %uint = OpTypeInt 32 0
    %pointer = OpTypePointer Function %uint
    %main = OpFunction %void None %type
    %entry = OpLabel
    %unused = OpVariable %pointer Function
    OpReturn
    OpFunctionEnd)");
  EXPECT_THAT(disassemble(or_throw(optimize(as_bytes(shader)))),
              AllOf(HasSubstr("Addresses"), Not(HasSubstr("OpVariable"))));
}

}  // namespace
}  // namespace sinter::test
