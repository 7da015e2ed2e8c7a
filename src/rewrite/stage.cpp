#include "rewrite/stage.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "ir/declarations.hpp"
#include "ir/decorations.hpp"
#include "ir/types.hpp"
#include "ir/versions.hpp"
#include "ir/walk.hpp"
#include "support/failure.hpp"

namespace sinter::rewrite {
namespace {

using namespace ir;
using grammar::StorageClass;
using enum ShaderStage;

constexpr std::array kOrder = {
    Vertex, TessellationControl, TessellationEvaluation, Geometry, Task, Mesh, Fragment};

std::optional<ShaderStage> kind_of(grammar::ExecutionModel model) {
  using Model = grammar::ExecutionModel;
  switch (model) {
    case Model::Vertex: return Vertex;
    case Model::TessellationControl: return TessellationControl;
    case Model::TessellationEvaluation: return TessellationEvaluation;
    case Model::Geometry: return Geometry;
    case Model::Fragment: return Fragment;
    case Model::TaskNV:
    case Model::TaskEXT: return Task;
    case Model::MeshNV:
    case Model::MeshEXT: return Mesh;
    default: return std::nullopt;
  }
}

bool is_resource(const Inst& inst) {
  if (inst.op != Op::Variable) return false;
  const StorageClass storage = inst.storage_class();
  return storage == StorageClass::Uniform || storage == StorageClass::UniformConstant ||
         storage == StorageClass::StorageBuffer || storage == StorageClass::PushConstant;
}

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

Stage::Stage(ir::Module& module, std::string label) : module_(&module), label_(std::move(label)) {
  for (const Value value : module.insts(Section::Header)) {
    if (module[value].op != Op::EntryPoint) continue;
    if (entry_) unsupported(label_, " has more than one entry point");
    entry_ = value;
  }
  if (!entry_) invalid(label_, " has no entry point");
  const std::optional<ShaderStage> kind =
      kind_of(grammar::ExecutionModel{module[entry_].literal(0)});
  if (!kind) invalid(label_, " is not a stage of a graphics pipeline");
  if (!module[body()].first) invalid("the entry point of ", label_, " has no code");
  kind_ = *kind;
}

std::string Stage::title() const {
  return "the " + std::string(stage_name(kind_)) + " stage (" + label_ + ")";
}

Value Stage::built_in_variable(grammar::BuiltIn built_in) const {
  for (const Value variable : listed_variables()) {
    const auto number = decoration_value(module(), variable, grammar::Decoration::BuiltIn);
    if (number == static_cast<uint32_t>(built_in)) return variable;
  }
  return {};
}

bool Stage::is_per_vertex(Value variable) const {
  const Value element = innermost_element(module(), pointee_of(module(), variable));
  const auto has = [&](grammar::Decoration decoration) {
    return has_decoration(module(), variable, decoration) ||
           has_decoration(module(), element, decoration);
  };
  const bool is_input = module()[variable].storage_class() == StorageClass::Input;
  switch (kind_) {
    case TessellationControl: return !has(grammar::Decoration::Patch);
    case TessellationEvaluation: return is_input && !has(grammar::Decoration::Patch);
    case Geometry: return is_input;
    case Mesh: return !is_input;
    case Fragment: return is_input && has(grammar::Decoration::PerVertexKHR);
    default: return false;
  }
}

bool Stage::has_mode(grammar::ExecutionMode mode) const {
  for (const Value value : module().insts(Section::Header)) {
    const Inst& inst = module()[value];
    if (inst.op == Op::ExecutionMode && grammar::ExecutionMode{inst.literal(0)} == mode)
      return true;
  }
  return false;
}

void Stage::add_mode(grammar::ExecutionMode mode) {
  if (has_mode(mode)) return;
  const Value function = module()[entry_].operand(0);
  module().declare(
      Section::Header,
      module().create({Op::ExecutionMode, {}, {function}, {static_cast<uint32_t>(mode)}}));
}

Value Stage::add_variable(StorageClass storage, Value type, Flags flags) {
  const Value pointer = pointer_type(module(), storage, type);
  const Value variable =
      module().create({Op::Variable, pointer, {}, {static_cast<uint32_t>(storage)}, flags});
  module().declare(Section::Globals, variable);
  if (storage == StorageClass::Input || storage == StorageClass::Output ||
      lists_all_variables(module())) {
    unlisted_.push_back(variable);
  }
  return variable;
}

bool Stage::is_listed(Value variable) const {
  return std::ranges::count(listed_variables(), variable) != 0 ||
         std::ranges::count(unlisted_, variable) != 0;
}

void Stage::use_variable(Value variable) {
  if (lists_all_variables(module()) && !is_listed(variable)) unlisted_.push_back(variable);
}

void Stage::require(grammar::Capability capability) { require_capability(module(), capability); }

void Stage::name_variable(Value variable, std::string_view name) const {
  if (name.empty()) return;
  // Names are joined from others, and must still fit an instruction.
  constexpr size_t kMaxBytes = 1024;
  give_name(module(), variable, name.size() <= kMaxBytes ? name : "varying");
}

void Stage::commit() {
  for_each_function(module(), [&](Value /*value*/, const Inst& function) {
    resolve_uses(module(), function.body());
  });
  const Inst& entry = module()[entry_];
  std::vector<Value> operands = std::exchange(unlisted_, {});
  operands.insert(operands.begin(), entry.operands().begin(), entry.operands().end());
  std::erase_if(operands, [&](Value operand) { return !module()[operand].parent; });
  module().define(entry_, {Op::EntryPoint, {}, operands, entry.literals()});
}

IdSet<Value> Stage::used_values() const {
  IdSet<Value> used(module().value_count());
  for_each_function(module(), [&](Value /*value*/, const Inst& function) {
    walk(module(), function.body(), [&](Value /*value*/, const Inst& inst) {
      for (const Value operand : inst.operands()) used.insert(operand);
    });
  });
  return used;
}

std::vector<Value> Stage::unused_resources() const {
  IdSet<Value> used = used_values();
  std::vector<Value> resources;
  for (const Value value : module().insts(Section::Globals)) {
    const Inst& inst = module()[value];
    if (is_resource(inst)) resources.push_back(value);
    if (inst.op != Op::Variable) continue;
    // A buffer may name its counter.
    for (const Value decoration : module().list(inst.decorations)) {
      for (const Value operand : module()[decoration].operands()) used.insert(operand);
    }
  }
  std::erase_if(resources, [&](Value resource) { return used.contains(resource); });
  return resources;
}

void Stage::note_idle_resources() {
  idle_resources_ = unused_resources();
  std::ranges::sort(idle_resources_);
}

bool Stage::remove_abandoned_resources() {
  const uint64_t revision = module().revision();
  for (const Value resource : unused_resources()) {
    if (!std::ranges::binary_search(idle_resources_, resource)) module().remove(resource);
  }
  if (module().revision() == revision) return false;
  commit();
  return true;
}

bool is_graphics(const ir::Module& module) {
  for (const Value value : module.insts(Section::Header)) {
    if (module[value].op != Op::EntryPoint) continue;
    if (kind_of(grammar::ExecutionModel{module[value].literal(0)})) return true;
  }
  return false;
}

void order_stages(std::vector<Stage>& stages) {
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

}  // namespace sinter::rewrite
