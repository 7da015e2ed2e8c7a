// Long runs of the linker: on random pipelines, or on those in folders of shaders.
#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstdio>
#include <memory>
#include <sstream>

#include "cli/command.hpp"
#include "tests/link/judge.hpp"
#include "tests/support/files.hpp"
#include "tests/support/process.hpp"

namespace sinter::test::pipelines {
namespace {

namespace fs = std::filesystem;

struct Request {
  std::uint32_t seed = 1;
  std::uint32_t count = 5000;
  std::uint32_t runs = 4;
  std::uint32_t every = 1;
  std::string keep;
  std::vector<std::string> folders;
};

struct Case {
  Stages stages;
  std::string env;
  LinkOptions options;
};

/// A driver that crashes or hangs takes only its process with it, and its memory goes with each
/// batch.
template <class Name, class Make>
int soak(const Request& request, std::size_t count, Name name_of, Make make) {
  constexpr std::size_t kBatch = 100;
  constexpr unsigned kSecondsPerStep = 60;
  static constexpr std::string_view kUnlinked = "unlinked";
  Tally totals;
  for (std::size_t next = 0; next < count;) {
    const Finished child = run_forked([&] {
      Judge judge(request.runs, [](bool is_linked) {
        fmt::print("0 {}\n", is_linked ? "linked" : kUnlinked);
        std::fflush(stdout);
        alarm(kSecondsPerStep);
      });
      for (std::size_t i = next; i < std::min(count, next + kBatch); ++i) {
        const Case each = make(i);
        const Result<Linked> linked = link_stages(each.stages, each.options);
        Judgement judgement;
        if (linked) {
          judgement = judge.judge(each.stages, *linked, each.env);
        } else {
          const bool is_fault =
              request.folders.empty() || linked.error().kind == ErrorKind::Internal;
          judgement = {linked.error().message,
                       false,
                       {{is_fault ? "pipelines with a fault" : "pipelines refused", 1}}};
        }
        if (!judgement.fault.empty()) fmt::print(stderr, "{}: {}\n", name_of(i), judgement.fault);
        for (const auto& [what, times] : judgement.tally) fmt::print("{} {}\n", times, what);
        fmt::print("1 pipelines\n");
        std::fflush(stdout);
      }
      return 0;
    });
    std::fputs(child.err.c_str(), stderr);
    std::istringstream lines(child.out);
    std::string last;
    for (std::size_t times = 0; lines >> times >> std::ws && std::getline(lines, last);) {
      if (times != 0) totals[last] += times;
    }
    if (child.status != 0 && totals["pipelines"] < count) {
      const std::string name = name_of(totals["pipelines"]++);
      if (last == kUnlinked) {
        fmt::print(stderr, "{}: the driver crashed or timed out before linking\n", name);
        ++totals["inconclusive: the driver crashed or timed out on BEFORE"];
      } else {
        fmt::print(stderr, "{}: crashed or timed out, with status {}\n", name, child.status);
        ++totals["pipelines with a fault"];
      }
    }
    next = totals["pipelines"];
  }
  for (const auto& [what, times] : totals) fmt::print("{:>8} {}\n", times, what);
  return totals["pipelines with a fault"] == 0 ? cli::kSuccess : cli::kFailure;
}

int soak_random(const Request& request) {
  const auto seed_of = [&](std::size_t i) { return static_cast<std::uint32_t>(request.seed + i); };
  const auto name_of = [&](std::size_t i) { return fmt::format("seed {}", seed_of(i)); };
  return soak(request, request.count, name_of, [&](std::size_t i) {
    const RandomPipeline pipeline = generate(seed_of(i));
    for (const auto& [stage, glsl] : pipeline.sources) {
      if (request.keep.empty()) break;
      fs::create_directories(request.keep);
      write_file(fs::path(request.keep) / fmt::format("{}.{}", seed_of(i), stage), glsl);
    }
    return Case{compile(pipeline.sources, pipeline.env), pipeline.env, pipeline.options};
  });
}

/// The valid files NAME.STAGE.spv of each NAME. Those that only go between a vertex and a fragment
/// stage are tried with each such pair in their folder.
std::vector<std::vector<fs::path>> find_pipelines(const fs::path& folder) {
  constexpr std::array kStages = {".vert", ".tesc", ".tese", ".geom", ".task", ".mesh", ".frag"};
  std::map<fs::path, std::vector<fs::path>> groups;
  for (const fs::path& file : find_files(folder, ".spv")) {
    if (std::ranges::count(kStages, file.stem().extension()) != 0 &&
        validation_error(read_words(file)).empty()) {
      groups[file.parent_path() / file.stem().stem()].push_back(file);
    }
  }
  const auto has = [](const std::vector<fs::path>& files, const char* stage) {
    return std::ranges::any_of(
        files, [&](const fs::path& file) { return file.stem().extension() == stage; });
  };
  std::vector<std::vector<fs::path>> found;
  for (const auto& [name, files] : groups) {
    if (has(files, ".vert") || !(has(files, ".tese") || has(files, ".geom"))) {
      if (files.size() > 1) found.push_back(files);
      continue;
    }
    for (const auto& [other, ends] : groups) {
      if (other.parent_path() != name.parent_path() || ends.size() != 2 || !has(ends, ".vert") ||
          !has(ends, ".frag")) {
        continue;
      }
      found.push_back(files);
      found.back().insert(found.back().end(), ends.begin(), ends.end());
    }
  }
  return found;
}

int soak_sets(const Request& request) {
  int status = cli::kSuccess;
  for (const std::string& folder : request.folders) {
    const auto all = find_pipelines(folder);
    const auto files_of = [&](std::size_t i) { return all[i * request.every]; };
    const auto name_of = [&](std::size_t i) {
      return files_of(i).front().string() + " to " + files_of(i).back().filename().string();
    };
    fmt::print("{}\n", folder);
    std::fflush(stdout);
    status |= soak(
        request, (all.size() + request.every - 1) / request.every, name_of, [&](std::size_t i) {
          // An old validation layer gives up on a source language that it does not know.
          Case each{.env = "vulkan1.3",
                    .options = {.optimizer = {.strip_debug = true}, .layout = {.all = true}}};
          for (const fs::path& file : files_of(i)) each.stages.push_back(read_words(file));
          return each;
        });
  }
  return status;
}

std::shared_ptr<Request> declare_common(cli::Arguments& arguments) {
  auto request = std::make_shared<Request>();
  arguments.number("--runs", request->runs,
                   "Sets of data for each; by default 4. 0 only validates");
  return request;
}

cli::Action declare_random(cli::Arguments& arguments) {
  const auto request = declare_common(arguments);
  arguments.number("--seed", request->seed, "The first seed; by default 1");
  arguments.number("--count", request->count, "How many pipelines; by default 5000");
  arguments.text("--keep", "DIR", request->keep, "Write each pipeline's GLSL there");
  return [request] { return soak_random(*request); };
}

cli::Action declare_sets(cli::Arguments& arguments) {
  const auto request = declare_common(arguments);
  arguments.list("DIR", "", request->folders, "Folders of NAME.STAGE.spv files, at any depth");
  arguments.number("--every", request->every, "Take every Nth pipeline only", 1);
  return [request] { return soak_sets(*request); };
}

}  // namespace
}  // namespace sinter::test::pipelines

int main(int argc, char** argv) {
  using namespace sinter::test::pipelines;
  const std::array commands = {
      sinter::cli::Command{"random", "Link and check random pipelines",
                           "  ./dev soak-link --seed 7 --count 1 --keep /tmp/", declare_random},
      sinter::cli::Command{"sets", "Link and check real pipelines, with --layout all --strip-debug",
                           "  ./dev soak-link sets shaders/", declare_sets}};
  return sinter::cli::dispatch("Checks of the linker", commands, {argv, argv + argc});
}
