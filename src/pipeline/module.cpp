#include "pipeline/module.hpp"

#include <utility>

#include "avoid/avoid.hpp"
#include "ir/compact.hpp"
#include "ir/kernels.hpp"
#include "pipeline/schedule.hpp"
#include "spirv/debug_size.hpp"
#include "spirv/legalize_composites.hpp"
#include "spirv/legalize_exits.hpp"
#include "spirv/reader.hpp"
#include "spirv/writer.hpp"
#include "text/parser.hpp"

namespace sinter::pipeline {
namespace {

/// The options that change what a module is, rather than how good it is.
Options without_optimization(const Options& options) {
  return {.level = Level::None,
          .strip_debug = options.strip_debug,
          .prune_unused = options.prune_unused,
          .discard = options.discard,
          .specializations = options.specializations,
          .freeze_specialization = options.freeze_specialization,
          .ignore_missing = options.ignore_missing,
          .uniforms = options.uniforms};
}

bool asks_for_nothing(const Options& options) {
  return !options.strip_debug && !options.prune_unused && options.discard == Discard::AsWritten &&
         options.specializations.empty() && !options.freeze_specialization &&
         options.uniforms.empty();
}

size_t size_of_code(const ir::Module& module, std::span<const uint32_t> words) {
  return words.size() - spirv::debug_size(module, words);
}

std::vector<uint32_t> write_without(const ir::Module& original, uint64_t forms) {
  ir::Module module(original);
  if ((forms & kAvoidDefaultSwitch) != 0) avoid::default_switches(module);
  if ((forms & kAvoidStructPhi) != 0) avoid::struct_phis(module);
  if ((forms & kAvoidUndef) != 0) {
    spirv::legalize_composites(module);
    spirv::legalize_exits(module);
    avoid::undefs(module);
  }
  if ((forms & kAvoidMixedSign) != 0) avoid::mixed_signs(module);
  return spirv::write(module);
}

}  // namespace

std::unique_ptr<SinterModule> read_module(std::span<const std::byte> spirv, bool structurize) {
  auto module = std::make_unique_for_overwrite<SinterModule>();
  module->source.words = spirv::read(spirv, module->ir, structurize);
  module->source.revision = module->ir.revision();
  return module;
}

std::unique_ptr<SinterModule> parse_module(std::string_view text) {
  auto module = std::make_unique<SinterModule>();
  text::parse(text, module->ir);
  return module;
}

std::unique_ptr<SinterModule> copy_module(const SinterModule& original) {
  // Most of what an optimised module stores has been removed. Leaving that out takes ten times as
  // long for each instruction as a plain copy, so it pays only in a large one.
  constexpr uint32_t kWorthCompacting = 4096;
  const ir::Module& ir = original.ir;
  const bool compacts = original.is_optimized() && ir.value_count() > kWorthCompacting;
  auto copy = std::make_unique<SinterModule>(
      [&] { return compacts ? ir::compact(ir) : ir::Module(ir); }, original.avoid);
  if (original.is_optimized()) copy->optimized = copy->ir.revision();
  return copy;
}

void optimize_module(Module& module, const Options& options) {
  ir::Module& ir = ir_of(module);
  SinterModule::Source& source = module.handle()->source;
  const bool is_as_read =
      !source.words.empty() && !source.options && source.revision == ir.revision();
  const bool may_fall_back =
      is_as_read && options.level == Level::Size && options.custom_passes.empty();
  if (may_fall_back) source.size = size_of_code(ir, source.words);
  Runner run(module, options);
  run.may_compact = true;
  run.was_optimized = module.handle()->is_optimized();
  run_schedule(run);
  if (options.level == Level::Speed && options.disabled_passes.empty())
    module.handle()->optimized = ir.revision();
  source.options.reset();
  if (may_fall_back) {
    source.options = without_optimization(options);
    source.revision = ir.revision();
  } else {
    source.words = {};
  }
}

std::vector<uint32_t> write_module(SinterModule& module) {
  if (module.avoid != 0) return write_without(module.ir, module.avoid);
  SinterModule::Source& source = module.source;
  const bool may_fall_back = source.options && source.revision == module.ir.revision();
  std::vector<uint32_t> words = spirv::write(module.ir);
  if (!may_fall_back) return words;
  source.revision = module.ir.revision();
  const size_t size = size_of_code(module.ir, words);
  if (size <= source.size) return words;

  ir::Module plain;
  spirv::read(std::as_bytes(std::span(source.words)), plain);
  Runner run(plain, *source.options);
  run_schedule(run);
  std::vector<uint32_t> plain_words = spirv::write(plain);
  const size_t plain_size = size_of_code(plain, plain_words);
  // A kernel may have been read in spite of faults that only writing it mends.
  if (plain_size > source.size && asks_for_nothing(*source.options) && !is_kernel(plain))
    return source.words;
  return plain_size < size ? plain_words : words;
}

}  // namespace sinter::pipeline
