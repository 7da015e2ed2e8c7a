// An entry point may use only one block of push constants, so a value that lies outside the
// shader's own block extends it, and one that lies inside is read from the member that is there. A
// uniform buffer is treated alike.

#include "lower/values.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

#include "analysis/layout.hpp"
#include "ir/constants.hpp"
#include "ir/decorations.hpp"
#include "ir/walk.hpp"

namespace sinter::lowering {
namespace {

using namespace ir;
using grammar::Decoration;
using grammar::StorageClass;
using From = state::Value::From;

/// Above any device's limit on the part of a uniform buffer that a shader may see.
constexpr uint32_t kMaxOffset = uint32_t{1} << 30;

class ValueLoader {
 public:
  ValueLoader(Shader& shader, const state::Value& value, std::string_view key)
      : shader_(shader), module_(shader.module()), value_(value), key_(key) {}

  Term load(uint32_t first, uint32_t count) {
    if (value_.from > From::UniformBuffer) bad_state(key_, "comes from nowhere known");
    InlineVector<Term, kMaxLanes> lanes;
    if (value_.from == From::Literal) {
      for (uint32_t i = first; i < first + count; ++i) {
        lanes.push_back(constant(shader_.builder(), kFloat, {literal(i)}));
      }
      return join(lanes);
    }
    // A geometry stage asks at each emit, and finding a place takes a walk over the module.
    const std::pair id(std::string(key_), first);
    if (!shader_.value_places.contains(id)) {
      std::vector<Place> places = value_.from == From::SpecializationConstant
                                      ? add_constants(first, count)
                                      : find_in_block(first, count);
      shader_.value_places.emplace(id, std::move(places));
    }
    for (const Place& place : shader_.value_places.at(id)) {
      const bool is_constant = value_.from == From::SpecializationConstant;
      lanes.push_back(is_constant ? Term(shader_.builder(), place.variable)
                                  : shader_.load(place).bitcast(kFloat));
    }
    return join(lanes);
  }

 private:
  float literal(uint32_t index) const {
    const float number = index < value_.values.size() ? value_.values[index] : 0;
    if (!std::isfinite(number)) bad_state(key_, "every number must be finite");
    return number;
  }

  /// `duty` says where the floats are.
  void note(uint32_t first, uint32_t count, Duty duty) {
    duty.topic = Topic::Floats;
    duty.name = key_;
    if (first != 0) duty.first = first;
    duty.count = count;
    shader_.add_duty(std::move(duty));
  }

  std::vector<Place> add_constants(uint32_t first, uint32_t count) {
    std::vector<Place> constants;
    for (uint32_t i = first; i < first + count; ++i) {
      const uint32_t id = value_.constant_id + i;
      for (const Value global : module_.insts(Section::Globals)) {
        if (decoration_value(module_, global, Decoration::SpecId) != id) continue;
        bad_state(key_, "specialisation constant ", id, " is taken in ", shader_.description());
      }
      const Value added = module_.create(
          {Op::SpecConstant, type_of(module_, kFloat), {}, {std::bit_cast<uint32_t>(literal(i))}});
      decorate(shader_.module(), added, Decoration::SpecId, {id});
      give_name(shader_.module(), added, std::string(key_) + "_" + std::to_string(i));
      module_.declare(Section::Globals, added);
      constants.push_back({added});
    }
    note(first, count, {.constant_id = value_.constant_id + first});
    return constants;
  }

  /// One place for each float, or one for them all.
  std::vector<Place> find_in_block(uint32_t first, uint32_t count) {
    const uint32_t alignment = count == 1 ? analysis::kWordBytes : analysis::kVectorBytes;
    if (value_.offset % alignment != 0 || value_.offset > kMaxOffset) {
      bad_state(key_, "the offset must be a multiple of ", alignment, ", below ", kMaxOffset);
    }
    const uint32_t offset = value_.offset + analysis::kWordBytes * first;
    const bool is_pushed = value_.from == From::PushConstant;
    const auto stage = static_cast<uint32_t>(shader_.kind());
    if (is_pushed) {
      note(first, count, {.offset = offset, .stage_flags = stage});
    } else {
      note(first, count,
           {.set = value_.set, .binding = value_.binding, .offset = offset, .stage_flags = stage});
      shader_.add_duty({.topic = Topic::UniformBuffer,
                        .set = value_.set,
                        .binding = value_.binding,
                        .stage_flags = stage});
    }

    const Value block = is_pushed ? find_push_constants() : find_uniform_buffer();
    std::vector<Place> lanes;
    if (block) shader_.use_variable(block);
    for (uint32_t i = 0; block && i < count; ++i) {
      const uint32_t byte = offset + analysis::kWordBytes * i;
      const auto occupant = analysis::occupant_of(module_, pointee_of(module_, block), byte);
      if (occupant && occupant->is_float && lanes.size() == i) {
        lanes.push_back({block, occupant->path});
      } else if (occupant || !lanes.empty()) {
        bad_state(key_, "bytes ", offset, " to ", offset + analysis::kWordBytes * count - 1,
                  " must be all free or all floats in the block of ", shader_.description());
      }
    }
    if (!lanes.empty()) return lanes;
    return {extend(block, type_of(module_, kFloat, count), offset)};
  }

