// Runs either side, or the probe. A pipeline is compiled when it is first needed, and only once.
#pragma once

#include <cstdint>
#include <deque>
#include <map>
#include <optional>
#include <stdexcept>
#include <vector>

#include "device/rig.hpp"
#include "verify/data.hpp"
#include "verify/editor.hpp"
#include "verify/preamble.hpp"
#include "verify/probe.hpp"
#include "verify/verify.hpp"

namespace sinter::device {

/// The driver compiled BEFORE, and then would not compile AFTER.
class AfterRefused : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

struct DividedState;

/// The two sides, and their plan with what lets the copies of the shaders run.
struct Case {
  Case(const Context& context, const Program& first, const Program& second,
       const VerifyOptions& given, const DividedState* state, std::uint32_t doublings = 0);

  const Program& before;
  const Program& after;
  const VerifyOptions& options;
  Plan plan;
  std::deque<Flow> flows;
  ResourceId dials = 0;
  std::uint32_t dials_binding = 0;
  std::optional<Probe> probe;
};

std::vector<Launch> compile_preparations(Rig& rig, const Plan& plan);

class Runner {
 public:
  Runner(const Context& context, const Case& subject);

  /// Compiles both sides as they were given. Throws `AfterRefused`, as may `run`.
  void compile();
  /// What the resources hold before a run. It lasts until the next call of any member.
  const Inputs& inputs(const Draw& draw);
  Outputs run(Side side, const Draw& draw, Arithmetic arithmetic, std::uint32_t choice);
  /// Each invocation's loops may make `trips` in all.
  Reach probe(const Draw& draw, std::uint32_t trips);

 private:
  /// A rig, and what must run on it before the program.
  struct Bench {
    Bench(const Context& context, const Plan& plan, const Layout& layout);

    Rig rig;
    std::vector<Launch> preparations;
  };

  /// Stages, and their pipeline for each specialisation.
  struct Build {
    std::vector<Shader> shaders;
    std::map<std::pair<Words, Bytes>, VkPipeline> pipelines;
  };

  Bench& bench(Side side) { return side == Side::After && after_bench_ ? *after_bench_ : bench_; }
  Shader copy_of(Shader shader, Arithmetic arithmetic) const;
  Build make_build(std::vector<Shader> stages, Arithmetic arithmetic) const;
  Build& build(Side side, Arithmetic arithmetic);
  VkPipeline pipeline(Side side, Build& build, const Draw& draw);
  VkPipeline preamble(Arithmetic arithmetic);
  void set(Dial dial, std::uint32_t value);
  Outputs launch(Side side, VkPipeline pipeline, const Draw& draw, Arithmetic arithmetic);

  const Case& case_;
  bool can_clear_shared_;
  bool can_fix_derivatives_;
  Bench bench_;
  std::optional<Bench> after_bench_;
  std::optional<CpuPreamble> cpu_preamble_;
  std::map<Arithmetic, VkPipeline> preambles_;
  std::map<std::pair<Side, Arithmetic>, Build> builds_;
  std::optional<Build> probe_;
  std::optional<Draw> drawn_;
  Inputs inputs_;
};

}  // namespace sinter::device
