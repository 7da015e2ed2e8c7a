// sinter.h: modules, and optimising them.
#include "api/boundary.hpp"
#include "pipeline/compile.hpp"
#include "pipeline/passes.hpp"
#include "pipeline/schedule.hpp"
#include "text/printer.hpp"
#include "transform/select_entry_point.hpp"

using namespace sinter;
using namespace sinter::api;

const SinterError* sinter_module_read(const void* spirv, size_t bytes, SinterModule** module) {
  return guarded([&] {
    SinterModule*& made = result(module);
    made = pipeline::read_module(api::bytes(spirv, bytes, "spirv"), false).release();
  });
}

const SinterError* sinter_module_read_with(const void* spirv, size_t bytes,
                                           const SinterOptions* options, SinterModule** module) {
  return guarded([&] {
    SinterModule*& made = result(module);
    const bool structurize = options_in(options).structurize;
    made = pipeline::read_module(api::bytes(spirv, bytes, "spirv"), structurize).release();
  });
}

const SinterError* sinter_module_parse(const char* text, size_t length, SinterModule** module) {
  return guarded([&] {
    SinterModule*& made = result(module);
    made = pipeline::parse_module({array(text, length, "text").data(), length}).release();
  });
}

const SinterError* sinter_module_copy(const SinterModule* module, SinterModule** copy) {
  return guarded([&] {
    SinterModule*& made = result(copy);
    const SinterModule& original = required(module, "module");
    made = pipeline::copy_module(original).release();
  });
}

const SinterError* sinter_module_write(SinterModule* module, const SinterBinary** binary) {
  return guarded([&] {
    const SinterBinary*& made = result(binary);
    made = hand_out<SinterBinary>(
        pipeline::write_module(required(module, "module")),
        [](detail::ToC& /*copy*/, const std::vector<uint32_t>& words, SinterBinary& twin) {
          twin = {words.data(), words.size()};
        });
  });
}

const SinterError* sinter_module_print(const SinterModule* module, const SinterText** text) {
  return guarded([&] {
    const SinterText*& made = result(text);
    made = hand_out<SinterText>(
        text::print(required(module, "module").ir),
        [](detail::ToC& /*copy*/, const std::string& printed, SinterText& twin) {
          twin = {printed.c_str(), printed.size()};
        });
  });
}

void sinter_module_destroy(SinterModule* module) { delete module; }

const SinterError* sinter_select_entry_point(SinterModule* module, const char* name,
                                             uint32_t execution_model) {
  return guarded([&] {
    transform::select_entry_point(required(module, "module").ir, &required(name, "name"),
                                  execution_model);
  });
}

const SinterError* sinter_optimize(SinterModule* module, const SinterOptions* options) {
  return guarded([&] {
    Borrowed modules(&module, 1);
    Options given = options_in(options);
    if (given.uniforms.empty()) return pipeline::optimize_module(modules.only(), given);
    pipeline::compile_stages(modules.all(), {.optimizer = std::move(given)});
  });
}

const SinterError* sinter_run_passes(SinterModule* module, const char* const* names, size_t count,
                                     const SinterOptions* options) {
  return guarded([&] {
    std::vector<std::string> passes;
    for (const char* name : array(names, count, "names"))
      passes.emplace_back(&required(name, "a name"));
    pipeline::run_named_passes(Borrowed(&module, 1).only(), options_in(options), passes);
  });
}

const char* sinter_pass_name(size_t index) {
  const std::span<const pipeline::Pass> passes = pipeline::all_passes();
  return index < passes.size() ? passes[index].name.data() : nullptr;
}
