#include "tests/link/judge.hpp"

#include <array>

#include "tests/support/result.hpp"
#include "verify/verify.hpp"

namespace sinter::test::pipelines {
namespace {

std::vector<device::Binary> load(const Stages& stages) {
  std::vector<device::Binary> binaries;
  for (const Words& words : stages) {
    binaries.push_back(or_throw(device::load_binary(as_bytes(words))));
  }
  return binaries;
}

void count_fates(const LinkedInterface& interface, Tally& tally) {
  constexpr std::array kFates = {
      "removed", "constant", "moved to consumer", "moved to producer", "merged", "packed", "kept"};
  for (const Varying& varying : interface.varyings) {
    if (!varying.from) continue;
    tally[std::string("components ") + kFates[static_cast<std::size_t>(varying.fate)]] +=
        varying.components;
    if (varying.made_flat) tally["components made flat"] += varying.components;
  }
  tally["Locations before"] += interface.locations_before;
  tally["Locations after"] += interface.locations_after;
}

std::uint32_t highest(const LinkedInterface& interface,
                      std::optional<Varying::Slot> Varying::*side) {
  std::uint32_t location = 0;
  for (const Varying& varying : interface.varyings) {
    if (varying.*side) location = std::max(location, (varying.*side)->location);
  }
  return location;
}

}  // namespace

Stages compile(const std::vector<Source>& sources, const std::string& env) {
  Stages stages;
  for (const auto& [stage, glsl] : sources) stages.push_back(compile_glsl(glsl, stage, env));
  return stages;
}

Result<Linked> link_stages(const Stages& stages, const LinkOptions& options) {
  std::vector<Module> modules;
  for (const Words& words : stages) {
    Result<Module> module = Module::read(as_bytes(words));
    if (!module) return module.error();
    modules.push_back(*std::move(module));
  }
  auto interfaces = sinter::link(modules, options);
  if (!interfaces) return interfaces.error();
  Linked linked{.interfaces = *std::move(interfaces)};
  for (Module& module : modules) {
    Result<Words> words = module.write();
    if (!words) return words.error();
    linked.stages.push_back(*std::move(words));
  }
  return linked;
}

Judge::Judge(std::uint32_t runs, OnStep on_step) : runs_(runs), on_step_(std::move(on_step)) {
  if (runs == 0) return;
  const auto record = [this](std::string_view message) {
    if (messages_ != nullptr) messages_->emplace(message.substr(0, message.find(']') + 1), message);
  };
  device_ = or_throw(device::Device::open({.on_validation_error = record}));
}

Judgement Judge::judge(const Stages& before, const Linked& after, const std::string& env) {
  Judgement judgement;
  for (const LinkedInterface& interface : after.interfaces) {
    count_fates(interface, judgement.tally);
    if (interface.locations_after > interface.locations_before) judgement.fault = "more Locations";
    if (highest(interface, &Varying::to) > highest(interface, &Varying::from))
      judgement.fault = "a higher Location";
  }
  for (const Words& words : after.stages) {
    const std::string error = validation_error(words, env);
    if (!error.empty()) judgement.fault = "invalid: " + error;
  }
  if (device_ && judgement.fault.empty()) run(before, after.stages, judgement);
  ++judgement.tally[judgement.fault.empty() ? "pipelines with no fault" : "pipelines with a fault"];
  return judgement;
}

void Judge::run(const Stages& before, const Stages& after, Judgement& judgement) {
  std::map<std::string, std::string> of_before;
  std::map<std::string, std::string> of_after;
  const auto listen = [&](device::Side side) {
    messages_ = side == device::Side::Before ? &of_before : &of_after;
    if (on_step_) on_step_(side == device::Side::After);
  };
  const device::Verdict verdict =
      device::verify(*device_, load(before), load(after), {.runs = runs_, .on_step = listen});
  messages_ = nullptr;
  judgement.is_same = verdict.outcome == device::Outcome::Same;
  if (verdict.outcome == device::Outcome::Inconclusive) {
    ++judgement.tally["inconclusive: " + verdict.message.substr(0, verdict.message.find(": "))];
  } else if (judgement.is_same) {
    ++judgement.tally["same on the driver"];
  } else {
    judgement.fault = "different: " + verdict.message;
  }
  for (const auto& [id, message] : of_after) {
    if (of_before.contains(id)) {
      ++judgement.tally["both before and after linking: " + id];
    } else {
      judgement.fault = "the validation layer says: " + message;
    }
  }
}

}  // namespace sinter::test::pipelines
