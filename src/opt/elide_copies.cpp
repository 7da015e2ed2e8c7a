// A local aggregate that is indexed at run time cannot become values, and drivers keep it in slow
// memory. But it often holds nothing of its own:
//
//     store v[0], 1;  store v[1], 2;  load v[i]               =>   var v = {1, 2};  load v[i]
//     store v, (load ubo.a);  load v[i]                       =>   load ubo.a[i]
//     for j < 64 { store v[j], (load a[b + j]) };  load v[i]  =>   load a[b + i]
//     store v, {{a[0], b[0]}, {a[1], b[1]}};  load v[i].b     =>   load b[i]
//
// The last is how HLSL's patches and primitives arrive, with one input for each member.
//
// The steps are in `copies/`: `pieces` traces what was stored, `origins` argues when a load may
// read the source, `read_in_place` whether it should, and `source_loads` builds the new loads.
// `dead-code` then takes away the local, and the code that filled it.

#include "opt/elide_copies.hpp"

#include <algorithm>
#include <vector>

#include "ir/kernels.hpp"
#include "ir/walk.hpp"
#include "opt/copies/arrays.hpp"
#include "opt/copies/read_in_place.hpp"
#include "opt/copies/tables.hpp"

namespace sinter::opt {

using namespace ir;

void elide_copies(Module& module) {
  // The argument needs each index to stay within its own array.
  if (is_kernel(module)) return;
  constexpr uint64_t kFreeSteps = 1 << 18;
  constexpr uint64_t kStepsPerValue = 32;
  Allowance allowance(kFreeSteps + kStepsPerValue * module.value_count());
  LocalArrays arrays(module);
  InPlaceReader reader(module, arrays, allowance);
  for_each_body(module, [&](RegionId body) {
    arrays.survey(body);
    // A copy of a copy comes after it, and so finds the first source.
    std::vector<const LocalArray*> order;
    for (const LocalArray& array : arrays.all()) {
      if (!array.loads.empty()) order.push_back(&array);
    }
    std::ranges::stable_sort(order, {}, &LocalArray::last_store);
    TableMaker tables(module, body);
    for (const LocalArray* const array : order) {
      if (!array->escapes && !tables.make_table(*array)) reader.read_in_place(body, *array);
    }
  });
}

}  // namespace sinter::opt
