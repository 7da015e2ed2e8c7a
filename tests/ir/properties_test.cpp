// The IR's containers, against plain vectors.
#include <gtest/gtest.h>
#include <rapidcheck.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <vector>

#include "ir/module.hpp"

namespace sinter::test {
namespace {

using namespace ir;

/// Each number picks an action and what it acts on.
using Steps = std::vector<uint16_t>;

void check_property(void (*property)(const Steps&)) {
  // Seeded, unless the caller has chosen otherwise.
  setenv("RC_PARAMS", "seed=1 max_size=600", /*replace=*/0);
  EXPECT_TRUE(rc::check(property));
}

void table_acts_as_a_stack(const Steps& steps) {
  Module module;
  ValueTable table;
  std::vector<Value> model;
  for (const uint32_t step : steps) {
    const uint32_t key = step % 251;
    const InstSpec spec = {Op::Constant, {}, {}, Words(&key, 1)};
    const auto found = std::find_if(model.begin(), model.end(),
                                    [&](Value value) { return module[value].literal(0) == key; });
    RC_ASSERT(table.find(module, spec).index() == (found == model.end() ? 0 : found->index()));
    if (step % 97 == 0) {
      model.resize(model.size() * 3 / 4);
      table.truncate(model.size());
    } else if (found == model.end()) {
      module.append(Module::section(Section::Globals), model.emplace_back(module.create(spec)));
      table.insert(module, model.back());
    }
  }
}

void regions_act_as_lists(const Steps& steps) {
  Module module;
  const std::array regions = {Module::section(Section::Header), Module::section(Section::Sources)};
  std::array<std::vector<Value>, 2> models;
  const auto value_at = [](const std::vector<Value>& model, size_t index) {
    return index < model.size() ? model[index] : Value();
  };
  for (const size_t step : steps) {
    const size_t side = step % 2;
    std::vector<Value>& model = models[side];
    std::vector<Value>& other = models[1 - side];
    const size_t index = step / 8 % (model.size() + 1);
    if (step / 2 % 4 < 2 || index == model.size()) {
      const Value value = module.create({Op::Undef});
      module.insert(regions[side], value_at(model, index), value);
      model.insert(model.begin() + index, value);
    } else if (step / 2 % 4 == 2) {
      module.remove(model[index]);
      model.erase(model.begin() + index);
    } else {
      const size_t place = step / 64 % (other.size() + 1);
      module.splice(model[index], regions[1 - side], value_at(other, place));
      other.insert(other.begin() + place, model.begin() + index, model.end());
      model.resize(index);
    }
  }
  for (size_t side = 0; side < 2; ++side) {
    std::vector<Value> found;
    for (const Value value : module.insts(regions[side])) {
      RC_ASSERT(module[value].parent.index() == regions[side].index());
      RC_ASSERT(module[value].previous.index() == value_at(found, found.size() - 1).index());
      found.push_back(value);
    }
    RC_ASSERT(bool(found == models[side]));
    RC_ASSERT(module[regions[side]].last.index() == value_at(found, found.size() - 1).index());
  }
}

TEST(Properties, TheValueTableForgetsExactlyWhatAScopeAdded) {
  check_property(table_acts_as_a_stack);
}

TEST(Properties, InsertRemoveAndSpliceKeepRegionsInOrder) { check_property(regions_act_as_lists); }

}  // namespace
}  // namespace sinter::test
