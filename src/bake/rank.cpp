// Each uniform is credited with what would fold or simplify if all of them were baked, wherever it
// takes part.

#include "bake/rank.hpp"

#include <algorithm>
#include <map>
#include <tuple>
#include <utility>

#include "analysis/cost.hpp"
#include "bake/blocks.hpp"
#include "bake/dependence.hpp"
#include "ir/constants.hpp"
#include "ir/control.hpp"
#include "ir/walk.hpp"

namespace sinter::bake {
namespace {

using namespace ir;

class Ranker {
 public:
  explicit Ranker(const Module& module) : module_(module) {}

  std::vector<UniformUse> run() {
    walk(module_, [&](Value value, const Inst& inst) {
      if (inst.op == Op::Load) note_read(value, inst.pointer());
      if (inst.op == Op::CopyMemory) note_read(value, inst.copy_source());
    });
    for (size_t first = 0; first < std::min(uses_.size(), Dependence::kMaxSources);
         first += Dependence::kBatch) {
      const Dependence dependence(module_, reads_, first);
      exits_ = IdMap<Value, uint64_t>();
      for_each_body(module_, [&](RegionId body) { weigh(dependence, body); });
    }
    std::ranges::stable_sort(uses_, std::greater(), [](const UniformUse& use) {
      return std::pair(use.loops + use.branches != 0, use.work);
    });
    return std::move(uses_);
  }

 private:
  void note_read(Value read, Value pointer) {
    Path path;
    if (!blocks_.follow(pointer, path)) return;
    Part part = blocks_.whole(path.variable);
    std::string name = blocks_.name_of(path.variable);
    for (const Value index : path.indices) {
      const std::optional<uint64_t> known = known_index(module_, index);
      if (!known || !(is_array(module_[part.type]) || is_struct(part))) break;
      name += blocks_.suffix_of(part, *known);
      part = blocks_.part_of(part, *known);
    }
    if (!blocks_.is_array_of_blocks(part)) note_part(read, part, name);
  }

  bool is_struct(const Part& part) const { return module_[part.type].op == Op::TypeStruct; }

  void note_part(Value read, const Part& part, const std::string& name) {
    if (stack_is_low()) return on_fresh_stack([&] { note_part(read, part, name); });
    if (part.place.offset >= kMaxUniformBytes) return;
    if (is_struct(part)) {
      for (uint32_t i = 0; i < module_[part.type].operand_count; ++i)
        note_part(read, blocks_.part_of(part, i), name + blocks_.suffix_of(part, i));
      return;
    }
    const auto& [is_push, set, binding, element, offset] = part.place;
    const auto bytes = static_cast<uint32_t>(
        std::min<uint64_t>(blocks_.extent_of(part), kMaxUniformBytes - offset));
    const auto [at, is_new] =
        numbers_.try_emplace({is_push, set, binding, element, offset, bytes}, uses_.size());
    if (is_new) uses_.push_back({usable(name, part.place), part.place, bytes});
    reads_.push_back({read, at->second});
  }

  /// A block needs no name, but its members do.
  static std::string usable(const std::string& name, const UniformPlace& place) {
    if (name.ends_with('.') || name.starts_with('[') || name.find("..") != name.npos ||
        name.find(".[") != name.npos) {
      return address_of(place);
    }
    return name.starts_with('.') ? name.substr(1) : name;
  }

  /// Returns the cost of `region`.
  uint32_t weigh(const Dependence& dependence, RegionId region) {
    if (stack_is_low()) return on_fresh_stack([&] { return weigh(dependence, region); });
    uint32_t total = 0;
    for (const Value value : module_.insts(region)) {
      const Inst& inst = module_[value];
      if (inst.is_construct()) {
        total += weigh_construct(dependence, value, inst);
      } else if (inst.op == Op::Load || inst.has(Trait::Pure)) {
        const uint32_t cost = inst.op == Op::Load ? 1 : analysis::cost_of(module_, inst);
        dependence.for_each(dependence.of(value).sources, [&](size_t i) { uses_[i].work += cost; });
        total += cost;
      }
    }
    return total;
  }

  uint32_t weigh_construct(const Dependence& dependence, Value value, const Inst& inst) {
    uint32_t cost = 0;
    for (const RegionId inner : module_.regions(inst)) cost += weigh(dependence, inner);
    const uint64_t deciders =
        inst.operand_count != 0 ? dependence.settling(inst.condition()) : exits_.get(value);
    if (const std::optional<ConditionalExit> exit = as_conditional_exit(module_, inst)) {
      const Region& target = module_[module_[exit->jump].target()];
      if (target.kind == RegionKind::Merge && module_[target.owner].op == Op::Loop) {
        exits_[target.owner] |= deciders;
        return cost;
      }
    }
    dependence.for_each(deciders, [&](size_t i) {
      ++(inst.op == Op::Loop ? uses_[i].loops : uses_[i].branches);
      uses_[i].work += cost;
    });
    return cost;
  }

  const Module& module_;
  Blocks blocks_{module_};
  std::vector<UniformUse> uses_;
  /// The index in `uses_` of each range of bytes, and of what each instruction reads.
  std::map<std::tuple<bool, uint32_t, uint32_t, uint32_t, uint32_t, uint32_t>, size_t> numbers_;
  std::vector<Dependence::Read> reads_;
  /// What decides the exits of each loop.
  IdMap<Value, uint64_t> exits_;
};

}  // namespace

std::vector<UniformUse> rank(const Module& module) { return Ranker(module).run(); }

}  // namespace sinter::bake
