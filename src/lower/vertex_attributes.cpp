// An input that covers a converted Location becomes a Private variable, which is filled at the
// start. Its other Locations, such as a matrix's other columns, get inputs of their own.

#include "lower/vertex_attributes.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "lower/conversion.hpp"
#include "stage/shadows.hpp"

namespace sinter::lowering {
namespace {

using grammar::StorageClass;
using ir::Value;

/// An attribute that the device fetches.
struct FetchedPart {
  uint32_t location;
  Format view;
  Value input = {};
};

struct Fetch {
  std::string key;
  Format format;
  std::vector<FetchedPart> parts;
  /// The channels of all the parts, in order.
  Format view = {};
};

/// A device may lack three channels, and four would reach past the end of the buffer.
void add_part(Fetch& fetch, const state::VertexAttribute& attribute, const std::string& key) {
  const Format part = uint_format_of(attribute.view_format, key + ".viewFormat");
  Format& whole = fetch.view;
  const bool is_plain = !part.is_packed && part.layout.starts_with('R');
  if (!is_plain || whole.count + part.count > ir::kMaxLanes ||
      (whole.count != 0 && whole.bits[0] != part.bits[0])) {
    bad_state(key + ".viewFormat", "the parts of an attribute need at most 4 channels of one size");
  }
  for (uint32_t i = 0; i < part.count; ++i, ++whole.count) {
    whole.offsets[whole.count] = whole.size();
    whole.bits[whole.count] = part.bits[i];
  }
  fetch.parts.push_back({attribute.location, part});
}

std::map<uint32_t, Fetch> plan_fetches(std::span<const state::VertexAttribute> attributes) {
  std::map<uint32_t, Fetch> fetches;
  std::set<uint32_t> locations;
  Fetch* fetch = nullptr;
  for (size_t i = 0; i < attributes.size(); ++i) {
    const state::VertexAttribute& attribute = attributes[i];
    const std::string key = "vertexAttributes[" + std::to_string(i) + "]";
    if (!locations.insert(attribute.location).second) {
      bad_state(key + ".location", "Location ", attribute.location, " is given twice");
    }
    if (attribute.format != 0 || fetch == nullptr) {
      fetch =
          &(fetches[attribute.location] = {key, format_of(attribute.format, key + ".format"), {}});
    }
    const bool goes_on = i + 1 < attributes.size() && attributes[i + 1].format == 0;
    if (!goes_on && fetch->parts.empty()) {
      fetch->view = view_of(fetch->format, attribute.view_format, key + ".viewFormat");
      fetch->parts = {{attribute.location, fetch->view}};
      continue;
    }
    add_part(*fetch, attribute, key);
    if (!goes_on && fetch->view.size() < fetch->format.size()) {
      bad_state(key + ".viewFormat", "the parts are smaller than ", fetch->format.name());
    }
  }
  return fetches;
}

void expect_free_parts(const Shader& shader, const std::map<uint32_t, Fetch>& fetches) {
  for (const auto& [location, fetch] : fetches) {
    for (const FetchedPart& part : std::span(fetch.parts).subspan(1)) {
      if (part.location < kMaxLocations &&
          Locations(shader, StorageClass::Input).are_free(part.location, 1)) {
        continue;
      }
      bad_state(fetch.key, "Location ", part.location, " is not free for a further part");
    }
  }
}

Term load_part(Shader& shader, FetchedPart& part) {
  if (!part.input) {
    const Value type = type_of(shader.module(), kUint, part.view.count);
    part.input = add_varying(shader, StorageClass::Input, type, part.location);
    shader.add_duty(
        {.topic = ir::Topic::Format, .name = part.view.name(), .location = part.location});
  }
  return shader.load({part.input});
}

/// The value of `leaf`, in 32-bit numbers.
Term fetch_leaf(Shader& shader, const Leaf& leaf, Fetch& fetch) {
  const Number number = leaf.number;
  if (number.is_float() == fetch.format.is_integer() || number.width == 64) {
    bad_state(fetch.key + ".format", fetch.format.name(), " does not suit the ", number.width,
              number.is_float() ? "-bit float" : "-bit integer", " input at Location ",
              leaf.location());
  }
  InlineVector<Term, ir::kMaxLanes> parts;
  for (FetchedPart& part : fetch.parts) parts.push_back(load_part(shader, part));
  const Term codes = repack(fetch.view, fetch.format, join(parts));
  return decode(fetch.format, codes)
      .slice(leaf.component(), leaf.lanes)
      .bitcast(number.with_width(32));
}

}  // namespace

void lower_vertex_attributes(Shader& shader, std::span<const state::VertexAttribute> attributes) {
  std::map<uint32_t, Fetch> fetches = plan_fetches(attributes);
  if (fetches.empty()) return;
  expect_free_parts(shader, fetches);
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
