#include <utility>

#include "ir/copy.hpp"
#include "pipeline/guard.hpp"
#include "pipeline/module_impl.hpp"
#include "pipeline/passes.hpp"
#include "pipeline/schedule.hpp"
#include "sinter/sinter.hpp"
#include "spirv/reader.hpp"
#include "spirv/writer.hpp"
#include "text/parser.hpp"
#include "text/printer.hpp"

namespace sinter {

using pipeline::guarded;

namespace {

/// The options that change what a module is, rather than how good it is.
Options without_optimization(const Options& options) {
  return {.level = Level::None,
          .strip_debug = options.strip_debug,
          .prune_unused = options.prune_unused,
          .discard = options.discard,
          .specializations = options.specializations,
          .freeze_specialization = options.freeze_specialization};
}

bool asks_for_nothing(const Options& options) {
  return !options.strip_debug && !options.prune_unused && options.discard == Discard::AsWritten &&
         options.specializations.empty() && !options.freeze_specialization;
}

}  // namespace

Module::Module(std::unique_ptr<Impl> impl) : impl_(std::move(impl)) {}
Module::Module(Module&& other) noexcept = default;
Module& Module::operator=(Module&& other) noexcept = default;
Module::~Module() = default;

Result<Module> Module::read(std::span<const std::byte> spirv) {
  return guarded([&] {
    Module module(std::make_unique<Impl>());
    Impl& impl = *module.impl_;
    impl.source.words = spirv::read(spirv, impl.ir);
    impl.source.revision = impl.ir.revision();
    return module;
  });
}

Result<Module> Module::parse(std::string_view text) {
  return guarded([&] {
    Module module(std::make_unique<Impl>());
    text::parse(text, module.impl_->ir);
    return module;
  });
}

Result<Module> Module::copy() const {
  return guarded([&] {
    Module module(std::make_unique<Impl>());
    ir::copy_module(impl_->ir, module.impl_->ir);
    return module;
  });
}

Result<void> Module::optimize(const Options& options) {
  return guarded([&] {
    Impl::Source& source = impl_->source;
    const bool is_as_read =
        !source.words.empty() && !source.options && source.revision == impl_->ir.revision();
    pipeline::run_schedule(impl_->ir, *this, options, pipeline::Handles::MayChange);
    source.options.reset();
    if (is_as_read && options.level == Level::Size) {
      source.options = without_optimization(options);
      source.revision = impl_->ir.revision();
    } else {
      source.words = {};
    }
  });
}

Result<std::vector<std::uint32_t>> Module::write() {
  Impl::Source& source = impl_->source;
  const bool may_fall_back = source.options && source.revision == impl_->ir.revision();
  Result<std::vector<std::uint32_t>> words = guarded([&] { return spirv::write(impl_->ir); });
  if (!may_fall_back || !words) return words;
  source.revision = impl_->ir.revision();
  if (words->size() <= source.words.size()) return words;

  const auto plain = sinter::optimize(std::as_bytes(std::span(source.words)), *source.options);
  if (plain && plain->size() < words->size()) words = plain;
  if (words->size() > source.words.size() && asks_for_nothing(*source.options)) return source.words;
  return words;
}

std::string Module::print() const { return text::print(impl_->ir); }

Result<std::vector<std::uint32_t>> optimize(std::span<const std::byte> spirv,
                                            const Options& options) {
  Result<Module> module = Module::read(spirv);
  if (!module) return module.error();
  if (const Result<void> done = module->optimize(options); !done) return done.error();
  return module->write();
}

std::vector<std::string_view> pass_names() {
  std::vector<std::string_view> names;
  for (const pipeline::Pass& pass : pipeline::all_passes()) names.push_back(pass.name);
  return names;
}

std::string_view version() { return SINTER_VERSION; }

}  // namespace sinter
