#include "ir/module.hpp"

#include <algorithm>
#include <bit>
#include <utility>

#include "ir/debug_info.hpp"
#include "ir/decorations.hpp"
#include "ir/types.hpp"
#include "support/failure.hpp"

namespace sinter::ir {
namespace {

using grammar::Capability;
using grammar::Decoration;
using grammar::ExecutionMode;

constexpr uint32_t kMaxDecorations = 255;

Features features_of(Capability capability) {
  switch (capability) {
    case Capability::Int8: return Feature::Int8;
    case Capability::Int16: return Feature::Int16;
    case Capability::Int64: return Feature::Int64;
    // llvm-spirv declares only this, even for arithmetic.
    case Capability::Float16Buffer:
    case Capability::Float16: return Feature::Float16;
    case Capability::Float64: return Feature::Float64;
    case Capability::Kernel: return {Feature::Kernel, Feature::ExactFloats};
    case Capability::VariablePointers:
    case Capability::VariablePointersStorageBuffer: return Feature::VariablePointers;
    default: return {};
  }
}

Features features_of(ExecutionMode mode) {
  switch (mode) {
    case ExecutionMode::DenormPreserve:
    case ExecutionMode::DenormFlushToZero:
    case ExecutionMode::SignedZeroInfNanPreserve:
    case ExecutionMode::RoundingModeRTE:
    case ExecutionMode::RoundingModeRTZ:
    case ExecutionMode::FPFastMathDefault: return {Feature::FloatControls, Feature::ExactFloats};
    default: return {};
  }
}

Features features_of(Decoration decoration) {
  if (decoration == Decoration::Invariant) return Feature::ExactFloats;
  if (decoration == Decoration::Volatile) return Feature::Volatile;
  if (decoration == Decoration::Coherent) return Feature::Coherent;
  if (decoration == Decoration::NonUniform) return Feature::NonUniform;
  return {};
}

}  // namespace

Module::Module() {
  for (int i = 0; i <= static_cast<int>(Section::Functions); ++i) regions_.add(arena_);
}

Module::Module(const Module& other)
    : version(other.version),
      generator(other.generator),
      features(other.features),
      settled_features(other.settled_features),
      locations_(other.locations_),
      records_(other.records_),
      globals_(other.globals_),
      ops_(other.ops_),
      has_local_types_(other.has_local_types_),
      has_aggregate_local_types_(other.has_aggregate_local_types_) {
  for (uint32_t index = 1; index < other.value_count(); ++index) {
    const Inst& original = other[Value(index)];
    copy_words(original, insts_[insts_.add(arena_, original)]);
  }
  for (uint32_t index = 1; index < other.region_count(); ++index) {
    Region& region = regions_[regions_.add(arena_, other[RegionId(index)])];
    region.param_capacity = static_cast<uint32_t>(region.params.size());
    region.params = {arena_.copy(region.params.data(), region.params.size()), region.params.size()};
    set_case_values(RegionId(index), region.case_values);
  }
}

void Module::refuse_more_values() { invalid("more than ", kMaxValues, " instructions"); }

Value Module::declare(Section part, Value value) {
  append(section(part), value);
  Inst& inst = insts_[value];
  if (inst.has({Trait::Type, Trait::Constant}) || inst.op == Op::Undef) {
    if (inst.has(Trait::Type)) declare_type(inst);
    // Structs have identity.
    if (inst.op != Op::TypeStruct && !inst.decorations)
      return globals_.find_or_insert(*this, value);
  } else if (inst.op == Op::Capability) {
    features |= features_of(Capability{inst.literal(0)});
  } else if (inst.op == Op::ExtInstImport) {
    inst.link = static_cast<uint32_t>(classify_set(decode_string(inst.literals())));
  } else if (inst.op == Op::ExecutionMode || inst.op == Op::ExecutionModeId) {
    features |= features_of(ExecutionMode{inst.literal(0)});
  }
  return {};
}

void Module::declare_type(Inst& type) {
  type.link = std::bit_cast<uint32_t>(derive_facts(*this, type));
  if (!is_pointer(type) || type.storage_class() != grammar::StorageClass::Function) return;
  has_local_types_ = true;
  has_aggregate_local_types_ |=
      type.op != Op::TypePointer || facts(*this, type.operand(0)).lanes == 0;
}

Value Module::intern(const InstSpec& spec) {
  if (const Value existing = find_global(spec)) return existing;
  const Value value = create(spec);
  declare(Section::Globals, value);
  return value;
}

RegionId Module::add_region(Value owner, RegionKind kind, RegionId after) {
  const RegionId id = regions_.add(arena_);
  Region& region = edit(id);
  region.kind = kind;
  region.owner = owner;
  if (after) {
    region.next = std::exchange(regions_[after].next, id);
  } else {
    insts_[owner].link = id.index();
  }
  return id;
}

void Module::set_case_values(RegionId region, std::span<const uint64_t> values) {
  edit(region).case_values = {arena_.copy(values.data(), values.size()), values.size()};
}

Value Module::add_param(RegionId region, Value type, Value initializer) {
  const Value param = reserve();
  define_param(region, param, type, initializer);
  return param;
}

void Module::define_param(RegionId region, Value reserved, Value type, Value initializer) {
  define(reserved, {Op::Param, type, Values(&initializer, initializer ? 1 : 0)});
  insts_[reserved].parent = region;
  Region& owner = regions_[region];
  const size_t count = owner.params.size();
  Value* params = owner.params.data();
  if (count == owner.param_capacity) {
    owner.param_capacity = std::max(4U, 2 * owner.param_capacity);
    params = arena_.allocate<Value>(owner.param_capacity);
    std::copy(owner.params.begin(), owner.params.end(), params);
  }
  params[count] = reserved;
  insts_[reserved].link = static_cast<uint32_t>(count);
  owner.params = {params, count + 1};
}

LocationId Module::add_location(const Location& location) {
  locations_.push_back(location);
  return LocationId(static_cast<uint32_t>(locations_.size() - 1));
}

Value Module::annotate(Value target, const InstSpec& annotation) {
  Inst& inst = edit(target);
  if (annotation.op == Op::Name || annotation.op == Op::MemberName) {
    return append_to_list(inst.names, create(annotation));
  }
  const Decoration decoration = decoration_of(annotation);
  features |= features_of(decoration);
  if (annotation.op == Op::Decorate && annotation.literals.size() == 1) {
    const Flags flag = flag_for(decoration);
    inst.flags |= flag;
    if (!flag.empty()) return {};
  }
  const Value added = append_to_list(inst.decorations, create(annotation));
  // The head counts them. Passes search a variable's decorations at each use.
  if (!is_on_member(annotation.op) && ++insts_[inst.decorations].link > kMaxDecorations) {
    invalid("an id has more than the limit of ", kMaxDecorations, " decorations");
  }
  return added;
}

// The head's `previous` is the tail.
Value Module::append_to_list(Value& head, Value item) {
  if (head) {
    insts_[insts_[head].previous].next = item;
  } else {
    head = item;
  }
  insts_[head].previous = item;
  return item;
}

void Module::add_argument(Value jump, Value argument) {
  Inst& inst = edit(jump);
  const size_t count = inst.operand_count;
  const bool is_own = inst.words == inst.own_words.data();
  if (count == (is_own ? inst.own_words.size() : std::bit_ceil(count))) {
    Value* words = allocate_words(Op::Jump, count + 1);
    std::copy_n(inst.words, inst.operand_count, words);
    inst.words = words;
  }
  inst.words[inst.operand_count++] = argument;
}

void Module::splice(Value first, RegionId region, Value before) {
  if (!first) return;
  Region& source = edit(insts_[first].parent);
  const Value last = std::exchange(source.last, insts_[first].previous);
  (source.last ? insts_[source.last].next : source.first) = {};
  for (Value at = first; at; at = insts_[at].next) insts_[at].parent = region;

  Region& target = regions_[region];
  Value& back_link = before ? insts_[before].previous : target.last;
  insts_[first].previous = back_link;
  (back_link ? insts_[back_link].next : target.first) = first;
  insts_[last].next = before;
  back_link = last;
}

void Module::attach_record(Value before, Value record) {
  Records& records = records_[before];
  (records.last ? insts_[records.last].next : records.first) = record;
  insts_[record].next = {};
  records.last = record;
}

void Module::drop_records(Value before) {
  if (has_records()) records_[before] = {};
}

void Module::pass_on_records(Value from, Value to) {
  const Records moved = std::exchange(records_[from], {});
  if (!moved.first || !to) return;
  Records& records = records_[to];
  insts_[moved.last].next = records.first;
  records = {moved.first, records.last ? records.last : moved.last};
}

}  // namespace sinter::ir
