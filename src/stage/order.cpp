// Which stages can make a graphics pipeline.

#include <array>
#include <utility>

#include "stage/stage.hpp"
#include "support/failure.hpp"

namespace sinter::stage {
namespace {

using enum ShaderStage;

constexpr std::array kOrder = {
    Vertex, TessellationControl, TessellationEvaluation, Geometry, Task, Mesh, Fragment};

/// The stage that must stand between two that are in order, if any.
std::optional<ShaderStage> missing_between(ShaderStage first, ShaderStage second) {
  if (first == TessellationControl && second != TessellationEvaluation) {
    return TessellationEvaluation;
  }
  if (second == TessellationEvaluation && first != TessellationControl) return TessellationControl;
  if (first == Task && second != Mesh) return Mesh;
  return std::nullopt;
}

}  // namespace

void order_stages(std::vector<Stage>& stages) {
  for (const Stage& stage : stages) {
    if (stage.kind() == Compute) invalid(stage.label(), " is not a stage of a graphics pipeline");
  }
  std::vector<Stage> ordered;
  for (const ShaderStage kind : kOrder) {
    for (Stage& stage : stages) {
      if (stage.kind() == kind) ordered.push_back(std::move(stage));
    }
  }
  stages = std::move(ordered);
  for (size_t i = 1; i < stages.size(); ++i) {
    const Stage& first = stages[i - 1];
    const Stage& second = stages[i];
    if (first.kind() == second.kind()) {
      invalid("the ", stage_name(first.kind()), " stage is given twice: ", first.label(), " and ",
              second.label());
    }
    if (first.kind() != Task && (second.kind() == Task || second.kind() == Mesh)) {
      invalid(first.title(), " and ", second.title(), " cannot be in one pipeline");
    }
    if (const std::optional<ShaderStage> missing = missing_between(first.kind(), second.kind())) {
      invalid(first.title(), " and ", second.title(), " need a ", stage_name(*missing),
              " stage between them");
    }
  }
}

}  // namespace sinter::stage
