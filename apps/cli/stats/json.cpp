// The report for programs.
#include <array>
#include <cmath>
#include <nlohmann/json.hpp>

#include "cli/stats/report.hpp"

namespace sinter::cli {
namespace {

using Json = nlohmann::ordered_json;

constexpr std::array kSides = {"before", "after"};

Json json_number(double value) {
  const bool whole = std::trunc(value) == value && std::abs(value) < 0x1p53;
  return whole ? Json(static_cast<std::int64_t>(value)) : Json(value);
}

Json describe(const device::Figures& figures) {
  Json json = Json::object();
  for (const auto& [name, value] : figures) json[name] = json_number(value);
  return json;
}

Json describe(const Measured& measured) {
  Json json = {{"figures", describe(measured.figures)}, {"executables", Json::array()}};
  for (const auto& [name, figures] : measured.code) {
    json["executables"].push_back({{"name", name}, {"figures", describe(figures)}});
  }
  return json;
}

Json describe(const device::Timing& timing) {
  Json json = {{"verdict", name_of(timing.ratio.speed())},
               {"ratio", timing.ratio.median},
               {"low", timing.ratio.low},
               {"high", timing.ratio.high},
               {"pairs", timing.pairs},
               {std::string(name_of(timing.unit)), timing.size},
               {"percentRun", timing.percent_run}};
  for (std::size_t i = 0; i < kSides.size(); ++i) {
    json[kSides.at(i)] = {{"seconds", timing.seconds.at(i)},
                          {"creationSeconds", timing.creation_seconds.at(i)}};
  }
  return json;
}

Json describe(const Report::Pipeline& pipeline) {
  Json json = {{"name", pipeline.name}};
  if (pipeline.sides.size() == kSides.size()) {
    const device::Effect effect = pipeline.effect();
    json["effect"] = name_of(effect.kind);
    json["decidedBy"] = effect.figure.empty() ? Json() : Json(effect.figure);
  }
  for (std::size_t i = 0; i < pipeline.sides.size(); ++i) {
    json[kSides.at(i)] = describe(pipeline.sides[i]);
  }
  for (const device::Timing& timing : pipeline.timings) json["times"].push_back(describe(timing));
  return json;
}

Json describe(const device::Change& change, bool compares) {
  if (!compares) return {{"before", json_number(change.before)}};
  return {{"before", json_number(change.before)},
          {"after", json_number(change.after)},
          {"geomean", change.geometric_mean()},
          {"helped", change.helped},
          {"hurt", change.hurt}};
}

}  // namespace

std::string to_json(const Report& report) {
  Json json = {{"device", report.device.empty() ? Json() : Json(report.device)},
               {"totals", Json::object()}};
  for (const char* list : {"mostHurt", "pipelines", "preambles", "leftOut"}) {
    json[list] = Json::array();
  }
  for (const device::Change& change : report.changes()) {
    json["totals"][change.name] = describe(change, report.compares());
  }
  for (const Report::Pipeline* pipeline : report.hurt()) json["mostHurt"].push_back(pipeline->name);
  for (const Report::Pipeline& pipeline : report.pipelines) {
    json["pipelines"].push_back(describe(pipeline));
  }
  if (report.compares()) {
    using enum device::Effect::Kind;
    for (const auto kind : {Helped, Hurt, Unchanged}) {
      json["overall"][std::string(name_of(kind))] = report.count(kind);
    }
  }
  if (report.is_timed()) {
    json["time"] = {{"geomean", report.time_geomean()},
                    {"creationGeomean", report.creation_geomean()}};
  }
  for (std::size_t i = 0; i < report.preambles.size(); ++i) {
    for (const auto& [name, measured] : report.preambles[i]) {
      json["preambles"].push_back({{"name", name}, {kSides.at(i), describe(measured)}});
    }
  }
  for (const auto& [name, reason] : report.left_out) {
    json["leftOut"].push_back({{"name", name}, {"reason", reason}});
  }
  return json.dump(2, ' ', false, Json::error_handler_t::replace) + "\n";
}

}  // namespace sinter::cli
