#include "tests/spirv/deep_shaders.hpp"

namespace sinter::test {
namespace {

/// Puts `number` in place of each `#`, and the number before it in place of each `@`.
std::string numbered(std::string_view text, int number) {
  std::string result;
  for (const char c : text) {
    result += c == '#'   ? std::to_string(number)
              : c == '@' ? std::to_string(number - 1)
                         : std::string(1, c);
  }
  return result + "\n";
}

constexpr const char* kNumber = "%k# = OpConstant %uint #";
constexpr const char* kAdd =
    "%old# = OpLoad %uint %sum  %new# = OpIAdd %uint %old# %u  OpStore %sum %new#";

const char* opening(char kind) {
  if (kind == 'l')
    return "OpBranch %head#  %head# = OpLabel  OpLoopMerge %end# %again# None  OpBranch %in#  %in# "
           "= OpLabel";
  if (kind == 's')
    return "%pick# = OpISub %uint %x %k#  OpSelectionMerge %end# None  OpSwitch %pick# %in# 0 "
           "%end#  %in# = OpLabel";
  return "%if# = OpUGreaterThan %bool %x %k#  OpSelectionMerge %end# None  OpBranchConditional "
         "%if# %in# %end#  %in# = OpLabel";
}

const char* closing(char kind) {
  if (kind != 'l') return "OpBranch %end#  %end# = OpLabel";
  return "OpBranch %again#  %again# = OpLabel  %now# = OpLoad %uint %sum  %more# = OpULessThan "
         "%bool %now# %x "
         "OpBranchConditional %more# %head# %end#  %end# = OpLabel";
}

Words module_around(const DeepCode& code, const std::string& head, const std::string& globals,
                    const std::string& start, const std::string& end) {
  return assemble("OpCapability Shader  OpMemoryModel Logical GLSL450 " + head + R"(
    OpDecorate %Data Block  OpDecorate %data DescriptorSet 0  OpDecorate %data Binding 0
    OpMemberDecorate %Data 0 Offset 0  OpMemberDecorate %Data 1 Offset 4
    OpMemberDecorate %Data 2 Offset 8
    %void = OpTypeVoid  %action = OpTypeFunction %void  %bool = OpTypeBool
    %uint = OpTypeInt 32 0  %float = OpTypeFloat 32  %Data = OpTypeStruct %uint %uint %uint
    %zero = OpConstant %uint 0  %one = OpConstant %uint 1  %two = OpConstant %uint 2
    %private = OpTypePointer Private %uint  %sum = OpVariable %private Private %zero
    )" + globals + code.globals +
                      "%main = OpFunction %void None %action  %entry = OpLabel " + start +
                      code.body + "%total = OpLoad %uint %sum " + end +
                      " OpReturn  OpFunctionEnd " + code.functions,
                  "vulkan1.1");
}

}  // namespace

DeepCode nested_constructs(std::string_view kinds, int depth) {
  DeepCode code;
  for (int i = 0; i < depth; ++i) {
    code.globals += numbered(kNumber, i);
    code.body += numbered(opening(kinds[i % kinds.size()]), i) + numbered(kAdd, i);
  }
  for (int i = depth - 1; i >= 0; --i) code.body += numbered(closing(kinds[i % kinds.size()]), i);
  return code;
}

DeepCode nested_calls(int depth) {
  DeepCode code = {numbered("%result = OpFunctionCall %uint %f# %x  OpStore %sum %result", depth),
                   "%formula = OpTypeFunction %uint %uint\n",
                   "%f0 = OpFunction %uint None %formula  %a0 = OpFunctionParameter %uint "
                   "%start0 = OpLabel  OpReturnValue %a0  OpFunctionEnd\n"};
  for (int i = 1; i <= depth; ++i) {
    code.globals += numbered(kNumber, i);
    code.functions += numbered(R"(%f# = OpFunction %uint None %formula
      %a# = OpFunctionParameter %uint  %start# = OpLabel  %if# = OpUGreaterThan %bool %a# %k#
      OpSelectionMerge %end# None  OpBranchConditional %if# %in# %end#
      %in# = OpLabel  %b# = OpFunctionCall %uint %f@ %a#  %c# = OpUDiv %uint %b# %a#  OpReturnValue %c#
      %end# = OpLabel  OpReturnValue %k#  OpFunctionEnd)",
                               i);
  }
  return code;
}

