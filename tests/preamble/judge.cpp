#include "tests/preamble/judge.hpp"

#include <stdexcept>
#include <utility>

#include "tests/support/result.hpp"
#include "verify/verify.hpp"

namespace sinter::test::preambles {
namespace {

Words write_valid(Module& module, const std::string& env) {
  Words words = or_throw(module.write());
  const std::string error = validation_error(words, env);
  if (!error.empty()) throw std::runtime_error(error + "\n" + module.print());
  return words;
}

std::string code_of(const Module& module) {
  const std::string text = module.print();
  return text.substr(text.find("\nfn "));
}

std::vector<device::Binary> load_all(const std::vector<Words>& stages) {
  std::vector<device::Binary> binaries;
  binaries.reserve(stages.size());
  for (const Words& words : stages) {
    binaries.push_back(or_throw(device::load_binary(as_bytes(words))));
  }
  return binaries;
}

}  // namespace

Hoisted hoist(const std::vector<Source>& sources, const Settings& settings) {
  Options optimizer = settings.optimizer;
  optimizer.verify_each = true;
  Hoisted hoisted;
  std::vector<Module> modules;
  for (const auto& [stage, text] : sources) {
    hoisted.before.push_back(text.starts_with("OpCapability")
                                 ? assemble(text, settings.env)
                                 : compile_glsl("#version 460\n" + text, stage, settings.env));
    modules.push_back(or_throw(Module::read(as_bytes(hoisted.before.back()))));
  }
  if (modules.size() > 1 && settings.links) {
    LinkedWithPreamble linked =
        or_throw(link(modules, {.optimizer = optimizer}, settings.preamble));
    hoisted.interfaces = std::move(linked.interfaces);
    hoisted.preamble = std::move(linked.preamble);
  } else {
    for (Module& module : modules) or_throw(module.optimize(optimizer));
    hoisted.preamble = or_throw(hoist_preamble(modules, settings.preamble, optimizer));
  }
  for (Module& module : modules) {
    hoisted.stages.push_back(code_of(module));
    hoisted.after.push_back(write_valid(module, settings.env));
  }
  hoisted.stage = hoisted.stages.back();
  if (hoisted.preamble) {
    hoisted.shader = code_of(hoisted.preamble->shader);
    hoisted.preamble_words = write_valid(hoisted.preamble->shader, "vulkan1.0");
  }
  return hoisted;
}

std::string run(const Hoisted& hoisted, bool exact, const Options& baked) {
  std::string complaint;
  const device::Device device = or_throw(device::Device::open(
      {.on_validation_error = [&](std::string_view text) { complaint = text; }}));
  std::optional<device::Binary> preamble;
  if (hoisted.preamble) preamble = or_throw(device::load_binary(as_bytes(hoisted.preamble_words)));
  for (const bool on_cpu : {false, true}) {
    if (on_cpu && !(hoisted.preamble && hoisted.preamble->evaluator)) break;
    const device::Verdict verdict =
        device::verify(device, load_all(hoisted.before), load_all(hoisted.after),
                       {.runs = 16,
                        .exact = exact,
                        .frozen = {.uniforms = baked.uniforms},
                        .is_guarded = baked.guard_uniforms,
                        .preamble = preamble ? &*preamble : nullptr,
                        .preamble_on_cpu = on_cpu});
    if (!complaint.empty()) return complaint;
    if (verdict.outcome == device::Outcome::Same) continue;
    return std::string(verdict.outcome == device::Outcome::Inconclusive ? "inconclusive" : "bad") +
           (on_cpu ? " on the CPU: " : ": ") + verdict.message;
  }
  return "same";
}

}  // namespace sinter::test::preambles
