// Drivers trust that a shader asks only for what the device has, and many crash if it asks for
// more.
#include <algorithm>
#include <map>

#include "verify/constants.hpp"
#include "verify/plan.hpp"
#include "verify/text.hpp"

namespace sinter::device {
namespace {

std::uint32_t newest_spirv(std::uint32_t api_version) {
  if (api_version >= VK_API_VERSION_1_3) return 0x10600;
  return api_version >= VK_API_VERSION_1_2 ? 0x10500 : 0x10300;
}

/// A device may have a mode for floats of one width, and not for another.
void check_float_modes(const Features& features, const Stage& stage) {
  using enum spv::ExecutionMode;
  constexpr std::pair<spv::ExecutionMode, std::string_view> kModes[] = {
      {DenormPreserve, "DenormPreserve"},
      {DenormFlushToZero, "DenormFlushToZero"},
      {SignedZeroInfNanPreserve, "SignedZeroInfNanPreserve"},
      {RoundingModeRTE, "RoundingModeRTE"},
      {RoundingModeRTZ, "RoundingModeRTZ"}};
  for (const auto& [mode, operands] : stage.entry().modes) {
    for (const auto& [known, name] : kModes) {
      if (spv::ExecutionMode{mode} != known) continue;
      const std::string property = concat("shader", name, "Float", operands.front());
      if (!features.has(property)) throw Unsupported("the device lacks " + property);
    }
  }
}

/// Returns the number of invocations.
std::uint32_t check_workgroup_size(const VkPhysicalDeviceLimits& limits, const Stage& stage) {
  const auto& size = stage.entry().workgroup_size;
  std::uint64_t invocations = 1;
  for (std::size_t axis = 0; axis < size.size(); ++axis) {
    invocations *= size[axis];
    if (size[axis] == 0 || size[axis] > limits.maxComputeWorkGroupSize[axis] ||
        invocations > limits.maxComputeWorkGroupInvocations) {
      throw Unsupported("the device cannot run a workgroup of this size");
    }
  }
  return static_cast<std::uint32_t>(invocations);
}

/// Counts no padding, and so refuses only what no layout could fit.
void check_shared_memory(const VkPhysicalDeviceLimits& limits, const Code& code) {
  using enum spv::Op;
  // Sizes are doubles, which cannot overflow.
  std::map<Id, double> sizes;
  for (const auto& [op, type, id, operands] : code.globals()) {
    if (op == OpTypeInt || op == OpTypeFloat) sizes[id] = operands[0] / 8.0;
    if (op == OpTypeVector || op == OpTypeMatrix) sizes[id] = sizes[operands[0]] * operands[1];
    if (op == OpTypeArray) {
      sizes[id] = sizes[operands[0]] * static_cast<double>(code.bits(operands[1]).value_or(1));
    }
    if (op != OpTypeStruct) continue;
    for (const Id member : operands) sizes[id] += sizes[member];
  }
  std::set<Id> used;
  for (const Instruction& chain : code.body()) {
    if (is_access_chain(chain) && code[chain.operands[0]].op == OpVariable) {
      used.insert(chain.operands[0]);
    }
  }
  double apart = 0;
  double overlaid = 0;
  for (const Id variable : used) {
    if (code.storage(variable) != spv::StorageClass::Workgroup) continue;
    const Id type = code.pointee(variable);
    if (code.decoration(type, spv::Decoration::Block)) {
      overlaid = std::max(overlaid, sizes[type]);
    } else {
      apart += sizes[type];
    }
  }
  if (apart + overlaid <= limits.maxComputeSharedMemorySize) return;
  throw Unsupported(concat("the shader needs more shared memory than the device's ",
                           limits.maxComputeSharedMemorySize, " bytes"));
}

void check_matrix(const Context& context, const Stage& stage, const Code& code, Operands type,
                  std::uint32_t invocations) {
  const auto number = [&](std::size_t operand) {
    return static_cast<std::uint32_t>(code.bits(type[operand]).value_or(0));
  };
  const Instruction& component = code[type[0]];
  const MatrixType matrix{.is_float = component.op == spv::Op::OpTypeFloat,
                          .bits = component.operands[0],
                          .scope = number(1),
                          .rows = number(2),
                          .columns = number(3),
                          .use = number(4)};
  // Floats of other encodings have a capability of their own.
  if (matrix.is_float && component.operands.size() > 1) return;
  if (!context.supports(matrix, invocations)) {
    throw Unsupported(concat(
        "the device has no cooperative matrix of ", matrix.rows, " by ", matrix.columns, " ",
        matrix.bits, matrix.is_float ? "-bit floats" : "-bit integers", " for this use and scope"));
  }
  const std::uint32_t subgroup = context.features().subgroup_size();
  if (stage.entry().workgroup_size[0] % subgroup == 0) return;
  throw Unsupported(
      concat("cooperative matrices need a workgroup whose width is a multiple of "
             "the device's subgroup size, ",
             subgroup));
}

void check_workgroup(const Context& context, const Stage& stage) {
  const VkPhysicalDeviceLimits& limits = context.properties().limits;
  const std::uint32_t invocations = check_workgroup_size(limits, stage);
  // Another entry point's variables and types are no concern of this one.
  if (stage.module().entry_points.size() > 1) return;
  const Code code(with_plain_constants(stage.binary().spirv));
  check_shared_memory(limits, code);
  for (const auto& type : code.globals()) {
    if (type.op != kOpTypeCooperativeMatrix) continue;
    check_matrix(context, stage, code, type.operands, invocations);
  }
}

}  // namespace

void check_stage(const Context& context, const Stage& stage) {
  stage.flag();
  const Features& features = context.features();
  const std::uint32_t version = stage.binary().spirv[1];
  if (version > newest_spirv(context.api_version())) {
    throw Unsupported(concat("the device cannot run SPIR-V 1.", version >> 8 & 0xff));
  }
  if (stage.find_mode(spv::ExecutionMode::OriginLowerLeft) != nullptr ||
      stage.uses(spv::BuiltIn::VertexId) || stage.uses(spv::BuiltIn::InstanceId)) {
    throw Unsupported("cannot run a shader for OpenGL");
  }
  for (const auto& [capability, name] : stage.module().capabilities) {
    features.require_capability(capability, name);
  }
  const Code code(stage.binary().spirv);
  for (const Instruction& instruction : code.all()) {
    if (instruction.op == spv::Op::OpExtension)
      features.require_spirv_extension(instruction.text(0));
    if (instruction.op == spv::Op::OpTypeAccelerationStructureKHR && !context.is_for_statistics()) {
      throw Unsupported("Sinter cannot provide an acceleration structure");
    }
  }
  if (stage.model() == spv::ExecutionModel::TaskEXT && !features.has("taskShader")) {
    throw Unsupported("the device lacks taskShader");
  }
  check_float_modes(features, stage);
  if (stage.model() == spv::ExecutionModel::GLCompute) check_workgroup(context, stage);
}

}  // namespace sinter::device
