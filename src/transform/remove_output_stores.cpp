// An output also matters if its own stage reads it back, if transform feedback captures it, or if
// it is a built-in that only fixed functions read, as most are.

#include "transform/remove_output_stores.hpp"

#include <algorithm>
#include <charconv>
#include <optional>
#include <set>
#include <span>
#include <utility>
#include <vector>

#include "stage/accesses.hpp"
#include "support/failure.hpp"

namespace sinter::transform {
namespace {

std::set<uint32_t> numbers_in(std::string_view list) {
  std::set<uint32_t> numbers;
  while (!list.empty()) {
    const std::string_view word = list.substr(0, list.find(','));
    uint32_t number = 0;
    const auto [end, error] = std::from_chars(word.data(), word.data() + word.size(), number);
    if (error != std::errc() || end != word.data() + word.size())
      fail(ErrorKind::InvalidOption, "'", printable(word), "' is not a number");
    numbers.insert(number);
    list.remove_prefix(std::min(word.size() + 1, list.size()));
  }
  return numbers;
}

}  // namespace

void remove_output_stores(ir::Module& module, std::string_view live) {
  const size_t colon = live.find(':');
  if (colon == std::string_view::npos)
    fail(ErrorKind::InvalidOption, "'", printable(live), "' is not LOCATIONS:BUILT_INS");
  const std::set<uint32_t> locations = numbers_in(live.substr(0, colon));
  const std::set<uint32_t> built_ins = numbers_in(live.substr(colon + 1));
  const auto is_live = [&](const stage::Leaf& leaf) {
    using enum grammar::BuiltIn;
    if (leaf.qualifiers.has(stage::Qualifier::Captured)) return true;
    if (!leaf.built_in)
      return locations.contains(leaf.location()) || locations.contains(leaf.last_location());
    return (leaf.built_in != PointSize && leaf.built_in != ClipDistance &&
            leaf.built_in != CullDistance) ||
           built_ins.contains(static_cast<uint32_t>(*leaf.built_in));
  };

  const std::optional<stage::Stage> stage = stage::Stage::of(module);
  if (!stage || stage->kind() == ShaderStage::Fragment) return;
  std::vector<stage::Port> ports = varyings_of(*stage, grammar::StorageClass::Output);
  for (stage::Port& port : built_ins_of(*stage, grammar::StorageClass::Output))
    ports.push_back(std::move(port));
  const stage::Accesses accesses(module, ports);
  for (const stage::Access& access : accesses.all()) {
    const stage::Port& port = ports[access.port];
    const stage::Usage& usage = accesses.usage(access.port);
    if (!access.is_store() || usage.is_loaded || usage.escapes || port.is_unsized) continue;
    if (std::ranges::none_of(usage.is_indexed ? std::span(port.leaves) : access.leaves, is_live))
      module.remove(access.inst);
  }
}

}  // namespace sinter::transform
