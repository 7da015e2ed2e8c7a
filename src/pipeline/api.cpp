#include <utility>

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

Module::Module(std::unique_ptr<Impl> impl) : impl_(std::move(impl)) {}
Module::Module(Module&& other) noexcept = default;
Module& Module::operator=(Module&& other) noexcept = default;
Module::~Module() = default;

Result<Module> Module::read(std::span<const std::byte> spirv) {
  return guarded([&] {
    Module module(std::make_unique<Impl>());
    spirv::read(spirv, module.impl_->ir);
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

Result<void> Module::optimize(const Options& options) {
  return guarded([&] { pipeline::run_schedule(impl_->ir, *this, options); });
}

Result<std::vector<std::uint32_t>> Module::write() {
  return guarded([&] { return spirv::write(impl_->ir); });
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
