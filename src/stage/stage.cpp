#include "stage/stage.hpp"

#include <algorithm>
#include <iterator>
#include <utility>

#include "analysis/memory.hpp"
#include "analysis/uses.hpp"
#include "ir/constants.hpp"
#include "ir/declarations.hpp"
#include "ir/decorations.hpp"
#include "ir/types.hpp"
#include "ir/versions.hpp"
#include "ir/walk.hpp"
#include "stage/variables.hpp"
#include "support/failure.hpp"

namespace sinter::stage {
namespace {

using namespace ir;
using grammar::StorageClass;

std::optional<ShaderStage> kind_of(const Inst& entry_point) {
  const uint32_t flag =
      sinter::detail::flag_of_model(static_cast<uint32_t>(entry_point.execution_model()));
  return flag != 0 ? std::optional(ShaderStage{flag}) : std::nullopt;
}

bool is_resource(const Inst& inst) {
  if (inst.op != Op::Variable) return false;
  const StorageClass storage = inst.storage_class();
  return storage == StorageClass::Uniform || storage == StorageClass::UniformConstant ||
         storage == StorageClass::StorageBuffer || storage == StorageClass::PushConstant;
}

}  // namespace

Stage::Stage(ir::Module& module, std::string label)
    : module_(&module),
      label_(std::move(label)),
      builder_(std::make_unique<rewrite::FoldingBuilder>(module)) {
  for (const Value value : module.insts(Section::Header)) {
    if (module[value].op != Op::EntryPoint) continue;
    if (std::exchange(entry_, value)) unsupported(label_, " has more than one entry point");
  }
  if (!entry_) invalid(label_, " has no entry point");
  const std::optional<ShaderStage> kind = kind_of(module[entry_]);
  if (!kind) invalid(label_, " is not a stage of a graphics pipeline");
  if (!module[body()].first) invalid("the entry point of ", label_, " has no code");
  kind_ = *kind;
  // Before SPIR-V 1.4, a variable may be listed twice.
  IdSet<Value> seen(module.value_count());
  module.filter_operands(entry_,
                         [&](uint32_t i) { return seen.insert(module[entry_].operand(i)); });
}

std::optional<Stage> Stage::of(ir::Module& module) {
  const std::vector<Value> entries = declarations_of(module, Op::EntryPoint);
  if (entries.size() != 1 || !kind_of(module[entries.front()])) return std::nullopt;
  return Stage(module);
}

std::string Stage::description() const {
  return "the " + std::string(stage_name(kind_)) + " stage";
}

bool Stage::has_mode(grammar::ExecutionMode mode) const { return bool(find_mode(module(), mode)); }

void Stage::add_mode(grammar::ExecutionMode mode) {
  if (has_mode(mode)) return;
  module().declare(
      Section::Header,
      module().create({Op::ExecutionMode, {}, {function()}, {static_cast<uint32_t>(mode)}}));
}

void Stage::require(grammar::Capability capability) { require_capability(module(), capability); }

std::vector<Value> Stage::variables(StorageClass storage) const {
  std::vector<Value> found;
  found.reserve(listed_variables().size() + unlisted_.size());
  for (const Values part : {listed_variables(), Values(unlisted_)}) {
    for (const Value value : part) {
      const Inst& inst = module()[value];
      if (inst.op == Op::Variable && inst.parent && inst.storage_class() == storage)
        found.push_back(value);
    }
  }
  return found;
}

bool Stage::is_per_vertex(Value variable) const {
  return stage::is_per_vertex(module(), module()[entry_].execution_model(), variable);
}

bool Stage::is_arrayed(Value variable) const {
  return module()[pointee_of(module(), variable)].op == Op::TypeArray && is_per_vertex(variable);
}

Value Stage::type_at(const Place& place) const {
  Value type = pointee_of(module(), place.variable);
  if (is_arrayed(place.variable)) type = member_type(module(), type, 0);
  return ir::type_at(module(), type, place.path);
}

std::optional<Place> Stage::find_built_in(StorageClass storage, grammar::BuiltIn which) const {
  for (const Value variable : variables(storage)) {
    if (built_in_of(module(), variable) == which) return Place{variable};
    const Value type = type_at({variable});
    if (module()[type].op != Op::TypeStruct) continue;
    for (uint32_t i = 0; i < module()[type].operand_count; ++i) {
      if (built_in_of(module(), type, i) == which) return Place{variable, {i}};
    }
  }
  return std::nullopt;
}

Value Stage::built_in_variable(StorageClass storage, grammar::BuiltIn which) const {
  const std::optional<Place> place = find_built_in(storage, which);
  return place && place->path.empty() ? place->variable : Value();
}

Place Stage::built_in(StorageClass storage, grammar::BuiltIn which, Value type) {
  if (std::optional<Place> place = find_built_in(storage, which)) return *std::move(place);
  const Value variable = add_variable(storage, type);
  decorate(module(), variable, grammar::Decoration::BuiltIn, {static_cast<uint32_t>(which)});
  if (storage == StorageClass::Input && kind_ == ShaderStage::Fragment &&
      facts(module(), type).kind == ScalarKind::Int) {
    decorate(module(), variable, grammar::Decoration::Flat);
  }
  return {variable};
}

Value Stage::add_variable(StorageClass storage, Value type, Flags flags) {
  const Value variable = declare_variable(module(), storage, type, flags);
  if (storage == StorageClass::Input || storage == StorageClass::Output ||
      lists_all_variables(module())) {
    unlisted_.push_back(variable);
  }
  return variable;
}

void Stage::use_variable(Value variable) {
  const bool is_listed = std::ranges::count(listed_variables(), variable) != 0 ||
                         std::ranges::count(unlisted_, variable) != 0;
  if (lists_all_variables(module()) && !is_listed) unlisted_.push_back(variable);
}

void Stage::name_variable(Value variable, std::string_view name) const {
  if (name.empty()) return;
  // Names are joined from others, and must still fit an instruction.
  constexpr size_t kMaxBytes = 1024;
  give_name(module(), variable, name.size() <= kMaxBytes ? name : "varying");
}

Value Stage::pointer(const Place& place) {
  std::vector<Value> indices;
  for (const uint32_t index : place.path) indices.push_back(make_uint(module(), index));
  return address(builder(), place.variable, indices);
}

void Stage::store(const Place& place, const Term& term) {
  const Value target = pointer(place);
  const Number number = Number::of(facts(module(), pointee_of(module(), target)));
  builder_->store(target, term.to(number).value());
}

void Stage::discard_if(const Term& condition) {
  if (known_bits(module(), condition.value()) == 0) return;
  build_if(condition, [&] {
    builder_->insert({has_core_discards(module()) ? Op::TerminateInvocation : Op::Kill});
  });
}

void Stage::commit() {
  resolve_uses(module());
  exits_.reset();
  const Inst& entry = module()[entry_];
  std::vector<Value> operands = std::exchange(unlisted_, {});
  operands.insert(operands.begin(), entry.operands().begin(), entry.operands().end());
  std::erase_if(operands, [&](Value operand) { return !module()[operand].parent; });
  module().define(entry_, {Op::EntryPoint, {}, operands, entry.literals()});
}

std::vector<Value> Stage::unused_resources() const {
  IdMap<Value, uint32_t> uses = analysis::count_uses(module());
  std::vector<Value> resources;
  for (const Value value : module().insts(Section::Globals)) {
    const Inst& inst = module()[value];
    if (is_resource(inst)) resources.push_back(value);
    if (inst.op != Op::Variable) continue;
    // A buffer may name its counter.
    for (const Value decoration : module().list(inst.decorations)) {
      for (const Value operand : module()[decoration].operands()) ++uses[operand];
    }
  }
  std::erase_if(resources, [&](Value resource) { return uses.get(resource) != 0; });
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

uint32_t flags_of(const ir::Module& module) {
  uint32_t flags = 0;
  for (const Value entry : module.insts(Section::Header)) {
    if (module[entry].op != Op::EntryPoint) continue;
    const grammar::ExecutionModel model = module[entry].execution_model();
    switch (model) {
      using enum grammar::ExecutionModel;
      case RayGenerationKHR: flags |= 0x100; break;
      case AnyHitKHR: flags |= 0x200; break;
      case ClosestHitKHR: flags |= 0x400; break;
      case MissKHR: flags |= 0x800; break;
      case IntersectionKHR: flags |= 0x1000; break;
      case CallableKHR: flags |= 0x2000; break;
      default: flags |= sinter::detail::flag_of_model(static_cast<uint32_t>(model));
    }
  }
  return flags;
}

bool is_graphics(const ir::Module& module) {
  constexpr uint32_t kGraphics = 0xFF & ~static_cast<uint32_t>(ShaderStage::Compute);
  return (flags_of(module) & kGraphics) != 0;
}

Value declare_variable(ir::Module& module, StorageClass storage, Value type, Flags flags) {
  const Value pointer = pointer_type(module, storage, type);
  const Value variable =
      module.create({Op::Variable, pointer, {}, {static_cast<uint32_t>(storage)}, flags});
  module.declare(Section::Globals, variable);
  return variable;
}

Value address(Builder& builder, Value base, Values indices) {
  if (std::ranges::count(indices, Value()) == std::ssize(indices)) return base;
  ir::Module& module = builder.module();
  std::vector<Value> operands = {base};
  std::ranges::copy_if(indices, std::back_inserter(operands),
                       [](Value index) { return bool(index); });
  const Value type = type_at(module, pointee_of(module, base), Values(Values(operands).subspan(1)));
  const StorageClass storage = analysis::storage_of(module, base);
  return builder.build(Op::AccessChain, pointer_type(module, storage, type), operands);
}

}  // namespace sinter::stage
