// Each combined handle is made afresh from its two halves, which arrays index alike. What needs
// only the image then leaves the sampler unused:
//
//     sample (load T[i])    =>    sample (SampledImage (load T_image[i]) (load T_sampler[i]))

#include <map>
#include <vector>

#include "descriptors/steps.hpp"
#include "ir/types.hpp"
#include "ir/walk.hpp"

namespace sinter::descriptors {
namespace {

using namespace ir;

struct Halves {
  Value image;
  Value sampler;
};

/// `type`, with `element` at the bottom of its arrays.
Value with_element(Module& module, Value type, Value element) {
  std::vector<Value> arrays;
  for (; is_array(module[type]); type = module[type].operand(0)) arrays.push_back(type);
  for (; !arrays.empty(); arrays.pop_back()) {
    const Inst& array = module[arrays.back()];
    element = array.op == Op::TypeArray
                  ? module.intern({array.op, {}, {element, array.array_length()}})
                  : module.intern({array.op, {}, {element}});
  }
  return element;
}

Halves declare_halves(Module& module, Heirs& heirs, const Move& move) {
  const Value type = pointee_of(module, move.variable);
  const Value images = with_element(module, type, element_of(module, move.variable).operand(0));
  const Value samplers = with_element(module, type, module.intern({Op::TypeSampler}));
  const Binding own = stage::binding_of(module, move.variable).value_or(Binding());
  return {heirs.add(move.variable, images, own, "_image"),
          heirs.add(move.variable, samplers, move.binding, "_sampler")};
}

}  // namespace

void split_samplers(Module& module, std::span<const Move> moves) {
  if (moves.empty()) return;
  Heirs heirs(module);
  std::vector<Value> variables;
  std::map<Value, Halves> halves;
  for (const Move& move : moves) {
    variables.push_back(move.variable);
    halves[move.variable] = declare_halves(module, heirs, move);
  }
  const Paths paths(module, variables);
  Builder builder(module);
  IdMap<Value, Value> images;
  ir::rewrite(module, [&](Value value, const Inst& inst) {
    builder.move_before(value);
    if (inst.op == Op::Image && images.get(inst.operand(0))) {
      const Value image = images.get(inst.operand(0));
      return module.replace(value, builder.keeping_non_uniform(image, inst.flags));
    }
    const Path* path = paths.find(value);
    if (path == nullptr || module[inst.type].op != Op::TypeSampledImage) return;
    const Halves& both = halves.at(path->variable);
    const Flags flags = inst.flags | path->flags;
    const Value image = load_handle(builder, both.image, path->indices, flags);
    const Value sampler = load_handle(builder, both.sampler, path->indices, flags);
    const Value joined = builder.insert({Op::SampledImage, inst.type, {image, sampler}, {}, flags});
    images[joined] = image;
    module.replace(value, joined);
  });
  heirs.succeed(paths, variables);
}

}  // namespace sinter::descriptors
