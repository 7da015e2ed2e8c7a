#include "spirv/debug_size.hpp"

#include "ir/constants.hpp"
#include "ir/debug_info.hpp"
#include "ir/decorations.hpp"
#include "ir/walk.hpp"
#include "spirv/binary.hpp"

namespace sinter::spirv {
namespace {

using namespace ir;

/// A debug record takes each of its numbers as a constant.
size_t size_of_unused_constants(const Module& module) {
  IdSet<Value> used(module.value_count());
  const auto use_operands = [&](Value /*value*/, const Inst& inst) {
    if (debug_op(module, inst.spec())) return;
    for (const Value operand : inst.operands()) used.insert(operand);
  };
  for (const Section part : {Section::Header, Section::Globals}) {
    for (const Value value : module.insts(part)) use_operands(value, module[value]);
  }
  walk(module, use_operands);
  size_t size = 0;
  for (const Value value : module.insts(Section::Globals)) {
    const Inst& inst = module[value];
    if (is_constant(inst) && !used.contains(value))
      size += 3 + inst.operand_count + inst.literal_count;
  }
  return size;
}

}  // namespace

size_t debug_size(const Module& module, std::span<const uint32_t> words) {
  // Both lines and records name their file by a string.
  if (!module.may_have(Op::String)) return 0;
  uint32_t debug_set = 0;
  size_t size = 0;
  for (RawInst raw(&words[kHeaderWords]); raw != RawInst(words.data() + words.size());
       raw = raw.next()) {
    switch (raw.op()) {
      case Op::ExtInstImport:
        if (classify_set(decode_string(raw.words().subspan(1))) == ExtSet::DebugInfo) {
          debug_set = raw.word(0);
        }
        break;
      case Op::ExtInst:
      case Op::ExtInstWithForwardRefsKHR:
        if (raw.word(2) != debug_set) break;
        [[fallthrough]];
      case Op::String:
      case Op::Source:
      case Op::SourceContinued:
      case Op::ModuleProcessed:
      case Op::Line:
      case Op::NoLine: size += 1 + raw.words().size(); break;
      default: break;
    }
  }
  return size + (debug_set != 0 ? size_of_unused_constants(module) : 0);
}

}  // namespace sinter::spirv
