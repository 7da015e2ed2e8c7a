#include "verify/preamble.hpp"

#include <algorithm>

#include "verify/flatten.hpp"
#include "verify/text.hpp"

namespace sinter::device {
namespace {

using reflection::Binding;

bool is_declared(const Program& program, const Descriptor& descriptor) {
  return std::ranges::any_of(program, [&](const Stage& stage) {
    return std::ranges::any_of(stage.module().bindings, [&](const Binding& binding) {
      return binding.set == descriptor.set && binding.binding == descriptor.binding;
    });
  });
}

}  // namespace

void plan_preamble(Plan& plan, const Binary& preamble, const Program& before) {
  // The stages have all that it reads, and it writes the nearest new buffer before its own.
  std::vector<Descriptor>& descriptors = plan.layout.descriptors;
  const Binding* written = nullptr;
  std::string misfit;
  for (const Binding& binding : preamble.reflection.bindings) {
    if (Descriptor* shared = plan.layout.find(binding.set, binding.binding)) {
      shared->stages |= VK_SHADER_STAGE_COMPUTE_BIT;
    } else if (written == nullptr && binding.kind == reflection::BindingKind::StorageBuffer) {
      written = &binding;
    } else {
      misfit = concat("neither side has set ", binding.set, " binding ", binding.binding,
                      ", which the preamble uses");
    }
  }
  if (written == nullptr) return;
  for (const Descriptor& descriptor : descriptors) {
    if (descriptor.type == VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER && descriptor.set == written->set &&
        descriptor.binding < written->binding && !is_declared(before, descriptor)) {
      plan.preamble_block = descriptor.resources.front();
    }
  }
  if (!plan.preamble_block) return;
  if (block_contents(preamble.reflection, written->type, 0).bytes() >
      plan.layout.resources[*plan.preamble_block].bytes) {
    misfit = "the preamble writes more than AFTER's block holds";
  }
  if (!misfit.empty()) throw Unsupported(misfit);
  descriptors.push_back({written->set,
                         written->binding,
                         VK_DESCRIPTOR_TYPE_STORAGE_BUFFER,
                         VK_SHADER_STAGE_COMPUTE_BIT,
                         {*plan.preamble_block}});
}

CpuPreamble::CpuPreamble(const Binary& preamble)
    : evaluator_(or_unsupported(PreambleEvaluator::create(
          or_unsupported(Module::read(std::as_bytes(std::span(preamble.spirv))))))) {}

Inputs CpuPreamble::with_block(const Plan& plan, Inputs inputs) const {
  std::vector<PreambleEvaluator::Buffer> buffers;
  for (const Descriptor& descriptor : plan.layout.descriptors) {
    if (descriptor.type == VK_DESCRIPTOR_TYPE_SAMPLER) continue;
    buffers.push_back(
        {descriptor.set, descriptor.binding, inputs.resources[descriptor.resources.front()]});
  }
  or_unsupported(evaluator_.evaluate(buffers, inputs.push_constants,
                                     inputs.resources[plan.preamble_block.value()]));
  return inputs;
}

}  // namespace sinter::device
