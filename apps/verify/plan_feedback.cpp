// Captures what the last stage before the rasteriser sends to transform feedback. The buffers are
// laid out as BEFORE declares them, so a value that AFTER puts elsewhere shows as a difference.
#include <algorithm>
#include <map>

#include "verify/flatten.hpp"
#include "verify/plan.hpp"
#include "verify/text.hpp"

namespace sinter::device {
namespace {

using reflection::Variable;

/// Capture stops when a buffer is full, at the same primitive on both sides.
constexpr std::size_t kCapturedVertices = 192;
/// What the devices that have transform feedback offer.
constexpr std::uint32_t kMaxBuffers = 4;
constexpr std::uint32_t kMaxStride = 512;

/// The output itself, or else those members of a block that have offsets of their own.
std::vector<Variable> captured_parts(const Reflection& module, const Variable& output) {
  if (output.slot.xfb_offset) return {output};
  std::vector<Variable> parts;
  for (const reflection::Member& member : module.types[output.type].members) {
    if (!member.slot.xfb_offset) continue;
    reflection::Slot& slot =
        parts.emplace_back(Variable{member.name, member.type, member.slot}).slot;
    if (!slot.xfb_buffer) slot.xfb_buffer = output.slot.xfb_buffer;
    if (!slot.xfb_stride) slot.xfb_stride = output.slot.xfb_stride;
  }
  return parts;
}

void add_fields(Contents& buffer, const Reflection& module, const Variable& part) {
  std::uint64_t bit = std::uint64_t{part.slot.xfb_offset.value_or(0)} * 8;
  for (Lane& lane : lanes_of(module, part)) {
    lane.field.first_bit = (bit + lane.field.bits - 1) / lane.field.bits * lane.field.bits;
    lane.field.name = buffer.add_name(std::move(lane.name));
    bit = lane.field.first_bit + lane.field.bits;
    buffer.fields.push_back(lane.field);
  }
  if (buffer.stride > kMaxStride || bit > buffer.stride * 8) {
    throw Unsupported("cannot capture transform feedback with this stride");
  }
}

}  // namespace

void plan_feedback(Plan& plan, const Program& program) {
  const auto last = std::find_if(program.rbegin(), program.rend(), [](const Stage& stage) {
    return stage.model() != spv::ExecutionModel::Fragment;
  });
  if (last == program.rend() || last->find_mode(spv::ExecutionMode::Xfb) == nullptr) return;
  std::map<std::uint32_t, Contents> buffers;
  for (const Variable& output : last->entry().outputs) {
    for (const Variable& part : captured_parts(last->module(), output)) {
      if (!part.slot.xfb_buffer) continue;
      Contents& buffer = buffers[*part.slot.xfb_buffer];
      if (buffer.fields.empty()) buffer.stride = part.slot.xfb_stride.value_or(0);
      add_fields(buffer, last->module(), part);
    }
  }
  for (auto& [index, buffer] : buffers) {
    if (index >= kMaxBuffers) throw Unsupported("a transform feedback buffer's number is too high");
    buffer.role = Role::Captured;
    buffer.label = concat("transform feedback buffer ", index);
    buffer.count = kCapturedVertices;
    Attachments& feedback = plan.layout.graphics->feedback;
    feedback.resize(index + 1);
    feedback[index] = plan.add_buffer(std::move(buffer), true);
  }
}

}  // namespace sinter::device
