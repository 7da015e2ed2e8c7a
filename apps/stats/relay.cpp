#include "stats/relay.hpp"

#include <algorithm>

#include "verify/assembler.hpp"

namespace sinter::device {
namespace {

using enum spv::Op;
using spv::StorageClass;

using Mode = spv::ExecutionMode;

constexpr std::uint32_t kMaxPatchVertices = 32;

/// Either stage may set these, and one must. Returns the size of the patch.
std::uint32_t complete_modes(Assembler& code, const Stage& given) {
  const auto is_given = [&](Mode mode) { return given.find_mode(mode) != nullptr; };
  const auto require_one = [&](std::initializer_list<Mode> modes) {
    if (std::ranges::none_of(modes, is_given)) code.set_mode(*modes.begin());
  };
  require_one({Mode::Triangles, Mode::Quads, Mode::Isolines});
  require_one({Mode::SpacingEqual, Mode::SpacingFractionalEven, Mode::SpacingFractionalOdd});
  require_one({Mode::VertexOrderCcw, Mode::VertexOrderCw});
  if (const auto* vertices = given.find_mode(Mode::OutputVertices)) return vertices->operands.at(0);
  const std::uint32_t size = is_given(Mode::Quads) || is_given(Mode::Isolines) ? 4 : 3;
  code.set_mode(Mode::OutputVertices, {size});
  return size;
}

/// Declares a variable, and points to its part for `vertex`. No `length` means that it is no array.
Id point_to(Assembler& code, StorageClass storage, Id type, const reflection::Slot& slot,
            bool is_patch, std::uint32_t length, Id vertex) {
  const bool is_array = length != 0 && !is_patch;
  const Id variable = code.port(
      storage, is_array ? code.type(OpTypeArray, {type, code.constant(length)}) : type, slot);
  if (is_patch) code.decorate(variable, spv::Decoration::Patch);
  if (!is_array) return variable;
  return code.emit(OpAccessChain, code.pointer_type(storage, type), {variable, vertex});
}

}  // namespace

std::optional<Binary> make_tessellation_relay(const Program& program) {
  const Stage* control = find_stage(program, Model::TessellationControl);
  const Stage* evaluation = find_stage(program, Model::TessellationEvaluation);
  if ((control == nullptr) == (evaluation == nullptr)) return std::nullopt;
  const bool makes_control = control == nullptr;
  const Stage& given = makes_control ? *evaluation : *control;

  Assembler code(makes_control ? Model::TessellationControl : Model::TessellationEvaluation);
  code.require(spv::Capability::Tessellation);
  const std::uint32_t patch_size = complete_modes(code, given);
  const Id vertex = makes_control ? code.load_built_in(code.uint_type(), spv::BuiltIn::InvocationId)
                                  : code.constant(0);
  for (const auto& varying : makes_control ? given.entry().inputs : given.entry().outputs) {
    if (varying.slot.built_in && !is_built_in(varying, spv::BuiltIn::Position)) continue;
    const Id type = code.type_like(given.module(), varying.type);
    const Id from = point_to(code, StorageClass::Input, type, varying.slot,
                             varying.patch && !makes_control, kMaxPatchVertices, vertex);
    const Id to = point_to(code, StorageClass::Output, type, varying.slot,
                           varying.patch && makes_control, makes_control ? patch_size : 0, vertex);
    code.effect(OpStore, {to, code.emit(OpLoad, type, {from})});
  }
  return or_unsupported(binary_of(code.assemble()), "cannot complete the pipeline: ");
}

}  // namespace sinter::device
