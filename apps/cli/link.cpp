// sinter link
#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <filesystem>
#include <memory>

#include "cli/batch.hpp"
#include "cli/build.hpp"
#include "cli/command.hpp"
#include "cli/console.hpp"
#include "cli/errors.hpp"
#include "cli/fates.hpp"
#include "cli/files.hpp"
#include "cli/link_json.hpp"
#include "cli/numbers.hpp"
#include "cli/report/page.hpp"
#include "json/files.hpp"

namespace sinter::cli {
namespace {

struct LinkRequest : SharedOptions {
  std::string layout;
  std::vector<std::string> keep;
  bool no_pack = false;
  bool json = false;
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

Result<PipelineOptions> link_options(const LinkRequest& request) {
  PipelineOptions options = request.pipeline();
  options.link = true;
  options.pack = !request.no_pack;
  for (const std::string& input : request.inputs) options.stages.push_back({input_name(input)});
  for (const std::string& text : request.keep) {
    const auto location = parse_number<std::uint32_t>(text);
    if (!location) return bad_option("--keep needs a Location's number, not " + text);
    options.keep.push_back(*location);
  }
  options.layout.all = request.layout == "all";
  if (request.layout.empty() || options.layout.all) return options;
  const Result<std::string> text = read_file(request.layout);
  Result<PipelineLayout> layout = text ? json::parse_layout(*text) : text.error();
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
  std::vector<std::string> files = request.files();
  if (request.layout != "all") files.push_back(request.layout);
  for (const std::string& path : files) {
    reading.sources.add(path);
    reading.dependencies.named.push_back(path);
  }
  std::vector<Loaded> all =
      load_all(request.inputs, request.glsl, Grouping::Pipeline, request.threads, reading.sources);
  for (std::size_t i = 0; i < all.size(); ++i) {
    if (!all[i].input) return in_file(request.inputs[i], all[i].input.error());
    reading.inputs.push_back(*std::move(all[i].input));
    std::ranges::move(all[i].included, std::back_inserter(reading.dependencies.included));
  }
  return reading;
}

Result<void> write_outputs(const LinkRequest& request, Reading& reading, Build& build) {
  const std::string folder = (std::filesystem::path(request.destination) / "").string();
  const auto paths = plan_outputs(request.inputs, folder, request.glsl, request.output.suffix());
  if (!paths) return paths.error();
  if (auto flags = request.output.check(request.inputs, *paths); !flags) return flags;
  std::vector<std::string> files = *paths;
  if (build.preamble) {
    files.push_back(preamble_path(request.inputs[0], files[0]).append(request.output.suffix()));
  }
  if (auto safe = request.output.check_spares(reading.sources, files); !safe) return safe;
  if (auto saved = build.save(*paths); !saved) return saved;
  reading.dependencies.outputs = *paths;
  return request.output.write_depfile({&reading.dependencies, 1});
}

int run(const LinkRequest& request) {
  if (request.destination == kStandardStream) return fail("-o needs a folder, as in -o DIR/");
  if (std::ranges::count(request.inputs, kStandardStream) != 0) {
    return fail("a stage cannot come from stdin, since its output takes its name");
  }
  if (const auto flags = request.preamble.check(); !flags) return fail(flags.error().message);
  if (const auto flags = request.optimizer.uniforms().check(); !flags)
    return fail(flags.error().message);
  Result<PipelineOptions> options = link_options(request);
  if (!options) return fail(options.error().message);
  Result<Reading> reading = read_inputs(request);
  if (!reading) return fail(reading.error().message);

  Observations seen;
  std::string messages;
  Build build = {request, request.inputs, reading->inputs, seen, messages};
  Result<void> done = build.compile(*std::move(options));
  if (done) done = write_outputs(request, *reading, build);
  print_to_stderr(messages);
  if (!done) return fail(done.error().message);
  seen.print_tables(request);
  const auto reported = write_report(request.output.report(), seen.histories, build.interfaces);
  if (!reported) return fail(reported.error().message);

  std::string text;
  for (const LinkedInterface& interface : build.interfaces) text += table(interface);
  if (request.json) text = to_json(build.interfaces);
  return print_result(text);
}

Action declare_link(Arguments& arguments) {
  const auto request = std::make_shared<LinkRequest>();
  arguments.list("STAGE", "", request->inputs, "SPIR-V, GLSL, HLSL or IR text, in any order");
  arguments.required_text("-o", "DIR/", request->destination, "The folder for the linked stages");
  arguments.text("--layout", "FILE|all", request->layout,
                 "The stages that may read each uniform; without it, no uniform read moves");
  arguments.repeated("--keep", "LOCATION", request->keep, "Leave the varying there as it is");
  arguments.flag("--no-pack", request->no_pack, "Leave the remaining varyings where they are");
  arguments.flag("--json", request->json, "Print what became of each varying as JSON");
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
