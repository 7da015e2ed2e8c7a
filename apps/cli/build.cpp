#include "cli/build.hpp"

#include <algorithm>
#include <utility>

#include "cli/console.hpp"
#include "cli/errors.hpp"

namespace sinter::cli {
namespace {

Result<void> transform(Build& build, PipelineOptions options) {
  // `opt` names its one input in every error.
  const auto blame = [&](std::size_t i, const Error& error) {
    return options.link ? in_file(build.paths[i], error) : error;
  };
  std::vector<Module> modules;
  Observer observer(build.request, build.paths, modules, options.optimizer, build.seen);
  for (std::size_t i = 0; i < build.inputs.size(); ++i) {
    Result<Module> module = build.inputs[i].to_module();
    if (!module) return blame(i, module.error());
    modules.push_back(*std::move(module));
  }
  observer.end_step("read");
  if (auto found = locate_or_suggest(modules, options.optimizer); !found) return found;
  Result<CompiledPipeline> compiled = compile(modules, options);
  if (!compiled) return compiled.error();
  if (options.link) observer.end_step("link");
  std::vector<Words> code;
  for (std::size_t i = 0; i < modules.size(); ++i) {
    Result<Words> words = modules[i].write();
    if (!words) return blame(i, words.error());
    code.push_back(*std::move(words));
  }
  observer.end_step("write");
  build.code = std::move(code);
  build.interfaces = std::move(compiled->interfaces);
  if (options.preamble) build.preamble.emplace(std::move(compiled->preamble), modules);
  return {};
}

}  // namespace

Result<void> Build::compile(PipelineOptions options) {
  const bool links = options.link;
  const bool avoids_forms = options.optimizer.avoid != 0;
  Result<void> done = transform(*this, std::move(options));
  messages += seen.printed;
  // An input cannot stand in for what is to hold state, avoid forms or gain merges, nor text for a
  // binary.
  const bool may_copy = !request.strict && !avoids_forms && !request.state.get() &&
                        !request.glsl.structurize &&
                        std::ranges::count(inputs, Format::IrText, &Input::format) == 0;
  if (done || done.error().kind != ErrorKind::Unsupported || !may_copy) return done;
  const std::string& why = done.error().message;
  if (links) {
    print_to_stderr(std::exchange(messages, {}));
    warn(why + "; every stage is copied unchanged");
  } else {
    messages += warning_line(paths.front(), why + "; copied unchanged");
  }
  return {};
}

std::span<const std::byte> Build::result(std::size_t index) const {
  return code.empty() ? inputs[index].bytes() : std::as_bytes(std::span(code[index]));
}

Result<void> Build::save(std::span<const std::string> outputs) {
  if (preamble) {
    const auto warning = preamble->write(preamble_path(paths[0], outputs[0]), request.output);
    if (!warning) return warning.error();
    messages += *warning;
  }
  for (std::size_t i = 0; i < inputs.size(); ++i) {
    if (auto written = request.output.write_module(outputs[i], result(i)); !written) return written;
    if (!request.stats) continue;
    messages += size_line(input_name(paths[i]), inputs[i].contents.size(), result(i).size());
  }
  return {};
}

}  // namespace sinter::cli
