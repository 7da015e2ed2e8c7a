// An input that covers a converted Location becomes a Private variable, which is filled at the
// start. Its other Locations, such as a matrix's other columns, get inputs of their own.

#include "lower/vertex_attributes.hpp"

#include <algorithm>
#include <map>

#include "lower/conversion.hpp"
#include "stage/shadows.hpp"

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
  const Number number = leaf.number;
  if (number.is_float() == fetch.format.is_integer() || number.width == 64) {
    bad_state(fetch.key + ".format", fetch.format.name(), " does not suit the ", number.width,
              number.is_float() ? "-bit float" : "-bit integer", " input at Location ",
              leaf.location());
  }
  if (!fetch.input) {
    const Value type = type_of(module, kUint, fetch.view.count);
    fetch.input = add_varying(shader, StorageClass::Input, type, leaf.location());
    shader.add_duty(
        {.topic = ir::Topic::Format, .name = fetch.view.name(), .location = leaf.location()});
  }
  const Term codes = repack(fetch.view, fetch.format, shader.load({fetch.input}));
  return decode(fetch.format, codes)
      .slice(leaf.component(), leaf.lanes)
      .bitcast(number.with_width(32));
}

}  // namespace

void lower_vertex_attributes(Shader& shader, std::span<const state::VertexAttribute> attributes) {
  std::map<uint32_t, Fetch> fetches = plan_fetches(attributes);
  if (fetches.empty()) return;
  std::vector<Port> ports = varyings_of(shader, StorageClass::Input);
  std::erase_if(ports, [&](const Port& port) {
    expect_sized(shader, port);
    const auto is_converted = [&](const Leaf& leaf) { return fetches.contains(leaf.location()); };
    return std::ranges::none_of(port.leaves, is_converted);
  });
  std::vector<Value> inputs;
  for (const Port& port : ports) inputs.push_back(port.variable);
  const std::vector<Value> copies = add_shadows(shader, inputs);

  const auto read = [&](const Leaf& leaf) {
    const auto fetch = fetches.find(leaf.location());
    if (fetch != fetches.end()) return fetch_leaf(shader, leaf, fetch->second);
    return shader.load(
        {add_varying(shader, StorageClass::Input, leaf.type, leaf.location(), leaf.component())});
  };
  shader.at_start([&] {
    for (size_t i = 0; i < ports.size(); ++i) {
      for (const Leaf& leaf : ports[i].leaves)
        shader.store({copies[i], leaf.place.path}, read(leaf));
      shader.module().remove(inputs[i]);
    }
  });
}

}  // namespace sinter::lowering
