// Once every index is a constant, the first step that reaches a descriptor can start from a
// variable of its own instead. The later steps stay as they are:
//
//     var B : Block[2][3] at 4;  B[1][0].x    =>    var "B[1][0]" : Block at 7;  "B[1][0]".x

#include <algorithm>
#include <map>
#include <string>
#include <utility>
#include <vector>

#include "descriptors/steps.hpp"
#include "ir/constants.hpp"
#include "ir/declarations.hpp"
#include "ir/decorations.hpp"
#include "ir/walk.hpp"
#include "stage/stage.hpp"
#include "support/failure.hpp"
#include "support/stack.hpp"

namespace sinter::descriptors {
namespace {

using namespace ir;
using grammar::Decoration;

class Flattener {
 public:
  Flattener(Module& module, Aggregates kinds) : module_(module), kinds_(kinds) {}

  std::vector<Element> run(std::span<const Move> moves, Declare declare) && {
    std::vector<Value> variables;
    for (const Move& move : moves) {
      variables.push_back(move.variable);
      firsts_[move.variable] = move.binding;
    }
    switch_on_indices(module_, variables, kinds_);
    split_whole_loads();
    const Paths paths(module_, variables);
    for (const Value step : paths.steps()) {
      redirect(step, *paths.find(step), paths.find(module_[step].operand(0))->indices.size());
    }
    if (declare == Declare::UsedOrListed) declare_listed();
    heirs_.succeed(paths, variables);
    return std::move(elements_);
  }

 private:
  /// One index on the way to a descriptor.
  struct Turn {
    Value aggregate;
    uint32_t part;
  };

  /// An array of buffers may be loaded as one value.
  void split_whole_loads() {
    constexpr uint32_t kMaxElements = 1024;
    ir::rewrite(module_, [&](Value value, const Inst& inst) {
      if (inst.op != Op::Load || !firsts_.contains(inst.pointer())) return;
      const uint32_t count = part_count(module_, inst.type, kinds_);
      if (!facts(module_, inst.type).is_data || count == 0 || count > kMaxElements) return;
      builder_.move_before(value);
      std::vector<Value> parts;
      for (uint32_t i = 0; i < count; ++i) {
        const Value part = stage::address(builder_, inst.pointer(), {make_uint(module_, i)});
        parts.push_back(builder_.load(part));
      }
      module_.replace(value, builder_.build(Op::CompositeConstruct, inst.type, parts));
    });
  }

  /// `earlier` of the path's indices come from the steps before this one.
  void redirect(Value step, const Path& path, size_t earlier) {
    std::vector<Turn> turns;
    Value type = pointee_of(module_, path.variable);
    while (const uint32_t count = part_count(module_, type, kinds_)) {
      if (turns.size() == path.indices.size()) return;
      const std::optional<uint64_t> index = known_index(module_, path.indices[turns.size()]);
      if (!index) return;
      turns.push_back({type, static_cast<uint32_t>(std::min<uint64_t>(*index, count - 1))});
      type = member_type(module_, type, turns.back().part);
    }
    if (turns.size() <= earlier) return;

    const Inst& inst = module_[step];
    std::vector<Value> operands = {variable_for(path.variable, turns, type)};
    const Values rest = Values(path.indices).subspan(turns.size());
    operands.insert(operands.end(), rest.begin(), rest.end());
    builder_.move_before(step);
    if (!inst.is_access_chain()) {
      module_.replace(step, load_handle(builder_, operands[0], rest, inst.flags));
    } else if (rest.empty() && inst.type == module_[operands[0]].type) {
      module_.replace(step, operands[0]);
    } else {
      module_.replace(step, builder_.insert({inst.op, inst.type, operands, {}, inst.flags}));
    }
  }

  void declare_listed() {
    // The entry point must still fit an instruction.
    constexpr uint64_t kMaxDeclared = 16'384;
    uint64_t declared = 0;
    for (const Value entry_point : declarations_of(module_, Op::EntryPoint)) {
      for (const Value whole : module_[entry_point].listed_variables()) {
        if (!firsts_.contains(whole)) continue;
        declared += numbering_.total(pointee_of(module_, whole));
        std::vector<Turn> turns;
        if (declared <= kMaxDeclared) declare_parts(whole, turns, pointee_of(module_, whole));
      }
    }
  }

  void declare_parts(Value whole, std::vector<Turn>& turns, Value type) {
    if (stack_is_low()) return on_fresh_stack([&] { declare_parts(whole, turns, type); });
    const uint32_t count = part_count(module_, type, kinds_);
    if (count == 0) variable_for(whole, turns, type);
    for (uint32_t part = 0; part < count; ++part) {
      turns.push_back({type, part});
      declare_parts(whole, turns, member_type(module_, type, part));
      turns.pop_back();
    }
  }

  Value variable_for(Value whole, std::span<const Turn> turns, Value type) {
    uint64_t number = 0;
    for (const Turn& turn : turns) number += numbering_.before(turn.aggregate, turn.part);
    Value& variable = variables_[{whole, number}];
    if (variable) return variable;

    Binding to = firsts_.at(whole);
    if (to.binding + number > UINT32_MAX)
      unsupported(describe(module_, whole), " needs bindings past ", UINT32_MAX);
    const auto offset = static_cast<uint32_t>(number);
    to.binding += offset;
    variable = heirs_.add(whole, type, to, suffix_of(turns));
    advance_input_attachment(variable, offset);
    for (const Turn& turn : turns) copy_member_decorations(turn, variable);
    elements_.push_back({stage::binding_of(module_, whole).value_or(Binding()), offset, to});
    return variable;
  }

  std::string suffix_of(std::span<const Turn> turns) const {
    std::string text;
    for (const auto& [aggregate, part] : turns) {
      if (is_array(module_[aggregate])) {
        text.append("[").append(std::to_string(part)).append("]");
      } else {
        const std::string member = name_of(module_, aggregate, part);
        text.append(".").append(member.empty() ? std::to_string(part) : member);
      }
    }
    return text;
  }

  /// The elements of an array read consecutive attachments.
  void advance_input_attachment(Value variable, uint32_t offset) {
    constexpr Decoration kIndex = Decoration::InputAttachmentIndex;
    const std::optional<uint32_t> first = decoration_value(module_, variable, kIndex);
    if (!first) return;
    filter_decorations(module_, variable,
                       [](const Inst& each) { return decoration_of(each.spec()) != kIndex; });
    decorate(module_, variable, kIndex, {*first + offset});
  }

  void copy_member_decorations(const Turn& turn, Value variable) {
    for (const Value annotation : module_.list(module_[turn.aggregate].decorations)) {
      const Inst& inst = module_[annotation];
      if (inst.op != Op::MemberDecorate || inst.literal(0) != turn.part) continue;
      const Decoration which = decoration_of(inst.spec());
      if (!has_decoration(module_, variable, which))
        decorate(module_, variable, which, inst.literals().subspan(2));
    }
  }

  Module& module_;
  const Aggregates kinds_;
  Builder builder_{module_};
  Heirs heirs_{module_};
  Numbering numbering_{module_};
  std::map<Value, Binding> firsts_;
  /// By the original and the number.
  std::map<std::pair<Value, uint64_t>, Value> variables_;
  std::vector<Element> elements_;
};

}  // namespace

std::vector<Element> flatten(Module& module, std::span<const Move> moves, Aggregates kinds,
                             Declare declare) {
  if (moves.empty()) return {};
  return Flattener(module, kinds).run(moves, declare);
}

}  // namespace sinter::descriptors
