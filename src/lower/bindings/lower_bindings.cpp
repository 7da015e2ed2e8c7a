// Each table runs on every stage before the next does. Where a descriptor goes depends only on the
// table, never on what a stage uses, so stages that are lowered apart still agree. What is left to
// check is that no two descriptors, of any stages, end up at one binding.

#include "lower/bindings/lower_bindings.hpp"

#include <algorithm>
#include <map>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "lower/bindings/ledger.hpp"
#include "lower/bindings/tables.hpp"
#include "lower/shader.hpp"

namespace sinter::lowering::bindings {
namespace {

struct Member {
  ir::Module* module;
  Ledger ledger;

  /// Some of a preamble's are named only by duties.
  std::set<Binding> held() const {
    std::set<Binding> bindings = ledger.bindings();
    for (const auto& descriptor : descriptors::descriptors_of(*module))
      bindings.insert(descriptor.binding);
    return bindings;
  }
};

template <class Table>
void apply(std::vector<Member>& members, const Table& table) {
  if (table.empty()) return;
  // Which binding's contents each now has.
  std::map<Binding, Binding> owners;
  std::vector<Transfer> arrivals;
  for (Member& member : members) {
    const std::set<Binding> held = member.held();
    const Changes changes = table.apply(*member.module, held);
    member.ledger.record(changes.transfers, changes.vacated);
    for (const Binding binding : held) {
      if (!changes.vacated.contains(binding)) owners.emplace(binding, binding);
    }
    arrivals.insert(arrivals.end(), changes.transfers.begin(), changes.transfers.end());
  }
  for (const Transfer& arrival : arrivals) {
    if (arrival.is_guest) continue;
    const Binding owner = owners.emplace(arrival.to, arrival.from).first->second;
    if (owner == arrival.from) continue;
    bad_state(table.key_of(arrival.from), arrival.to.text(), " is taken",
              owner == arrival.to ? "" : " by what was at ",
              owner == arrival.to ? "" : owner.text());
  }
}

}  // namespace

void lower_bindings(std::span<ir::Module* const> modules, const state::Bindings& state) {
  const CombineTable combine(state.combine_samplers);
  const SplitTable split(state.split_samplers);
  const FlattenTable flatten(state.flatten_arrays);
  const RemapTable remap(state.remap_bindings);

  std::vector<Member> members;
  for (ir::Module* module : modules) {
    members.push_back({module, Ledger(*module)});
    if (members.back().ledger.has_origins())
      fail(ErrorKind::InvalidOption, "the bindings were lowered before; start from the original");
  }
  apply(members, combine);
  apply(members, split);
  apply(members, flatten);
  apply(members, remap);
  for (Member& member : members) member.ledger.write(*member.module);
}

}  // namespace sinter::lowering::bindings
