// What linking saves and costs, on the vertex and fragment pairs of folders of shaders.
#include "sinter/link.hpp"

#include <fmt/core.h>

#include <array>
#include <limits>
#include <map>
#include <memory>
#include <stdexcept>

#include "bench/shared.hpp"
#include "stats/size.hpp"

namespace sinter::bench {
namespace {

struct LinkRequest {
  std::vector<std::string> folders;
  std::uint32_t rounds = 5;
};

using Pair = std::array<const Shader*, 2>;

/// NAME.vert.spv with NAME.frag.spv, unless a stage of that name belongs between them.
std::vector<Pair> find_pairs(const std::vector<Shader>& shaders) {
  std::map<std::filesystem::path, std::map<std::string, const Shader*>> pipelines;
  for (const Shader& shader : shaders) {
    const std::filesystem::path name = shader.path.stem();
    pipelines[shader.path.parent_path() / name.stem()][name.extension().string()] = &shader;
  }
  std::vector<Pair> pairs;
  for (auto& [name, stages] : pipelines) {
    if (stages[".vert"] && stages[".frag"] && !stages[".geom"] && !stages[".tese"]) {
      pairs.push_back({stages[".vert"], stages[".frag"]});
    }
  }
  return pairs;
}

struct Linked {
  std::array<Words, 2> stages;
  LinkedInterface interface;
};

Result<Linked> link_pair(const Pair& pair, const LinkOptions& options) {
  std::vector<Module> modules;
  for (const Shader* shader : pair) {
    Result<Module> module = Module::read(test::as_bytes(shader->words));
    if (!module) return module.error();
    modules.push_back(*std::move(module));
  }
  auto interfaces = sinter::link(modules, options);
  if (!interfaces) return interfaces.error();
  Linked linked{.interface = std::move(interfaces->front())};
  for (std::size_t i = 0; i < modules.size(); ++i) {
    Result<Words> words = modules[i].write();
    if (!words) return words.error();
    linked.stages[i] = *std::move(words);
  }
  return linked;
}

Words optimized(const Shader& shader) {
  Result<Words> words = optimize(test::as_bytes(shader.words));
  if (!words) throw std::runtime_error(shader.path.string() + ": " + words.error().message);
  return *std::move(words);
}

/// In the order of Varying::Fate.
constexpr std::array kFates = {
    "removed", "constant", "moved to consumer", "moved to producer", "merged", "packed", "kept"};

/// One set of options on a whole set.
struct Column {
  LinkOptions options;
  std::size_t locations_before = 0;
  std::size_t locations_after = 0;
  std::array<std::size_t, kFates.size()> fates{};
  std::size_t made_flat = 0;
  std::array<std::size_t, 2> instructions{};
  std::size_t invalid = 0;
  double seconds = std::numeric_limits<double>::infinity();

  void count(const Pair& pair) {
    const Result<Linked> linked = link_pair(pair, options);
    if (!linked) throw std::runtime_error(pair[0]->path.string() + ": " + linked.error().message);
    locations_before += linked->interface.locations_before;
    locations_after += linked->interface.locations_after;
    for (const Varying& varying : linked->interface.varyings) {
      if (varying.from) fates[static_cast<std::size_t>(varying.fate)] += varying.components;
      if (varying.made_flat) made_flat += varying.components;
    }
    for (std::size_t i = 0; i < pair.size(); ++i) {
      instructions[i] += measure(linked->stages[i]).instructions;
      const std::string error =
          test::validation_error(linked->stages[i], valid_env(pair[i]->words).value());
      if (error.empty()) continue;
      ++invalid;
      fmt::print("invalid output for {}: {}\n", pair[i]->path.string(), error);
    }
  }
};

/// Returns whether every output is valid.
bool measure_set(const std::string& folder, std::uint32_t rounds) {
  std::vector<Shader> shaders = load_shaders(folder);
  std::erase_if(shaders, [](const Shader& shader) { return !valid_env(shader.words); });
  std::vector<Pair> pairs = find_pairs(shaders);
  std::erase_if(pairs, [](const Pair& pair) {
    const Result<Linked> linked = link_pair(pair, {});
    if (linked || linked.error().kind == ErrorKind::Internal) return false;
    fmt::print("left out: {}: {}\n", pair[0]->path.string(), linked.error().message);
    return true;
  });
  if (pairs.empty()) throw std::runtime_error("no pair of shaders in " + folder);

  std::array columns = {Column{}, Column{{.layout = {.all = true}}}};
  std::array<std::size_t, 2> instructions{};
  for (const Pair& pair : pairs) {
    for (Column& column : columns) column.count(pair);
    for (std::size_t i = 0; i < pair.size(); ++i) {
      instructions[i] += measure(optimized(*pair[i])).instructions;
    }
  }
  double apart = std::numeric_limits<double>::infinity();
  const auto time = [&](double& best, const auto& work) {
    best = std::min(best, cpu_seconds([&] { std::ranges::for_each(pairs, work); }));
  };
  for (std::uint32_t round = 0; round < rounds; ++round) {
    time(apart,
         [](const Pair& pair) { return std::pair(optimized(*pair[0]), optimized(*pair[1])); });
    for (Column& column : columns) {
      time(column.seconds, [&](const Pair& pair) { return bool{link_pair(pair, column.options)}; });
    }
  }

  const auto row = [&](std::string_view label, const auto& unlinked, const auto& figure) {
    fmt::print("{:<30}{:>10}{:>10}{:>14}\n", label, unlinked, figure(columns[0]),
               figure(columns[1]));
  };
  fmt::print("{}: {} pairs\n{:<30}{:>10}{:>10}{:>14}\n", folder, pairs.size(), "", "apart",
             "linked", "--layout all");
  row("Locations", columns[0].locations_before, [](auto& c) { return c.locations_after; });
  row("fewer Locations", "", [](auto& c) {
    return fmt::format("{:.1f}%", 100 - 100 * ratio(c.locations_after, c.locations_before));
  });
  for (std::size_t i = 0; i < kFates.size(); ++i) {
    row(fmt::format("components {}", kFates[i]), "", [&](auto& c) { return c.fates[i]; });
  }
  row("components made flat", "", [](auto& c) { return c.made_flat; });
  row("vertex instructions", instructions[0], [](auto& c) { return c.instructions[0]; });
  row("fragment instructions", instructions[1], [](auto& c) { return c.instructions[1]; });
  row("invalid outputs", "", [](auto& c) { return c.invalid; });
  row("microseconds a pair", fmt::format("{:.0f}", 1e6 * apart / double(pairs.size())),
      [&](auto& c) { return fmt::format("{:.0f}", 1e6 * c.seconds / double(pairs.size())); });
  row("time, against apart", "", [&](auto& c) { return fmt::format("{:.2f}", c.seconds / apart); });
  fmt::print("\n");
  return columns[0].invalid + columns[1].invalid == 0;
}

cli::Action declare_link(cli::Arguments& arguments) {
  const auto request = std::make_shared<LinkRequest>();
  arguments.list("DIR", "", request->folders, "Each is one set: the .spv files below it");
  arguments.number("--rounds", request->rounds, "Take the best of N rounds; by default 5", 1);
  return [request] {
    bool is_valid = true;
    for (const std::string& folder : request->folders) {
      is_valid &= measure_set(folder, request->rounds);
    }
    return is_valid ? cli::kSuccess : cli::kFailure;
  };
}

}  // namespace

cli::Command link_command() {
  return {"link", "Locations, transformations and time of linking vertex and fragment pairs",
          "  ./dev bench link shaders/", declare_link};
}

}  // namespace sinter::bench
