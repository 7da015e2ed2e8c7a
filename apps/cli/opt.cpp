// sinter opt
#include <memory>
#include <optional>

#include "cli/batch.hpp"
#include "cli/build.hpp"
#include "cli/command.hpp"
#include "cli/console.hpp"
#include "cli/files.hpp"
#include "cli/report/page.hpp"
#include "cli/summaries.hpp"

namespace sinter::cli {
namespace {

/// One input's way to its output.
struct Job {
  std::string input;
  std::string output;
  /// Empty unless it had to be read before the other jobs began.
  std::optional<Loaded> loaded;
  bool failed = false;
  std::string messages;
  std::size_t bytes_before = 0;
  std::size_t bytes_after = 0;
  Observations seen;
  Dependencies dependencies;
};

Result<void> process(const SharedOptions& request, Job& job) {
  Loaded loaded = job.loaded ? *std::move(job.loaded) : load(job.input, request.glsl);
  const Result<Input>& input = loaded.input;
  if (!input) return input.error();

  Build build = {request, {&job.input, 1}, {&*input, 1}, job.seen, job.messages};
  if (auto done = build.compile(request.pipeline()); !done) return done;
  if (auto saved = build.save({&job.output, 1}); !saved) return saved;
  job.dependencies = {{job.output}, request.files(), std::move(loaded.included)};
  job.dependencies.named.insert(job.dependencies.named.begin(), job.input);
  job.bytes_before = input->contents.size();
  job.bytes_after = build.result(0).size();
  return {};
}

void run_job(const SharedOptions& request, Job& job) {
  Result<void> result;
  try {
    result = process(request, job);
  } catch (const std::bad_alloc&) {
    result = Error{ErrorKind::Internal, "out of memory"};
  }
  job.failed = !result;
  if (job.failed) job.messages += error_line(job.input, result.error().message);
}

int summarise(const SharedOptions& request, std::span<Job> jobs) {
  Job total;
  for (Job& job : jobs) {
    total.failed |= job.failed;
    total.bytes_before += job.bytes_before;
    total.bytes_after += job.bytes_after;
    total.seen.add(std::move(job.seen));
  }
  if (request.stats && jobs.size() > 1) {
    print_to_stderr(size_line("total", total.bytes_before, total.bytes_after));
  }
  total.seen.print_tables(request);
  const auto reported = write_report(request.output.report(), total.seen.histories);
  if (!reported) return fail(reported.error().message);
  return total.failed ? kFailure : kSuccess;
}

/// Any input may include a file that another's output would replace. So where that could happen,
/// all are read first.
Result<void> spare_sources(const SharedOptions& request, std::span<Job> jobs) {
  std::vector<std::string> written;
  for (const Job& job : jobs) {
    written.push_back(job.output);
    if (!request.preamble.get()) continue;
    written.push_back(preamble_path(job.input, job.output).append(request.output.suffix()));
  }
  if (!request.output.replaces_text(written)) return {};
  Sources sources;
  for (const std::string& path : request.files()) sources.add(path);
  std::vector<Loaded> all =
      load_all(request.inputs, request.glsl, Grouping::Separate, request.threads, sources);
  for (std::size_t i = 0; i < jobs.size(); ++i) jobs[i].loaded = std::move(all[i]);
  return request.output.check_spares(sources, written);
}

int run(const SharedOptions& request) {
  if (const auto flags = request.optimizer.uniforms().check(); !flags)
    return fail(flags.error().message);
  const std::string_view suffix = request.output.suffix();
  const auto outputs = plan_outputs(request.inputs, request.destination, request.glsl, suffix);
  if (!outputs) return fail(outputs.error().message);
  if (const auto flags = request.output.check(request.inputs, *outputs); !flags) {
    return fail(flags.error().message);
  }
  if (const auto flags = request.preamble.check(request.inputs, *outputs, suffix); !flags) {
    return fail(flags.error().message);
  }
  std::vector<Job> jobs(request.inputs.size());
  for (std::size_t i = 0; i < jobs.size(); ++i) {
    jobs[i] = {.input = request.inputs[i], .output = (*outputs)[i]};
  }
  if (const auto safe = spare_sources(request, jobs); !safe) return fail(safe.error().message);
  run_batch(jobs.size(), request.threads, [&](std::size_t index) {
    run_job(request, jobs[index]);
    return std::move(jobs[index].messages);
  });
  if (summarise(request, jobs) != kSuccess) return kFailure;

  std::vector<Dependencies> rules;
  rules.reserve(jobs.size());
  for (Job& job : jobs) rules.push_back(std::move(job.dependencies));
  const auto written = request.output.write_depfile(rules);
  return written ? kSuccess : fail(written.error().message);
}

Action declare_opt(Arguments& arguments) {
  const auto request = std::make_shared<SharedOptions>();
  arguments.list("INPUT", "", request->inputs, "SPIR-V, GLSL, HLSL or IR text; - is stdin");
  arguments.required_text("-o", "FILE|DIR/", request->destination, "The output; - is stdout");
  request->declare(arguments);
  return [request] { return run(*request); };
}

}  // namespace

Command opt_command() {
  return {"opt", "Optimise shaders",
          "  sinter opt shader.spv -o shader.spv\n"
          "  sinter opt -Os --strip-debug -DQUALITY=2 shaders/*.frag -o out/\n"
          "  sinter opt blur.frag --emit c-header --depfile blur.d -o blur.h",
          declare_opt};
}

}  // namespace sinter::cli
