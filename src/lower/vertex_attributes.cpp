// An input that covers a converted Location becomes a Private variable, which is filled at the
// start. Its other Locations, such as a matrix's other columns, get inputs of their own.

#include "lower/vertex_attributes.hpp"

#include <algorithm>
#include <map>

#include "lower/conversion.hpp"

namespace sinter::lowering {
namespace {

using grammar::StorageClass;
using ir::Value;

struct Fetch {
  std::string key;
  Format format;
  Format view;
  Value input;
};

std::map<uint32_t, Fetch> plan_fetches(std::span<const state::VertexAttribute> attributes) {
  std::map<uint32_t, Fetch> fetches;
  for (const state::VertexAttribute& attribute : attributes) {
    const std::string key = "vertexAttributes[" + std::to_string(fetches.size()) + "]";
    const Format format = format_of(attribute.format, key + ".format");
    const Format view = view_of(format, attribute.view_format, key + ".viewFormat");
    if (!fetches.try_emplace(attribute.location, Fetch{key, format, view, {}}).second) {
      bad_state(key + ".location", "Location ", attribute.location, " is given twice");
    }
  }
  return fetches;
}

/// The value of `leaf`, in 32-bit numbers.
Term fetch_leaf(Shader& shader, const Leaf& leaf, Fetch& fetch) {
  ir::Module& module = shader.module();
  const ir::TypeFacts number = ir::facts(module, leaf.type);
  const Scalar scalar = scalar_of(module, leaf.type);
  if ((scalar != Scalar::Float) != fetch.format.is_integer() || number.width == 64 ||
      leaf.component + uint64_t{number.lanes} > 4) {
    bad_state(fetch.key + ".format", fetch.format.name(), " does not suit the ", number.width,
              scalar == Scalar::Float ? "-bit float" : "-bit integer", " input at Location ",
              leaf.location);
  }
  if (!fetch.input) {
    const Value type = type_of(module, Scalar::Uint, fetch.view.count);
    fetch.input = shader.add_varying(StorageClass::Input, type, leaf.location);
    shader.add_duty(
        {.topic = ir::Topic::Format, .name = fetch.view.name(), .location = leaf.location});
  }
  const Term codes = repack(fetch.view, fetch.format, shader.load({fetch.input, {}}));
  return decode(fetch.format, codes).slice(leaf.component, number.lanes).bitcast(scalar);
}

}  // namespace

void lower_vertex_attributes(Shader& shader, std::span<const state::VertexAttribute> attributes) {
  std::map<uint32_t, Fetch> fetches = plan_fetches(attributes);
  if (fetches.empty()) return;
  std::vector<Value> inputs = shader.variables(StorageClass::Input);
  std::erase_if(inputs, [&](Value input) {
    const auto is_converted = [&](const Leaf& leaf) { return fetches.contains(leaf.location); };
    return std::ranges::none_of(shader.leaves(input), is_converted);
  });
  const std::vector<Value> copies = shader.privatize(inputs);

  ir::Builder& builder = shader.builder();
  shader.at_start([&] {
    for (size_t i = 0; i < inputs.size(); ++i) {
      for (const Leaf& leaf : shader.leaves(inputs[i])) {
        const auto fetch = fetches.find(leaf.location);
        const Term value = fetch != fetches.end()
                               ? fetch_leaf(shader, leaf, fetch->second)
                               : shader.load({shader.add_varying(StorageClass::Input, leaf.type,
                                                                 leaf.location, leaf.component),
                                              {}});
        const Value type = shader.shadows().bare(leaf.type);
        shader.store({copies[i], leaf.place.path},
                     {builder, shader.shadows().convert(builder, value.value(), type)});
      }
      shader.module().remove(inputs[i]);
    }
  });
}

}  // namespace sinter::lowering
