#include "ir/duties.hpp"

#include <algorithm>
#include <array>

#include "ir/decorations.hpp"

namespace sinter::ir {
namespace {

// Users keep modules that hold these, so they must not change.
constexpr std::array<std::string_view, 4> kPrefixes = {
    "sinter descriptor: ", "sinter data: ", "sinter feature: ", "sinter state: "};
constexpr std::string_view kSeparator = " = ";

/// Far below the length that one instruction can hold.
constexpr size_t kMaxText = 4096;

}  // namespace

void add_duty(Module& module, const Duty& duty) {
  std::string text(kPrefixes[static_cast<size_t>(duty.kind)]);
  text.append(duty.subject).append(kSeparator).append(duty.action);
  std::vector<uint32_t> words;
  encode_string(std::string_view(text).substr(0, kMaxText), words);
  for (const Value value : module.insts(Section::Sources)) {
    const Inst& inst = module[value];
    if (inst.op == Op::SourceExtension && std::ranges::equal(inst.literals(), words)) return;
  }
  module.declare(Section::Sources, module.create({Op::SourceExtension, {}, {}, words}));
}

std::vector<Duty> duties_of(const Module& module) {
  std::vector<Duty> duties;
  for (const Value value : module.insts(Section::Sources)) {
    if (module[value].op != Op::SourceExtension) continue;
    const std::string text = decode_string(module[value].literals());
    for (size_t kind = 0; kind < kPrefixes.size(); ++kind) {
      const size_t start = kPrefixes[kind].size();
      const size_t end = text.find(kSeparator, start);
      if (!text.starts_with(kPrefixes[kind]) || end == std::string::npos) continue;
      duties.push_back({static_cast<Duty::Kind>(kind), text.substr(start, end - start),
                        text.substr(end + kSeparator.size())});
    }
  }
  return duties;
}

}  // namespace sinter::ir
