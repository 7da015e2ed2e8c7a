#include "spirv/decoration_groups.hpp"

#include <set>

#include "ir/decorations.hpp"

namespace sinter::spirv {
namespace {

using namespace ir;

/// Groups and their targets multiply, so the product has a limit of its own.
constexpr size_t kMaxGroupedDecorations = 1'000'000;

class GroupApplier {
 public:
  GroupApplier(Module& module, Decoder& decoder, SmallVector<Value>& with_ids)
      : module_(module), decoder_(decoder), with_ids_(with_ids) {}

  void apply(RawInst raw) {
    const Inst& group = module_[decoder_.mention(raw.word(0))];
    if (group.op != Op::DecorationGroup) invalid("id ", raw.word(0), " is not a decoration group");
    const bool to_members = raw.op() == Op::GroupMemberDecorate;
    for (size_t i = 1; i < raw.words().size(); i += to_members ? 2 : 1) {
      const Value target = decoder_.mention(raw.word(i));
      if (module_[target].op == Op::DecorationGroup) invalid("a group is applied to a group");
      const auto add = [&](const InstSpec& annotation) {
        to_members ? add_to_member(target, raw.word(i + 1), annotation)
                   : add_once(target, annotation);
      };
      for (const Value annotation : module_.list(group.decorations))
        add(module_[annotation].spec());
      for (const auto& [flag, decoration] : kFlagDecorations) {
        if (group.flags.has(flag)) add({Op::Decorate, {}, {}, {static_cast<uint32_t>(decoration)}});
      }
    }
  }

 private:
  void add_to_member(Value target, uint32_t member, const InstSpec& annotation) {
    if (!annotation.operands.empty() || is_on_member(annotation.op)) {
      invalid("a group has a decoration that cannot be put on a member");
    }
    std::vector<uint32_t> literals = {member};
    literals.insert(literals.end(), annotation.literals.begin(), annotation.literals.end());
    const bool is_string = annotation.op == Op::DecorateString;
    add_once(target, {is_string ? Op::MemberDecorateString : Op::MemberDecorate, {}, {}, literals});
  }

  /// A group may repeat what its target has already, but a target may not.
  void add_once(Value target, const InstSpec& annotation) {
    if (++count_ > kMaxGroupedDecorations) {
      invalid("decoration groups expand past the limit of ", kMaxGroupedDecorations);
    }
    if (seen_targets_.insert(target)) {
      for (const Value own : module_.list(module_[target].decorations)) {
        is_new(target, module_[own].spec());
      }
    }
    if (!is_new(target, annotation)) return;
    const Value added = module_.annotate(target, annotation);
    if (added && !annotation.operands.empty()) with_ids_.push_back(added);
  }

  bool is_new(Value target, const InstSpec& annotation) {
    std::vector<uint32_t> key = {target.index(), static_cast<uint32_t>(annotation.op)};
    key.insert(key.end(), annotation.literals.begin(), annotation.literals.end());
    for (const Value operand : annotation.operands) key.push_back(operand.index());
    return present_.insert(std::move(key)).second;
  }

  Module& module_;
  Decoder& decoder_;
  SmallVector<Value>& with_ids_;
  IdSet<Value> seen_targets_;
  std::set<std::vector<uint32_t>> present_;
  size_t count_ = 0;
};

}  // namespace

void apply_decoration_groups(Module& module, Decoder& decoder,
                             std::span<const RawInst> applications, SmallVector<Value>& with_ids) {
  GroupApplier applier(module, decoder, with_ids);
  for (const RawInst raw : applications) applier.apply(raw);
}

}  // namespace sinter::spirv
