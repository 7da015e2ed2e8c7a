//     store v[0], 1;  store v[1], 2;  load v[i]    =>   var v = {1, 2};  load v[i]
//
// The stores need not come first: a load before them is undefined, and may give anything. Equal
// tables share one variable, at the top of the function.

#include "opt/copies/tables.hpp"

#include <optional>
#include <vector>

#include "ir/constants.hpp"
#include "ir/types.hpp"

namespace sinter::opt {

using namespace ir;

namespace {
constexpr uint32_t kMaxTableLength = 4096;
}  // namespace

/// The one constant that the variable ever holds, or null.
Value TableMaker::contents_of(const LocalArray& array) {
  const Value type = pointee_of(module_, array.variable);
  Value whole = module_[array.variable].initializer();
  std::map<uint64_t, Value> elements;
  for (const Value store : array.stores) {
    Value stored = module_[store].stored_value();
    // As `fold_fixed_loads` leaves a copy of another table.
    if (module_[stored].op == Op::CopyObject) stored = module_[stored].operand(0);
    if (!is_constant(module_[stored])) return {};
    Value* slot = &whole;
    if (const Values indices = indices_of(module_, store); !indices.empty()) {
      const std::optional<uint64_t> index = known_index(module_, indices[0]);
      if (indices.size() != 1 || !index) return {};
      slot = &elements[*index];
    }
    if (*slot && *slot != stored) return {};
    *slot = stored;
  }
  if (elements.empty()) return whole;
  const uint32_t length = member_count(module_, type).value_or(0);
  if (whole || length > kMaxTableLength || elements.size() != length ||
      elements.rbegin()->first >= length) {
    return {};
  }
  std::vector<Value> members;
  members.reserve(length);
  for (const auto& [index, element] : elements) members.push_back(element);
  return module_.intern({Op::ConstantComposite, type, members});
}

void TableMaker::fold_fixed_loads(const LocalArray& array, Value table) {
  std::vector<uint32_t> path;
  for (const Value load : array.loads) {
    const Values indices = indices_of(module_, load);
    if (!is_fixed_path(module_, module_[table].type, indices)) continue;
    path.clear();
    for (const Value index : indices)
      path.push_back(static_cast<uint32_t>(known_index(module_, index).value_or(0)));
    const Op op = path.empty() ? Op::CopyObject : Op::CompositeExtract;
    module_.define(load, {op, module_[load].type, {table}, path});
  }
}

bool TableMaker::make_table(const LocalArray& array) {
  const Value table = contents_of(array);
  if (!table) return false;
  for (const Value store : array.stores) module_.remove(store);
  fold_fixed_loads(array, table);
  const Inst& inst = module_[array.variable];
  const auto [shared, is_new] = variables_.try_emplace({table, inst.flags.bits()}, array.variable);
  if (!is_new) {
    for (const Value chain : array.chains) module_.set_operand(chain, 0, shared->second);
    module_.remove(array.variable);
  } else if (inst.initializer() != table || inst.parent != body_) {
    module_.define(array.variable, {Op::Variable, inst.type, {table}, inst.literals()});
    module_.remove(array.variable);
    module_.insert(body_, module_[body_].first, array.variable);
  }
  return true;
}

}  // namespace sinter::opt
