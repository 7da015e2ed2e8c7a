// The definitions for sinter.hpp.
#pragma once

#include "sinter/detail/convert.hpp"

namespace sinter {
namespace detail {

inline void pair_members(ToC& /*copy*/, const CustomPass& cpp, SinterPass& c) {
  c.name = cpp.name.c_str();
  c.place = static_cast<std::uint32_t>(cpp.place);
  c.user = const_cast<CustomPass*>(&cpp);
  if (!cpp.visit) return;
  c.visit = [](void* user, SinterEditor* handle, SinterValue instruction) noexcept {
    Editor editor(handle);
    static_cast<const CustomPass*>(user)->visit(editor, instruction);
  };
}

inline void pair_members(FromC& copy, CustomPass& cpp, const SinterPass& c) {
  copy(cpp.name, c.name);
  copy(cpp.place, c.place);
  if (c.visit == nullptr) return;
  cpp.visit = [c](Editor& editor, Editor::Value instruction) {
    c.visit(c.user, editor.handle(), instruction);
  };
}

/// What `user` points to, for the callbacks of `options`.
struct Hooks {
  static void after_pass(void* user, const SinterPassReport* report,
                         const SinterModule* handle) noexcept {
    const Hooks& hooks = *static_cast<const Hooks*>(user);
    const PassReport pass = {report->name, std::chrono::nanoseconds(report->nanoseconds),
                             report->changed};
    for (const Module& module : hooks.modules) {
      if (module.handle() == handle) hooks.options->after_pass(pass, module);
    }
  }

  static void after_rule(void* user, const char* name) noexcept {
    static_cast<const Hooks*>(user)->options->after_rule(name);
  }

  const Options* options;
  std::span<const Module> modules;
};

inline void pair_hooks(ToC& copy, const Options& cpp, SinterOptions& c) {
  c.pass_limit = {cpp.pass_limit <= UINT32_MAX, static_cast<std::uint32_t>(cpp.pass_limit)};
  if (!cpp.after_pass && !cpp.after_rule) return;
  c.user = ::new (copy.allocate<Hooks>(1)) Hooks{&cpp, copy.modules()};
  if (cpp.after_pass) c.after_pass = Hooks::after_pass;
  if (cpp.after_rule) c.after_rule = Hooks::after_rule;
}

// The names of passes and rules are whole C strings.
inline void pair_hooks(FromC& /*copy*/, Options& cpp, const SinterOptions& c) {
  if (c.pass_limit.has_value) cpp.pass_limit = c.pass_limit.value;
  if (c.after_rule != nullptr)
    cpp.after_rule = [c](std::string_view name) { c.after_rule(c.user, name.data()); };
  if (c.after_pass == nullptr) return;
  cpp.after_pass = [c](const PassReport& pass, const Module& module) {
    const SinterPassReport report = {pass.name.data(),
                                     static_cast<std::uint64_t>(pass.time.count()), pass.changed};
    c.after_pass(c.user, &report, module.handle());
  };
}

SINTER_TWINS(Options, SinterOptions) {
  SINTER_SAME(level, strip_debug, prune_unused, exact, discard, freeze_specialization,
              ignore_missing, verify_each, guard_uniforms, avoid, structurize);
  copy(cpp.specializations, c.specializations, c.specialization_count);
  copy(cpp.uniforms, c.uniforms, c.uniform_count);
  copy(cpp.custom_passes, c.custom_passes, c.custom_pass_count);
  copy(cpp.disabled_passes, c.disabled_passes, c.disabled_pass_count);
  pair_hooks(copy, cpp, c);
}

template <class Make>
Result<Module> make_module(Make make) {
  SinterModule* handle = nullptr;
  if (const SinterError* error = make(&handle)) return take_error(error);
  return Module(handle);
}

}  // namespace detail

inline Result<Module> Module::read(std::span<const std::byte> spirv) {
  return detail::make_module(
      [&](SinterModule** made) { return sinter_module_read(spirv.data(), spirv.size(), made); });
}

inline Result<Module> Module::read(std::span<const std::byte> spirv, const Options& options) {
  SinterOptions twin = {};
  twin.struct_size = sizeof twin;
  twin.structurize = options.structurize;
  return detail::make_module([&](SinterModule** made) {
    return sinter_module_read_with(spirv.data(), spirv.size(), &twin, made);
  });
}

inline Result<Module> Module::parse(std::string_view text) {
  return detail::make_module(
      [&](SinterModule** made) { return sinter_module_parse(text.data(), text.size(), made); });
}

inline Result<Module> Module::copy() const {
  return detail::make_module(
      [&](SinterModule** made) { return sinter_module_copy(handle(), made); });
}

inline Result<void> Module::optimize(const Options& options) {
  detail::ToC call({this, 1});
  return detail::take_status(sinter_optimize(handle(), call.twin<SinterOptions>(options)));
}

inline Result<std::vector<std::uint32_t>> Module::write() {
  const SinterBinary* binary = nullptr;
  if (const SinterError* error = sinter_module_write(handle(), &binary))
    return detail::take_error(error);
  const detail::Freed<SinterBinary> owner(binary);
  return std::vector<std::uint32_t>(binary->words, binary->words + binary->word_count);
}

inline std::string Module::print() const {
  const SinterText* text = nullptr;
  if (const SinterError* error = sinter_module_print(handle(), &text)) {
    return "// " + detail::take_error(error).message + "\n";
  }
  const detail::Freed<SinterText> owner(text);
  return {text->text, text->length};
}

inline Result<std::vector<std::uint32_t>> optimize(std::span<const std::byte> spirv,
                                                   const Options& options) {
  Result<Module> module = Module::read(spirv, options);
  if (!module) return module.error();
  if (const Result<void> done = module->optimize(options); !done) return done.error();
  return module->write();
}

inline Result<void> run_passes(Module& module, std::span<const std::string_view> names,
                               const Options& options) {
  const std::vector<std::string> texts(names.begin(), names.end());
  std::vector<const char*> pointers;
  pointers.reserve(texts.size());
  for (const std::string& text : texts) pointers.push_back(text.c_str());
  detail::ToC call({&module, 1});
  return detail::take_status(sinter_run_passes(module.handle(), pointers.data(), pointers.size(),
                                               call.twin<SinterOptions>(options)));
}

inline Result<void> select_entry_point(Module& module, std::string_view name,
                                       std::uint32_t execution_model) {
  return detail::take_status(
      sinter_select_entry_point(module.handle(), std::string(name).c_str(), execution_model));
}

inline std::vector<std::string_view> pass_names() {
  return detail::list_names<std::string_view>(sinter_pass_name);
}

inline std::string_view version() { return sinter_version(); }

}  // namespace sinter
