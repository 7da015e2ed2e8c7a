// Where the code joins an image to a sampler that it is paired with, it loads their combined
// descriptor instead. Any other use of the image takes it out of its first pair:
//
//     SampledImage (load T[i]) (load S[j])    =>    load C[i * sampler_count + j]
//     fetch (load T[i])                       =>    fetch (Image (load C[i * sampler_count]))

#include <algorithm>
#include <map>
#include <utility>
#include <vector>

#include "descriptors/steps.hpp"
#include "ir/constants.hpp"
#include "ir/types.hpp"
#include "ir/walk.hpp"
#include "rewrite/folding_builder.hpp"
#include "stage/term.hpp"
#include "support/failure.hpp"

namespace sinter::descriptors {
namespace {

using namespace ir;
using stage::Term;

class Combiner {
 public:
  Combiner(Module& module, std::span<const Pair> pairs) : module_(module), pairs_(pairs) {
    for (size_t i = 0; i < pairs.size(); ++i) {
      by_bindings_.emplace(std::pair(pairs[i].image, pairs[i].sampler), i);
      first_pairs_.emplace(pairs[i].image, i);
    }
  }

  std::vector<Combined> run(Values images, Values samplers, bool removes_samplers) && {
    std::vector<Value> variables(images.begin(), images.end());
    variables.insert(variables.end(), samplers.begin(), samplers.end());
    const Paths paths(module_, variables);
    for (const Value image : images) variable_for(image, first_pairs_.at(binding_of(image)));

    ir::rewrite(module_, [&](Value value, const Inst& inst) { join(value, inst, paths); });
    remove_unused(module_, paths.steps());
    for (const Value step : paths.steps()) {
      const Inst& inst = module_[step];
      if (!inst.parent || module_[inst.type].op != Op::TypeImage) continue;
      const Path& image = *paths.find(step);
      const Value combined = load(step, first_pairs_.at(binding_of(image.variable)), image, {});
      const Flags flags = inst.flags | image.flags;
      module_.replace(step, builder_.insert({Op::Image, inst.type, {combined}, {}, flags}));
    }
    heirs_.succeed(paths, images, removes_samplers ? samplers : Values());
    return std::move(declared_);
  }

 private:
  Binding binding_of(Value variable) const {
    return stage::binding_of(module_, variable).value_or(Binding());
  }

  void join(Value value, const Inst& inst, const Paths& paths) {
    // Joining may change whether the image's type says that it holds depth. Loading does not.
    if (inst.op == Op::CopyObject || inst.op == Op::Image) {
      Value type = module_[inst.operand(0)].type;
      if (inst.op == Op::Image && module_[type].op == Op::TypeSampledImage)
        type = module_[type].operand(0);
      if (is_handle(module_[type]) && type != inst.type) module_.edit(value).type = type;
    }
    if (inst.op != Op::SampledImage) return;
    const Path* image = paths.find(inst.operand(0));
    const Path* sampler = paths.find(inst.operand(1));
    if (image == nullptr || sampler == nullptr) return;
    const auto pair =
        by_bindings_.find({binding_of(image->variable), binding_of(sampler->variable)});
    if (pair != by_bindings_.end())
      module_.replace(value, load(value, pair->second, *image, *sampler));
  }

  /// In front of `user`, whose flags it takes.
  Value load(Value user, size_t pair, const Path& image, const Path& sampler) {
    const Value variable = variable_for(image.variable, pair);
    Value index;
    if (is_array(module_[pointee_of(module_, variable)])) {
      rewrite::FoldingBuilder folder(module_);
      folder.move_before(user);
      const auto index_in = [&](const Path& path) {
        const Value given = path.indices.empty() ? make_uint(module_, 0) : path.indices[0];
        return Term(folder, module_.resolve(given)).to(stage::kUint);
      };
      index = stage::sum({index_in(image) * pairs_[pair].sampler_count, index_in(sampler)}).value();
    }
    builder_.move_before(user);
    const Flags flags = module_[user].flags | image.flags | sampler.flags;
    return load_handle(builder_, variable, {index}, flags);
  }

  Value variable_for(Value image, size_t pair) {
    Value& variable = variables_[{image, pair}];
    if (variable) return variable;
    const Value type = combined_type(image, pairs_[pair].sampler_count);
    declared_.push_back({pair, is_array(module_[type])});
    return variable = heirs_.add(image, type, pairs_[pair].combined, "");
  }

  Value combined_type(Value image, uint32_t sampler_count) {
    const Value type = pointee_of(module_, image);
    const Inst& array = module_[type];
    const Value element =
        module_.intern({Op::TypeSampledImage, {}, {innermost_element(module_, type)}});
    if (array.op == Op::TypeRuntimeArray) return module_.intern({array.op, {}, {element}});
    if (sampler_count == 1) {
      return is_array(array) ? module_.intern({array.op, {}, {element, array.array_length()}})
                             : element;
    }
    const uint64_t length =
        uint64_t{sampler_count} * (is_array(array) ? member_count(module_, type).value_or(0) : 1);
    if (length == 0) unsupported(describe(module_, image), " has a length that is not specialised");
    if (length > INT32_MAX) unsupported(describe(module_, image), " would have too many elements");
    return stage::array_type(module_, element, static_cast<uint32_t>(length));
  }

  Module& module_;
  const std::span<const Pair> pairs_;
  Builder builder_{module_};
  Heirs heirs_{module_};
  // These give indices of `pairs_`.
  std::map<std::pair<Binding, Binding>, size_t> by_bindings_;
  std::map<Binding, size_t> first_pairs_;
  /// By the image and the pair.
  std::map<std::pair<Value, size_t>, Value> variables_;
  std::vector<Combined> declared_;
};

}  // namespace

bool takes_sampler(const Inst& type) {
  const ImageType image{type};
  return type.op == Op::TypeImage && !image.is_storage() && image.dim() != grammar::Dim::Buffer &&
         image.dim() != grammar::Dim::SubpassData;
}

std::vector<Combined> combine_samplers(Module& module, const Combining& combining) {
  if (combining.images.empty()) return {};
  return Combiner(module, combining.pairs)
      .run(combining.images, combining.samplers, combining.removes_samplers);
}

}  // namespace sinter::descriptors
