#include "lower/bindings/ledger.hpp"

#include <algorithm>
#include <map>
#include <utility>

namespace sinter::lowering::bindings {
namespace {

using ir::Duty;
using ir::Topic;

std::optional<Binding> binding_named(const Duty& duty) {
  if (!duty.set || !duty.binding) return std::nullopt;
  return Binding{*duty.set, *duty.binding};
}

bool is_origin(const Duty& duty) { return duty.source_binding.has_value(); }

Duty as_it_came(Binding binding) {
  return {.topic = Topic::MovedDescriptor,
          .set = binding.set,
          .binding = binding.binding,
          .source_set = binding.set,
          .source_binding = binding.binding};
}

/// The half of a combined image sampler that a duty is about, or MovedDescriptor for all of it.
Topic part_of(const Duty& duty) {
  switch (duty.topic) {
    case Topic::ImagePart:
    case Topic::IdentitySwizzle: return Topic::ImagePart;
    case Topic::SamplerPart:
    case Topic::NoLodBias:
    case Topic::BlackBorder:
    case Topic::PlainSampler: return Topic::SamplerPart;
    default: return Topic::MovedDescriptor;
  }
}

/// Whatever was asked of a binding is asked of each that takes over from it. Nothing if `duty` is
/// about the other half.
std::optional<Duty> follow(Duty duty, const Transfer& transfer) {
  const bool takes_half = transfer.part != Topic::MovedDescriptor;
  if (takes_half && part_of(duty) != Topic::MovedDescriptor && part_of(duty) != transfer.part)
    return std::nullopt;
  duty.set = transfer.to.set;
  duty.binding = transfer.to.binding;
  if (!is_origin(duty)) return duty;
  if (takes_half) duty.topic = transfer.part;
  if (transfer.sampler_count) duty.count = transfer.sampler_count;
  if (const std::optional<uint32_t> element = transfer.element) {
    const std::optional<uint32_t> count = std::exchange(duty.count, std::nullopt);
    duty.first = element;
    if (count) duty.first = duty.topic == Topic::ImagePart ? *element / *count : *element % *count;
  }
  return duty;
}

}  // namespace

bool Ledger::has_origins() const { return std::ranges::any_of(duties_, is_origin); }

std::set<Binding> Ledger::bindings() const {
  std::set<Binding> named;
  for (const Duty& duty : duties_) {
    if (const std::optional<Binding> binding = binding_named(duty)) named.insert(*binding);
  }
  return named;
}

void Ledger::record(const std::vector<Transfer>& transfers, const std::set<Binding>& vacated) {
  if (transfers.empty() && vacated.empty()) return;
  has_changed_ = true;
  std::map<Binding, std::vector<Transfer>> by_source;
  for (const Transfer& transfer : transfers) by_source[transfer.from].push_back(transfer);

  std::set<Binding> traced;
  std::vector<Duty> next;
  const auto pass_on = [&](const Duty& duty, Binding from) {
    for (const Transfer& transfer : by_source[from]) {
      if (std::optional<Duty> heir = follow(duty, transfer)) next.push_back(*std::move(heir));
    }
  };
  for (const Duty& duty : duties_) {
    const std::optional<Binding> binding = binding_named(duty);
    if (!binding || !vacated.contains(*binding)) next.push_back(duty);
    if (!binding) continue;
    pass_on(duty, *binding);
    if (is_origin(duty)) traced.insert(*binding);
  }
  for (const Transfer& transfer : transfers) {
    if (traced.insert(transfer.from).second) pass_on(as_it_came(transfer.from), transfer.from);
  }
  duties_ = std::move(next);
}

void Ledger::write(ir::Module& module) {
  if (has_changed_) ir::set_duties(module, duties_);
}

}  // namespace sinter::lowering::bindings
