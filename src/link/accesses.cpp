#include "link/accesses.hpp"

#include "analysis/interpolation.hpp"
#include "analysis/memory.hpp"
#include "ir/constants.hpp"
#include "ir/decorations.hpp"
#include "ir/walk.hpp"
#include "support/stack.hpp"

namespace sinter::linker {

using namespace ir;

uint32_t count_leaves(const ir::Module& module, Value type) {
  if (stack_is_low()) return on_fresh_stack([&] { return count_leaves(module, type); });
  const Inst& inst = module[type];
  if (facts(module, type).lanes != 0) return 1;
  if (inst.op != Op::TypeStruct) {
    return member_count(module, type).value_or(1) * count_leaves(module, inst.operand(0));
  }
  uint32_t count = 0;
  for (const Value member : inst.operands()) count += count_leaves(module, member);
  return count;
}

Accesses::Accesses(const ir::Module& module, std::span<const Port> ports)
    : module_(module), ports_(ports), usages_(ports.size()), part_of_(module.value_count()) {
  if (ports.empty()) return;
  accesses_.reserve(4 * ports.size());
  parts_.reserve(4 * ports.size());
  for (uint32_t i = 0; i < ports.size(); ++i) {
    track(ports[i].variable, {.port = i, .type = pointee_of(module, ports[i].variable)});
  }
  for_each_function(module, [&](Value /*value*/, const Inst& function) {
    walk(module, function.body(), [&](Value value, const Inst& inst) {
      for (uint32_t i = 0; i < inst.operand_count; ++i) {
        const uint32_t number = part_of_.get(inst.operand(i));
        if (number != 0) visit(value, inst, i, parts_[number - 1]);
      }
    });
  });
}

void Accesses::track(Value pointer, const Part& part) {
  parts_.push_back(part);
  part_of_[pointer] = static_cast<uint32_t>(parts_.size());
}

void Accesses::visit(Value value, const Inst& inst, uint32_t operand, Part part) {
  Usage& usage = usages_[part.port];
  usage.is_used = true;
  const bool is_move = (inst.op == Op::Load || inst.op == Op::Store) &&
                       analysis::is_plain_access(module_, inst.spec());
  const bool is_interpolated = analysis::is_interpolation(inst.op) &&
                               inst.type == pointee_of(module_, inst.pointer()) &&
                               facts(module_, inst.type).lanes != 0;
  // SPIR-V lets such a conversion feed nothing but this store.
  const bool is_rounded =
      inst.op == Op::Store &&
      has_decoration(module_, inst.stored_value(), grammar::Decoration::FPRoundingMode);
  if (operand != 0 || inst.decorations || is_rounded ||
      !(is_move || is_interpolated || inst.is_access_chain())) {
    usage.escapes = true;
    return;
  }
  if (inst.is_access_chain()) {
    for (const Value index : inst.indices()) descend(part, index);
    track(value, part);
  } else if (inst.op != Op::Load && part.lane && !known_index(module_, part.lane)) {
    // A load takes the whole vector instead. A store may not.
    usage.is_indexed = true;
  }
  usage.is_loaded |= inst.op == Op::Load;
  usage.is_interpolated_at |= is_interpolated;
  accesses_.push_back({value, part});
}

void Accesses::descend(Part& part, Value index) {
  const Value whole = part.type;
  if (ports_[part.port].vertices != 0 && !part.vertex) {
    part.vertex = index;
    part.type = module_[whole].operand(0);
    return;
  }
  const std::optional<uint64_t> known = known_index(module_, index);
  const bool is_inside = known && *known < member_count(module_, whole).value_or(0);
  if (facts(module_, whole).is_vector() || ports_[part.port].is_levels) {
    part.lane = index;
    usages_[part.port].is_indexed |= known && !is_inside;
    return;
  }
  usages_[part.port].is_indexed |= !is_inside;
  const uint32_t member = is_inside ? static_cast<uint32_t>(*known) : 0;
  part.type = member_type(module_, whole, member);
  if (module_[whole].op != Op::TypeStruct) {
    part.leaf += member * count_leaves(module_, part.type);
    return;
  }
  for (const Value earlier : module_[whole].operands().first(member)) {
    part.leaf += count_leaves(module_, earlier);
  }
}

}  // namespace sinter::linker