  Value find_push_constants() const {
    const auto is_block = [&](Value value) {
      return module_[value].op == Op::Variable &&
             module_[value].storage_class() == StorageClass::PushConstant;
    };
    Value used;
    walk(module_, [&](Value /*value*/, const Inst& inst) {
      for (const Value operand : inst.operands()) used = is_block(operand) ? operand : used;
    });
    for (const Value value : module_.insts(Section::Globals)) {
      if (!used && is_block(value)) used = value;
    }
    return used;
  }

  /// Null if there is none. No stage may have anything else at the binding.
  Value find_uniform_buffer() const {
    for (const Shader& stage : *shader_.pipeline) {
      const ir::Module& module = stage.module();
      const Value variable = find_binding(module, binding_);
      const Value type = pointee_of(module, variable);
      const bool is_buffer = module[type].op == Op::TypeStruct && facts(module, type).is_block &&
                             module[variable].storage_class() == StorageClass::Uniform;
      if (!is_buffer) stage.check_free(key_, binding_);
    }
    return find_binding(module_, binding_);
  }

  /// Replaces `block`, if there is one, by one that has a further member.
  Place extend(Value block, Value member, uint32_t offset) {
    const Value old_type = pointee_of(module_, block);
    const Inst& old = module_[old_type];
    std::vector<Value> members(old.operands().begin(), old.operands().end());
    const auto index = static_cast<uint32_t>(members.size());
    members.push_back(member);
    const Value type = module_.create({Op::TypeStruct, {}, members});
    for (const Value first : {old.decorations, old.names}) {
      for (const Value note : module_.list(first)) module_.annotate(type, module_[note].spec());
    }
    if (!block) decorate(shader_.module(), type, Decoration::Block);
    decorate_member(module_, type, index, Decoration::Offset, {offset});
    module_.declare(Section::Globals, type);

    const bool is_pushed = value_.from == From::PushConstant;
    const StorageClass storage = is_pushed ? StorageClass::PushConstant : StorageClass::Uniform;
    if (!block && !is_pushed) {
      return {shader_.add_binding(key_, storage, type, binding_), {index}};
    }
    const Value variable = shader_.add_variable(storage, type);
    if (block) redirect(block, variable);
    return {variable, {index}};
  }

  void redirect(Value block, Value variable) {
    module_.edit(variable).decorations = module_[block].decorations;
    module_.edit(variable).names = module_[block].names;
    Builder builder(module_);
    ir::rewrite(module_, [&](Value value, const Inst& inst) {
      if (std::ranges::count(inst.operands(), block) == 0) return;
      if (inst.is_access_chain() && !inst.indices().empty()) {
        return module_.set_operand(value, 0, variable);
      }
      if (inst.op != Op::Load) unsupported(key_, ": the shader uses a pointer to the whole block");
      builder.move_before(value);
      const Value whole = builder.load(variable);
      std::vector<Value> members(module_[inst.type].operand_count);
      for (uint32_t i = 0; i < members.size(); ++i) members[i] = builder.extract(whole, i);
      module_.define(value, {Op::CompositeConstruct, inst.type, members});
    });
    module_.remove(block);
    for (auto& [id, places] : shader_.value_places) {
      for (Place& place : places)
        place.variable = place.variable == block ? variable : place.variable;
    }
  }

  Shader& shader_;
  ir::Module& module_;
  const state::Value& value_;
  std::string_view key_;
  Binding binding_ = {value_.set, value_.binding};
};

}  // namespace

Term load_value(Shader& shader, const state::Value& value, std::string_view key, uint32_t first,
                uint32_t count) {
  return ValueLoader(shader, value, key).load(first, count);
}

}  // namespace sinter::lowering
