#include "transform/members.hpp"

#include <utility>
#include <vector>

#include "ir/decorations.hpp"

namespace sinter::transform {

using namespace ir;

void renumber_members(Module& module, Value type, std::span<const uint32_t> numbers) {
  module.filter_operands(type, [&](uint32_t member) { return numbers[member] != kNoMember; });
  // Copies of the type share its lists, so these are made anew.
  Inst& inst = module.edit(type);
  for (const Value first : {std::exchange(inst.decorations, {}), std::exchange(inst.names, {})}) {
    for (const Value value : module.list(first)) {
      InstSpec annotation = module[value].spec();
      std::vector<uint32_t> words(annotation.literals.begin(), annotation.literals.end());
      if (is_on_member(annotation.op)) {
        words[0] = words[0] < numbers.size() ? numbers[words[0]] : kNoMember;
        if (words[0] == kNoMember) continue;
      }
      annotation.literals = words;
      module.annotate(type, annotation);
    }
  }
}

}  // namespace sinter::transform