DeepCode nested_types(int depth) {
  DeepCode code = {.globals = "%T1 = OpTypeStruct %uint  %c1 = OpConstantComposite %T1 %two\n"};
  std::string indices = " %zero";
  std::string literals = " 0";
  for (int i = 2; i <= depth; ++i) {
    code.globals +=
        numbered(i % 2 == 0 ? "%T# = OpTypeArray %T@ %one" : "%T# = OpTypeStruct %T@", i) +
        numbered("%c# = OpConstantComposite %T# %c@", i);
    indices += " %zero";
    literals += " 0";
  }
  code.globals += numbered(
      "%pointer = OpTypePointer Private %T#  %nest = OpVariable %pointer Private %c# "
      "%set = OpSpecConstantOp %T# CompositeInsert %one %c#" +
          literals,
      depth);
  code.body = numbered("OpStore %nest %set  %leaf = OpAccessChain %private %nest" + indices +
                           " OpStore %leaf %x  %whole = OpLoad %T# %nest "
                           "%part = OpCompositeExtract %uint %whole" +
                           literals + " OpStore %sum %part",
                       depth);
  return code;
}

DeepCode expression_chain(int length) {
  DeepCode code = {"%e0 = OpCopyObject %uint %u\n"};
  for (int i = 1; i <= length; ++i) {
    code.body += numbered(i % 2 == 0       ? "%e# = OpIMul %uint %e@ %e@"
                          : 2 * i < length ? "%e# = OpIAdd %uint %e@ %u"
                                           : "%e# = OpIAdd %uint %e@ %x",
                          i);
  }
  code.body += numbered("OpStore %sum %e#", length);
  return code;
}

DeepCode far_values(int count, int depth) {
  DeepCode code;
  for (int i = 0; i < depth; ++i) code.body += numbered(opening('l'), i);
  for (int i = 0; i < count; ++i) code.body += numbered(kAdd, i);
  for (int i = depth - 1; i >= 0; --i) code.body += numbered(closing('l'), i);
  for (int i = 0; i < count; ++i) {
    code.body += numbered(
        "%late# = OpLoad %uint %sum  %both# = OpIAdd %uint %late# %new#  OpStore %sum %both#", i);
  }
  return code;
}

Words as_compute(const DeepCode& code) {
  return module_around(
      code, R"(OpEntryPoint GLCompute %main "main"  OpExecutionMode %main LocalSize 1 1 1)",
      "%block = OpTypePointer StorageBuffer %Data  %word = OpTypePointer StorageBuffer %uint "
      "%data = OpVariable %block StorageBuffer ",
      "%at0 = OpAccessChain %word %data %zero  %x = OpLoad %uint %at0 "
      "%at1 = OpAccessChain %word %data %one  %u = OpLoad %uint %at1 ",
      "%at2 = OpAccessChain %word %data %two  OpStore %at2 %total");
}

Words as_stage(const DeepCode& code, const std::string& model) {
  return module_around(code,
                       "OpEntryPoint " + model + R"( %main "main" %input %output )" +
                           (model == "Fragment" ? "OpExecutionMode %main OriginUpperLeft " : "") +
                           "OpDecorate %input Location 0  OpDecorate %output Location 0",
                       R"(%block = OpTypePointer Uniform %Data  %word = OpTypePointer Uniform %uint
      %data = OpVariable %block Uniform
      %from = OpTypePointer Input %float  %input = OpVariable %from Input
      %to = OpTypePointer Output %float  %output = OpVariable %to Output )",
                       R"(%real = OpLoad %float %input  %x = OpConvertFToU %uint %real
      %at = OpAccessChain %word %data %one  %u1 = OpLoad %uint %at  %u2 = OpIMul %uint %u1 %u1
      %u3 = OpIMul %uint %u2 %u2  %u = OpIMul %uint %u3 %u1 )",
                       "%shade = OpConvertUToF %float %total  OpStore %output %shade");
}

}  // namespace sinter::test
