// Links a pipeline, and holds the result against spirv-val, the validation layer and the driver.
#pragma once

#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "device/device.hpp"
#include "sinter/link.hpp"
#include "tests/link/generator.hpp"
#include "tests/support/spirv.hpp"

namespace sinter::test::pipelines {

using Stages = std::vector<Words>;

Stages compile(const std::vector<Source>& sources, const std::string& env);

struct Linked {
  Stages stages;
  std::vector<LinkedInterface> interfaces;
};

Result<Linked> link_stages(const Stages& stages, const LinkOptions& options = {});

/// How often each thing happened, by name.
using Tally = std::map<std::string, std::size_t>;

struct Judgement {
  /// Empty if nothing is wrong.
  std::string fault;
  /// Whether the driver ran both, and they wrote the same.
  bool is_same = false;
  /// The verdict, and the components that met each fate.
  Tally tally;
};

class Judge {
 public:
  using OnStep = std::function<void(bool is_linked)>;

  /// With no runs, it needs no device and only validates. `on_step` is told which side the driver
  /// is about to compile or run.
  explicit Judge(std::uint32_t runs, OnStep on_step = {});
  Judge(const Judge&) = delete;
  Judge& operator=(const Judge&) = delete;

  Judgement judge(const Stages& before, const Linked& after, const std::string& env);

 private:
  void run(const Stages& before, const Stages& after, Judgement& judgement);

  std::uint32_t runs_;
  OnStep on_step_;
  /// What the validation layer has said of the side that is being compiled or run, by its id.
  std::map<std::string, std::string>* messages_ = nullptr;
  std::optional<device::Device> device_;
};

}  // namespace sinter::test::pipelines
