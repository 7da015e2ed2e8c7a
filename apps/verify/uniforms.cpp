#include "verify/uniforms.hpp"

#include <algorithm>
#include <utility>

#include "sinter/sinter.hpp"
#include "verify/random.hpp"

namespace sinter::device {

Frozen with_located_uniforms(const Program& program, Frozen frozen) {
  if (frozen.uniforms.empty()) return frozen;
  std::vector<Module> modules;
  for (const Stage& stage : program) {
    Result<Module> module = Module::read(std::as_bytes(std::span(stage.binary().spirv)));
    if (!module) throw Unsupported(module.error().message);
    modules.push_back(*std::move(module));
  }
  auto located = locate_uniforms(modules, frozen.uniforms, true);
  if (!located) throw Unsupported(located.error().message);
  frozen.uniforms = *std::move(located);
  return frozen;
}

void pin_uniforms(Plan& plan, const Frozen& frozen) {
  for (const UniformValue& value : frozen.uniforms) {
    const UniformPlace& place = value.place;
    Pin pin{.is_loose = frozen.misses_uniforms};
    if (!place.push_constants) {
      const Descriptor* buffer = plan.layout.find(place.set, place.binding);
      if (buffer == nullptr || place.element >= buffer->resources.size()) continue;
      pin.resource = buffer->resources[place.element];
    }
    // Word by word, so that a run can miss just one.
    const auto bytes = std::as_bytes(std::span(value.bytes));
    for (std::size_t at = 0; at < bytes.size(); at += 4) {
      const auto word = bytes.subspan(at, std::min<std::size_t>(4, bytes.size() - at));
      pin.offset = place.offset + at;
      pin.bytes.assign(word.begin(), word.end());
      plan.pins.push_back(pin);
    }
  }
}

// A guard that forgot a uniform shows only where all the others match. Steered draws are left free,
// to reach the rest of the general code.
bool holds_in(const Plan& plan, std::size_t pin, const Draw& draw) {
  if (!plan.pins[pin].is_loose) return true;
  return draw.edits.empty() && draw.run % 4 != 0 &&
         pin != (draw.seed + draw.run - draw.run / 4) % plan.pins.size();
}

}  // namespace sinter::device
