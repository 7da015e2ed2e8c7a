#include "cli/link_json.hpp"

#include <nlohmann/json.hpp>

#include "cli/fates.hpp"

namespace sinter::cli {
namespace {

using Json = nlohmann::ordered_json;

Json to_json(const std::optional<Varying::Slot>& slot) {
  return slot ? Json{{"location", slot->location}, {"component", slot->component}} : Json();
}

}  // namespace

std::string to_json(std::span<const LinkedInterface> interfaces) {
  Json list = Json::array();
  for (const LinkedInterface& interface : interfaces) {
    Json varyings = Json::array();
    for (const Varying& varying : interface.varyings) {
      varyings.push_back({{"name", varying.name},
                          {"from", to_json(varying.from)},
                          {"components", varying.components},
                          {"fate", fate_name(varying.fate)},
                          {"to", to_json(varying.to)},
                          {"madeFlat", varying.made_flat},
                          {"reason", varying.reason}});
    }
    list.push_back({{"producer", stage_name(interface.producer)},
                    {"consumer", stage_name(interface.consumer)},
                    {"locationsBefore", interface.locations_before},
                    {"locationsAfter", interface.locations_after},
                    {"varyings", std::move(varyings)}});
  }
  // A name in a shader need not be UTF-8.
  return Json{{"interfaces", std::move(list)}}.dump(2, ' ', false, Json::error_handler_t::replace) +
         "\n";
}

}  // namespace sinter::cli
