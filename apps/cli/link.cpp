// sinter link
#include "sinter/link.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <filesystem>
#include <memory>

#include "cli/batch.hpp"
#include "cli/command.hpp"
#include "cli/console.hpp"
#include "cli/errors.hpp"
#include "cli/fates.hpp"
#include "cli/files.hpp"
#include "cli/input.hpp"
#include "cli/link_json.hpp"
#include "cli/numbers.hpp"
#include "cli/observer.hpp"
#include "cli/preamble.hpp"
#include "cli/report/page.hpp"
#include "cli/summaries.hpp"

namespace sinter::cli {
namespace {

struct LinkRequest : SharedOptions {
  std::vector<std::string> inputs;
  std::string destination;
  std::string layout;
  std::vector<std::string> keep;
  bool no_pack = false;
  bool json = false;
  PreambleFlags preamble;
};

/// Such as "2.zw".
std::string place(const std::optional<Varying::Slot>& slot, std::uint32_t components) {
  if (!slot) return "-";
  return fmt::format("{}.{}", slot->location,
                     std::string_view("xyzw").substr(slot->component, components));
}

std::string table(const LinkedInterface& interface) {
  std::vector<std::array<std::string, 5>> rows = {{"varying", "was", "fate", "now", ""}};
  for (const Varying& varying : interface.varyings) {
    std::string name = varying.name.empty() ? "(unnamed)" : escape_controls(varying.name);
    rows.push_back({varying.from ? std::move(name) : "(result of moved code)",
                    place(varying.from, varying.components), std::string(fate_name(varying.fate)),
                    place(varying.to, varying.components),
                    varying.made_flat ? "made flat" : varying.reason});
  }
  std::array<std::size_t, 5> widths{};
  for (const auto& row : rows) {
    for (std::size_t i = 0; i < row.size(); ++i) widths[i] = std::max(widths[i], row[i].size());
  }
  std::string text = fmt::format("{} -> {}: {} -> {} Locations\n", stage_name(interface.producer),
                                 stage_name(interface.consumer), interface.locations_before,
                                 interface.locations_after);
  if (interface.varyings.empty()) return text;
  for (const auto& row : rows) {
    for (std::size_t i = 0; i < row.size(); ++i) text += fmt::format("  {:<{}}", row[i], widths[i]);
    text.erase(text.find_last_not_of(' ') + 1).push_back('\n');
  }
  return text;
}

Result<LinkOptions> link_options(const LinkRequest& request) {
  LinkOptions options{.optimizer = request.optimizer.get(), .pack = !request.no_pack};
  for (const std::string& input : request.inputs) options.labels.push_back(input_name(input));
  for (const std::string& text : request.keep) {
    const auto location = parse_number<std::uint32_t>(text);
    if (!location) return bad_option("--keep needs a Location's number, not " + text);
    options.keep.push_back(*location);
  }
  options.layout.all = request.layout == "all";
  if (request.layout.empty() || options.layout.all) return options;
  const Result<std::string> text = read_file(request.layout);
  Result<PipelineLayout> layout = text ? parse_layout(*text) : text.error();
  if (!layout) return in_file(request.layout, layout.error());
  options.layout = *std::move(layout);
  return options;
}

/// All that a run reads.
struct Reading {
  std::vector<Input> inputs;
  Sources sources;
  /// Without its outputs.
  Dependencies dependencies;
};

Result<Reading> read_inputs(const LinkRequest& request) {
  Reading reading = {.dependencies = {.named = request.inputs}};
  for (const std::string& path :
       {request.state.path(), request.layout == "all" ? "" : request.layout}) {
    reading.sources.add(path);
    reading.dependencies.named.push_back(path);
  }
  std::vector<Loaded> all =
      load_all(request.inputs, request.glsl, request.threads, reading.sources);
  for (std::size_t i = 0; i < all.size(); ++i) {
    if (!all[i].input) return in_file(request.inputs[i], all[i].input.error());
    reading.inputs.push_back(*std::move(all[i].input));
    std::ranges::move(all[i].included, std::back_inserter(reading.dependencies.included));
  }
  return reading;
}

struct Linked {
  /// The bytes of each stage, in the order of the inputs.
  std::vector<std::string> outputs;
  std::vector<LinkedInterface> interfaces;
  std::optional<PreambleFile> preamble;
};

Result<Linked> link_modules(std::span<Module> modules, const LinkOptions& options,
                            const std::optional<PreambleOptions>& preamble) {
  if (!preamble) {
    auto interfaces = sinter::link(modules, options);
    if (!interfaces) return interfaces.error();
    return Linked{.interfaces = *std::move(interfaces)};
  }
  auto linked = sinter::link(modules, options, *preamble);
  if (!linked) return linked.error();
  return Linked{
      {}, std::move(linked->interfaces), PreambleFile(std::move(linked->preamble), modules)};
}

Result<Linked> link_inputs(const LinkRequest& request, std::span<const Input> inputs,
                           LinkOptions options, Observations& seen) {
  std::vector<Module> modules;
  Observer observer(request, request.inputs, modules, options.optimizer, seen);
  for (std::size_t i = 0; i < inputs.size(); ++i) {
    Result<Module> module = inputs[i].to_module();
    if (!module) return in_file(request.inputs[i], module.error());
    modules.push_back(*std::move(module));
  }
  observer.end_step("read");
  if (const auto lowered = request.state.apply_before_link(modules, options.optimizer); !lowered)
    return lowered.error();
  Result<Linked> linked = link_modules(modules, options, request.preamble.get());
  if (!linked) return linked;
  observer.end_step("link");
  for (std::size_t i = 0; i < modules.size(); ++i) {
    const auto words = modules[i].write();
    if (!words) return in_file(request.inputs[i], words.error());
    linked->outputs.emplace_back(reinterpret_cast<const char*>(words->data()), 4 * words->size());
  }
  observer.end_step("write");
  seen.print_tables(request);
  return linked;
}

Result<void> write_outputs(const LinkRequest& request, Reading& reading, Linked& linked) {
  const std::vector<Input>& inputs = reading.inputs;
  const std::vector<std::string>& contents = linked.outputs;
  const std::string folder = std::filesystem::path(request.destination) / "";
  const auto paths = plan_outputs(request.inputs, folder, request.glsl, request.output.suffix());
  if (!paths) return paths.error();
  if (auto flags = request.output.check(request.inputs, *paths); !flags) return flags;
  const std::string preamble = preamble_path(request.inputs.front(), paths->front());
  std::vector<std::string> files = *paths;
  if (linked.preamble) files.push_back(preamble + std::string(request.output.suffix()));
  if (auto safe = request.output.check_spares(reading.sources, files); !safe) return safe;
  if (linked.preamble) {
    const Result<std::string> warning = linked.preamble->write(preamble, request.output);
    if (!warning) return warning.error();
    print_to_stderr(*warning);
  }
  for (std::size_t i = 0; i < inputs.size(); ++i) {
    const auto bytes = std::as_bytes(std::span(contents[i]));
    if (auto written = request.output.write_module((*paths)[i], bytes); !written) return written;
    if (!request.stats) continue;
    print_to_stderr(
        size_line(input_name(request.inputs[i]), inputs[i].contents.size(), contents[i].size()));
  }
  reading.dependencies.outputs = *paths;
  return request.output.write_depfile({&reading.dependencies, 1});
}

int run(const LinkRequest& request) {
  if (request.destination == kStandardStream) return fail("-o needs a folder, as in -o DIR/");
  if (std::ranges::count(request.inputs, kStandardStream) != 0) {
    return fail("a stage cannot come from stdin, since its output takes its name");
  }
  if (const auto flags = request.preamble.check(); !flags) return fail(flags.error().message);
  Result<LinkOptions> options = link_options(request);
  if (!options) return fail(options.error().message);
  Result<Reading> reading = read_inputs(request);
  if (!reading) return fail(reading.error().message);
  const std::vector<Input>& inputs = reading->inputs;

  Observations seen;
  Result<Linked> linked = link_inputs(request, inputs, *std::move(options), seen);
  print_to_stderr(seen.printed);
  if (!linked) {
    const bool copy = request.may_copy_after(linked.error()) &&
                      std::ranges::count(inputs, Format::IrText, &Input::format) == 0;
    if (!copy) return fail(linked.error().message);
    warn(linked.error().message + "; every stage is copied unchanged");
    linked = Linked();
    for (const Input& input : inputs) linked->outputs.push_back(input.contents);
  }
  if (const auto written = write_outputs(request, *reading, *linked); !written) {
    return fail(written.error().message);
  }
  const auto reported = write_report(request.output.report(), seen.histories, linked->interfaces);
  if (!reported) return fail(reported.error().message);

  std::string text;
  for (const LinkedInterface& interface : linked->interfaces) text += table(interface);
  if (request.json) text = to_json(linked->interfaces);
  return print_result(text);
}

Action declare_link(Arguments& arguments) {
  const auto request = std::make_shared<LinkRequest>();
  arguments.list("STAGE", "", request->inputs, "SPIR-V, GLSL or IR text, in any order");
  arguments.required_text("-o", "DIR/", request->destination, "The folder for the linked stages");
  arguments.text("--layout", "FILE|all", request->layout,
                 "The stages that may read each uniform; without it, no uniform read moves");
  arguments.repeated("--keep", "LOCATION", request->keep, "Leave the varying there as it is");
  arguments.flag("--no-pack", request->no_pack, "Leave the remaining varyings where they are");
  arguments.flag("--json", request->json, "Print what became of each varying as JSON");
  request->preamble.declare(arguments);
  request->declare(arguments);
  return [request] { return run(*request); };
}

}  // namespace

Command link_command() {
  return {"link", "Optimise and pack the varyings between the stages of a pipeline",
          "  sinter link scene.vert scene.frag -o out/\n"
          "  sinter link terrain.*.spv --layout all --keep 3 --json -o out/",
          declare_link};
}

}  // namespace sinter::cli
