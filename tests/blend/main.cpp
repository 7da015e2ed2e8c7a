// Long runs of lowered blending and format conversion, and the README's picture.
#include <fmt/core.h>

#include <algorithm>
#include <memory>
#include <set>

#include "cli/command.hpp"
#include "tests/blend/baking.hpp"
#include "tests/blend/conversion.hpp"
#include "tests/blend/generator.hpp"
#include "tests/blend/judge.hpp"
#include "tests/blend/picture.hpp"

namespace sinter::test::blend {
namespace {

/// What the trials have covered.
class Census {
 public:
  void add(const Trial& trial) {
    for (std::uint32_t slot = 0; slot < kSlots; ++slot) {
      if (!trial.state.attachments[slot]) continue;
      const state::Attachment& a = *trial.state.attachments[slot];
      ++size_;
      seen_["combinations that differ"].insert(trial.describe(slot));
      note("formats", a.format);
      swizzled_ += a.swizzle != state::Swizzle{} ? 1 : 0;
      const Operation operation = operation_of(trial.state, slot, format_of(a.format));
      if (trial.state.logic_op_enable && format_of(a.format).is_integer()) {
        note("logic ops", trial.state.logic_op);
      }
      if (operation >= Operation::Basic) note("equations", a.color_blend_op);
      if (operation == Operation::Basic) note("factors", a.src_color_blend_factor);
    }
  }

  void report(Tally& tally) const {
    tally.counts["combinations"] = size_;
    tally.counts["combinations with a swizzle"] = swizzled_;
    for (const auto& [what, items] : seen_) tally.counts[what] = items.size();
  }

 private:
  void note(const char* what, std::uint32_t value) { seen_[what].insert(std::to_string(value)); }

  std::size_t size_ = 0;
  std::size_t swizzled_ = 0;
  std::map<std::string, std::set<std::string>> seen_;
};

void note_fault(const std::string& name, const std::string& fault, Tally& tally) {
  tally.counts["faults"] += fault.empty() ? 0 : 1;
  if (!fault.empty()) fmt::print(stderr, "{}: {}\n", name, fault);
}

int report(const Application& application, Tally& tally) {
  fmt::print("{}\n{:<30}{:>10}{:>10}{:>10}{:>18}\n", application.device().driver(), "largest error",
             "native", "view", "fixed", "lowered - fixed");
  for (const auto& [row, errors] : tally.errors) {
    const auto cell = [](double error) { return error < 0 ? "" : fmt::format("{:.3f}", error); };
    fmt::print("{:<30}{:>10}{:>10}{:>10}{:>18}\n", row, cell(errors[0]), cell(errors[1]),
               cell(errors[2]), cell(errors[3]));
  }
  for (const auto& [what, count] : tally.counts) fmt::print("{:>10} {}\n", count, what);
  return tally.counts["faults"] == 0 ? cli::kSuccess : cli::kFailure;
}

struct Request {
  std::uint32_t seed = 0;
  std::uint32_t count = 1500;
  bool skips_plain = false;
};

std::shared_ptr<Request> declare_seeds(cli::Arguments& arguments) {
  auto request = std::make_shared<Request>();
  arguments.number("--seed", request->seed, "The first seed; by default 0");
  arguments.number("--count", request->count, "How many seeds; by default 1500", 1);
  return request;
}

cli::Action declare_random(cli::Arguments& arguments) {
  const auto request = declare_seeds(arguments);
  arguments.flag("--varied", request->skips_plain,
                 "Only state with swizzles, or that comes at run time");
  return [request] {
    constexpr std::array kVariations = {"at run time", "with swizzles",
                                        "with swizzles that the device blends"};
    Application application(false);
    Tally tally;
    Census census;
    for (std::uint32_t seed = request->seed; seed - request->seed < request->count; ++seed) {
      const auto run = [&](const Trial& trial, const char* kind) {
        census.add(trial);
        ++tally.counts[fmt::format("states {}", kind)];
        note_fault(fmt::format("seed {}, {}", seed, kind),
                   judge(application, trial, Against::ModelAndFixedFunction, tally), tally);
      };
      if (!request->skips_plain) run(random_trial(application, seed), "as they are");
      const std::size_t turn = seed % kVariations.size();
      if (const auto trial = varied_trial(application, seed, static_cast<Variation>(turn)))
        run(*trial, kVariations[turn]);
    }
    census.report(tally);
    return report(application, tally);
  };
}

cli::Action declare_bake(cli::Arguments& arguments) {
  return [request = declare_seeds(arguments)] {
    // Compiling a shader takes far longer than baking it.
    constexpr int kStatesOfEach = 20;
    Application application(false);
    Tally tally;
    for (std::uint32_t seed = request->seed; seed - request->seed < request->count; ++seed) {
      const Trial trial = varied_trial(application, seed, static_cast<Variation>(seed % 2)).value();
      const Module shader = application.prepare(trial.glsl(), "frag", {});
      Random random(seed);
      for (int i = 0; i < kStatesOfEach; ++i) {
        note_fault(fmt::format("seed {}", seed),
                   compare_baked(shader, other_blending(trial.state, random), tally), tally);
      }
    }
    return report(application, tally);
  };
}

cli::Action declare_formats(cli::Arguments& /*arguments*/) {
  return [] {
    constexpr std::uint32_t kCount = 1 << 16;
    Application application(false);
    Tally tally;
    note_fault("vertex attributes", sweep_vertex_formats(application, kCount, tally), tally);
    note_fault("encoding", sweep_encoding(application, kCount, tally), tally);
    note_fault("decoding", sweep_decoding(application, kCount, tally), tally);
    return report(application, tally);
  };
}

cli::Action declare_picture(cli::Arguments& arguments) {
  const auto path = std::make_shared<std::string>();
  arguments.required_text("-o", "FILE", *path, "The PNG file to write");
  return [path] {
    Application application(false);
    fmt::print("{}: the rows differ by at most {} of 255\n", *path,
               write_picture(application, *path));
    return cli::kSuccess;
  };
}

}  // namespace
}  // namespace sinter::test::blend

int main(int argc, char** argv) {
  using namespace sinter::test::blend;
  using sinter::cli::Command;
  const std::array commands = {
      Command{"random", "Check random blend state against the model and fixed function",
              "  ./dev soak-blend --seed 7 --count 1", declare_random},
      Command{"bake", "Check that baking run-time state gives the code of fixed state",
              "  ./dev soak-blend bake --count 100", declare_bake},
      Command{"formats", "Check every format's conversions on 65,536 values",
              "  ./dev soak-blend formats", declare_formats},
      Command{"picture", "Draw fixed-function and lowered blending side by side", "  ./dev picture",
              declare_picture}};
  return sinter::cli::dispatch("Checks of lowered blending", commands, {argv, argv + argc});
}
