#include "preamble/duties.hpp"

#include <algorithm>

namespace sinter::preamble {
namespace {

ir::Duty duty_for(const Preamble::Read& read) {
  ir::Duty duty = {.topic = ir::Topic::PreambleRead};
  if (read.kind != Preamble::Read::Kind::PushConstants) {
    duty.set = read.set;
    duty.binding = read.binding;
  }
  if (read.bytes != 0 || read.offset != 0) duty.offset = read.offset;
  if (read.bytes != 0) duty.bytes = read.bytes;
  return duty;
}

}  // namespace

std::vector<ir::Duty> list_duties(const Summary& block, const PreambleOptions& options) {
  std::vector<ir::Duty> duties = {
      {.topic = ir::Topic::PreambleBlock,
       .set = options.set,
       .binding = options.binding,
       .bytes = static_cast<uint32_t>(4 * block.layout.size()),
       .stage_flags = block.stage_flags},
      {.topic = ir::Topic::PreambleStorage, .set = options.set, .binding = block.storage_binding},
      {.topic = block.runs_on_cpu ? ir::Topic::RunPreamble : ir::Topic::DispatchPreamble}};
  for (uint32_t i = 0; i < block.layout.size(); ++i) {
    if (i % ir::kMaxDutyWords == 0)
      duties.push_back({.topic = ir::Topic::PreambleWords, .offset = 4 * i});
    duties.back().words.push_back(static_cast<uint32_t>(block.layout[i]));
  }
  for (const Preamble::Read& read : block.reads) duties.push_back(duty_for(read));
  return duties;
}

bool has_preamble(const ir::Module& module) {
  return std::ranges::count(ir::duties_of(module), ir::Topic::PreambleBlock, &ir::Duty::topic) != 0;
}

}  // namespace sinter::preamble
