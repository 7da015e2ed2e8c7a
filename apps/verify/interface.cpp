#include "verify/interface.hpp"

#include <set>

#include "verify/flatten.hpp"
#include "verify/text.hpp"

namespace sinter::device {
namespace {

using reflection::Variable;
using Variables = std::vector<Variable>;

/// Location, then component.
using Place = std::pair<std::uint32_t, std::uint32_t>;

std::set<Place> places_of(const Stage& stage, const Variables& variables, Listed listed) {
  std::set<Place> places;
  for (const Lane& lane : located_lanes(stage.module(), variables, listed))
    places.insert(lane.place());
  return places;
}

/// The first place that `user` uses among `used`, and `owner` does not declare among `declared`.
std::optional<std::string> find_missing(const Stage& user, const Variables& used,
                                        const Stage& owner, const Variables& declared,
                                        const std::set<std::uint32_t>& exempt = {}) {
  const std::set<Place> present = places_of(owner, declared, Listed::All);
  for (const Place& place : places_of(user, used, Listed::Used)) {
    if (present.contains(place) || exempt.contains(place.first)) continue;
    return concat("location ", place.first, " component ", place.second);
  }
  return std::nullopt;
}

}  // namespace

std::optional<std::string> find_unfed_input(const Program& program) {
  for (std::size_t i = 1; i < program.size(); ++i) {
    const Stage& producer = program[i - 1];
    const Stage& consumer = program[i];
    const auto place =
        find_missing(consumer, consumer.entry().inputs, producer, producer.entry().outputs);
    if (!place) continue;
    return concat("the ", consumer.kind(), " stage reads ", *place, ", which the ", producer.kind(),
                  " stage does not write");
  }
  return std::nullopt;
}

std::optional<std::string> find_interface_change(const Program& before, const Program& after,
                                                 const Plan& plan) {
  if (const auto place = find_missing(after.front(), after.front().entry().inputs, before.front(),
                                      before.front().entry().inputs, plan.converted_inputs)) {
    return concat("AFTER reads an input at ", *place, ", which BEFORE lacks");
  }
  if (const auto place = find_missing(before.back(), before.back().entry().outputs, after.back(),
                                      after.back().entry().outputs, plan.converted_outputs)) {
    return concat("BEFORE writes an output at ", *place, ", which AFTER lacks");
  }
  if (const auto gap = find_unfed_input(after)) return "in AFTER, " + *gap;
  return std::nullopt;
}

}  // namespace sinter::device
