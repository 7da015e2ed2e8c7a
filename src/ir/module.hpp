// A module: the store of instructions and regions, and the edits that can be made to it.
//
// There are no use lists. `replace` leaves a forwarding link, and since definitions precede uses,
// one walk that calls `resolve_operands` brings every use up to date. A pass ends with all of them
// resolved. References to instructions and regions stay good for the life of the module.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <functional>
#include <string_view>

#include "ir/inst.hpp"
#include "ir/value_table.hpp"
#include "support/arena.hpp"
#include "support/small_vector.hpp"

namespace sinter::ir {

/// The parts of a module, in SPIR-V's order. Annotations hang from their targets instead.
enum class Section : uint8_t {
  /// Capabilities, extensions, imports of sets that have no ops, entry points and their modes.
  Header,
  /// Strings, source text and OpModuleProcessed.
  Sources,
  /// Types, constants, variables and debug records.
  Globals,
  /// Functions, and any non-semantic instructions among them.
  Functions,
};

inline constexpr std::array kSections = {Section::Header, Section::Sources, Section::Globals,
                                         Section::Functions};

/// What a module declares that limits every rewrite. Kept up by `declare` and `annotate`.
enum class Feature : uint16_t {
  Int8 = 1 << 0,
  Int16 = 1 << 1,
  Int64 = 1 << 2,
  Float16 = 1 << 3,
  Float64 = 1 << 4,
  VariablePointers = 1 << 5,
  /// An execution mode fixes rounding, denormals, NaNs or fast-math flags.
  FloatControls = 1 << 6,
  /// No rewrite may change a float result: float controls, an Invariant output or the user say so.
  ExactFloats = 1 << 7,
  /// Something is decorated Volatile.
  Volatile = 1 << 8,
  /// OpenCL's rules hold, and not Vulkan's: see kernels.hpp.
  Kernel = 1 << 9,
  Coherent = 1 << 12,
  NonUniform = 1 << 13,
  /// The linker decides which inputs stay, so no pass may remove one.
  FixedInputs = 1 << 15,
};
using Features = BitMask<Feature>;

/// A list linked through `next`. The current element may be removed while it is being visited.
template <class Store, class Key>
class Chain {
 public:
  class Iterator {
   public:
    Iterator(const Store& store, Key at)
        : store_(&store), at_(at), next_(store[at].step_forward()) {}
    Key operator*() const { return at_; }
    void operator++() {
      at_ = next_;
      next_ = (*store_)[at_].step_forward();
    }
    bool operator==(std::default_sentinel_t /*end*/) const { return !at_; }

   private:
    const Store* store_;
    Key at_;
    Key next_;
  };

  Chain(const Store& store, Key first) : store_(store), first_(first) {}
  Iterator begin() const { return {store_, first_}; }
  std::default_sentinel_t end() const { return {}; }

 private:
  const Store& store_;
  Key first_;
};

class Module {
 public:
  Module();
  /// With the same handles. It only reads `other`, so threads may copy one module at once.
  explicit Module(const Module& other);
  Module(Module&&) = default;
  Module& operator=(const Module&) = delete;
  Module& operator=(Module&&) = default;
  ~Module() = default;

  /// As in the SPIR-V header.
  uint32_t version = 0x10000;
  uint32_t generator = 0;
  Features features;
  /// Those under which instructions were last settled.
  Features settled_features;
  /// As Options::after_rule, while a schedule runs.
  std::function<void(std::string_view)> after_rule;

  // Looking. The null Value is a Nop, and the null region is empty.

  const Inst& operator[](Value value) const { return insts_[value]; }
  const Region& operator[](RegionId region) const { return regions_[region]; }
  const Location& operator[](LocationId location) const { return locations_[location.index()]; }
  /// Sizes for side tables.
  uint32_t value_count() const { return insts_.size(); }
  uint32_t region_count() const { return regions_.size(); }
  /// Grows with every edit, so no pass has to report its own progress.
  uint64_t revision() const { return revision_; }

  /// False only if there is no such instruction, so that a pass can return at once.
  bool may_have(Op op) const { return ops_[static_cast<size_t>(op)]; }
  bool may_have_any(List<Op> ops) const {
    return std::ranges::any_of(ops, [&](Op op) { return may_have(op); });
  }
  /// The same for locals, and for those that are structs, arrays or matrices.
  bool may_have_locals() const { return has_local_types_; }
  bool may_have_aggregate_locals() const { return has_aggregate_local_types_; }
  /// For a pass that has seen all the code, and no such instruction.
  void rule_out(Op op) { ops_[static_cast<size_t>(op)] = false; }

  static RegionId section(Section section) { return RegionId(1 + static_cast<uint32_t>(section)); }
  bool is_global(Value value) const { return insts_[value].parent <= section(Section::Functions); }
  Chain<Module, Value> insts(RegionId region) const { return {*this, regions_[region].first}; }
  Chain<Module, Value> insts(Section part) const { return insts(section(part)); }
  /// Decorations, names or debug records, from the first of them.
  Chain<Module, Value> list(Value first) const { return {*this, first}; }
  /// The regions of a construct, without its merge.
  Chain<Module, RegionId> regions(const Inst& construct) const {
    return {*this, first_region(construct)};
  }
  /// The same, after its merge.
  Chain<Module, RegionId> labels(const Inst& construct) const { return {*this, construct.merge()}; }
  RegionId first_region(const Inst& construct) const { return regions_[construct.merge()].next; }
  /// The else arm of an If, or the continuing region of a Loop.
  RegionId second_region(const Inst& construct) const {
    return regions_[first_region(construct)].next;
  }
  /// The region around the construct that owns `region`.
  RegionId enclosing(RegionId region) const { return insts_[regions_[region].owner].parent; }

  // Making. A new instruction is in no region.

  /// Only saves time, if the module is to have about so many values.
  void expect_values(size_t count) { insts_.reserve(count); }
  /// A Nop to `define` later, for something that is named before it is defined.
  Value reserve();
  void define(Value reserved, const InstSpec& spec);
  /// As `define`, and returns the words for the caller to fill.
  Value* lay_out(Value reserved, Op op, Value type, size_t operand_count, size_t literal_count);
  /// With the operands, annotations, location and link of `original`.
  Value duplicate(const Inst& original);
  Value create(const InstSpec& spec) {
    const Value value = reserve();
    define(value, spec);
    return value;
  }
  /// Appends an instruction to a section. Returns an equal type, constant or Undef if there is one
  /// already; if not, `intern` will find this one.
  Value declare(Section part, Value value);
  Value find_global(const InstSpec& spec) const { return globals_.find(*this, spec); }
  /// Returns the type, constant or Undef that `spec` describes, adding it if it is new.
  Value intern(const InstSpec& spec);

  /// Adds a region to a construct, after `after`. With no `after`, adds a construct's merge or a
  /// function's body.
  RegionId add_region(Value owner, RegionKind kind, RegionId after = {});
  void set_case_values(RegionId region, std::span<const uint64_t> values);
  Value add_param(RegionId region, Value type, Value initializer = {});
  /// Adds one with the type and the flags of `model`.
  Value add_param_like(RegionId region, Value model) {
    const Value param = add_param(region, insts_[model].type);
    insts_[param].flags = insts_[model].flags;
    return param;
  }
  /// Makes a reserved value the next parameter.
  void define_param(RegionId region, Value reserved, Value type, Value initializer = {});
  LocationId add_location(const Location& location);

  /// Adds an annotation, which lacks its target operand, to a target that has not been copied. One
  /// that is a Flag becomes that flag, and then the result is null.
  Value annotate(Value target, const InstSpec& annotation);

  // Editing.

  Inst& edit(Value value) {
    ++revision_;
    Inst& inst = insts_[value];
    inst.settling = Settling::Edited;
    return inst;
  }
  Region& edit(RegionId region) {
    ++revision_;
    return regions_[region];
  }
  /// Counts as no edit.
  void settle(Value value, Settling settling) { insts_[value].settling = settling; }
  void set_operand(Value value, size_t index, Value operand) { edit(value).words[index] = operand; }
  void add_argument(Value jump, Value argument);
  /// Keeps the operands for which `keep(index)` holds.
  template <class Keep>
  void filter_operands(Value value, Keep keep);
  /// Keeps the parameters for which `keep(param)` holds. The caller mends the jumps.
  template <class Keep>
  void filter_params(RegionId region, Keep keep);

  /// Inserts at the end if `before` is null.
  void insert(RegionId region, Value before, Value value);
  void append(RegionId region, Value value) { insert(region, {}, value); }
  /// Takes an instruction out of its region. Its debug records pass to the next one.
  void remove(Value value);
  /// Moves an instruction up to just before `before`. Its debug records stay where they are.
  void hoist(Value value, Value before) {
    remove(value);
    insert(insts_[before].parent, before, value);
  }
  /// Removes `value`, and sends its uses to `replacement`.
  void replace(Value value, Value replacement);
  /// Removes the instructions from `first` to the end of their region.
  void remove_from(Value first) {
    for (const Value value : list(first)) remove(value);
  }
  /// Moves the instructions from `first` to the end of their region.
  void splice(Value first, RegionId region, Value before);

  Value resolve(Value value) const {
    while (insts_[value].op == Op::Replaced) value = Value(insts_[value].link);
    return value;
  }
  [[gnu::always_inline]] void resolve_operands(Value value) {
    Inst& inst = insts_[value];
    inst.touch_operands([&](Value& operand) {
      while (insts_[operand].op == Op::Replaced) {
        operand = Value(insts_[operand].link);
        inst.settling = Settling::Edited;
      }
    });
  }

  // Debug records (DebugDeclare, DebugValue) hang in front of an instruction rather than standing
  // in a region, so they cannot change what a pass sees. Their operands are weak: they keep nothing
  // alive, may be unresolved, and the writer drops a record whose subject is gone.

  bool has_records() const { return !records_.empty(); }
  Value first_record(Value before) const { return records_.get(before).first; }
  void attach_record(Value before, Value record);
  void drop_records(Value before);

 private:
  struct Records {
    Value first;
    Value last;
  };

  /// Far above what the largest module accepted can spell; it stops decoration groups multiplying.
  static constexpr uint32_t kMaxValues = uint32_t{1} << 24;

  [[noreturn]] static void refuse_more_values();
  /// A Jump gains arguments, so it has room up to the next power of two.
  Value* allocate_words(Op op, size_t count) {
    return arena_.allocate<Value>(op == Op::Jump ? std::bit_ceil(count) : count);
  }
  void copy_words(const Inst& original, Inst& copy);
  Value append_to_list(Value& head, Value item);
  void declare_type(Inst& type);
  void pass_on_records(Value from, Value to);

  Arena arena_;
  StableVector<Value, Inst, 128> insts_{arena_};
  StableVector<RegionId, Region, 32> regions_{arena_};
  SmallVector<Location, 48> locations_{1};
  IdMap<Value, Records> records_;
  ValueTable globals_;
  std::array<bool, grammar::kOpCount> ops_{};
  bool has_local_types_ = false;
  bool has_aggregate_local_types_ = false;
  uint64_t revision_ = 0;
};

inline Value Module::reserve() {
  if (insts_.size() == kMaxValues) refuse_more_values();
  return insts_.add(arena_);
}

inline Value* Module::lay_out(Value reserved, Op op, Value type, size_t operand_count,
                              size_t literal_count) {
  Inst& inst = edit(reserved);
  const size_t count = operand_count + literal_count;
  // The words of an earlier definition stay as they are, since the new ones may come from them.
  Value* words = count <= inst.own_words.size() && inst.words == nullptr
                     ? inst.own_words.data()
                     : allocate_words(op, count);
  ops_[static_cast<size_t>(op)] = true;
  inst.op = op;
  inst.type = type;
  inst.operand_count = static_cast<uint32_t>(operand_count);
  inst.literal_count = static_cast<uint32_t>(literal_count);
  return inst.words = words;
}

inline void Module::define(Value reserved, const InstSpec& spec) {
  Value* words = lay_out(reserved, spec.op, spec.type, spec.operands.size(), spec.literals.size());
  for (const Value operand : spec.operands) *words++ = operand;
  for (const uint32_t literal : spec.literals) *words++ = Value(literal);
  Inst& inst = insts_[reserved];
  inst.flags |= spec.flags;
  if (spec.decorations) inst.decorations = spec.decorations;
}

inline void Module::copy_words(const Inst& original, Inst& copy) {
  if (original.words == original.own_words.data()) {
    copy.words = copy.own_words.data();
  } else if (original.words != nullptr) {
    const size_t count = size_t{original.operand_count} + original.literal_count;
    copy.words = allocate_words(original.op, count);
    std::copy_n(original.words, count, copy.words);
  }
}

inline Value Module::duplicate(const Inst& original) {
  if (insts_.size() == kMaxValues) refuse_more_values();
  const Value value = insts_.add(arena_, original);
  Inst& copy = edit(value);
  ops_[static_cast<size_t>(copy.op)] = true;
  copy.parent = {};
  copy.previous = copy.next = {};
  copy_words(original, copy);
  return value;
}

inline void Module::insert(RegionId region, Value before, Value value) {
  Region& list = edit(region);
  Inst& inst = insts_[value];
  Value& back_link = before ? insts_[before].previous : list.last;
  inst.parent = region;
  inst.previous = back_link;
  inst.next = before;
  (back_link ? insts_[back_link].next : list.first) = value;
  back_link = value;
}

inline void Module::remove(Value value) {
  Inst& inst = edit(value);
  Region& list = regions_[inst.parent];
  (inst.previous ? insts_[inst.previous].next : list.first) = inst.next;
  (inst.next ? insts_[inst.next].previous : list.last) = inst.previous;
  inst.parent = {};
  if (has_records()) [[unlikely]] {
    pass_on_records(value, inst.next);
  }
}

inline void Module::replace(Value value, Value replacement) {
  Inst& inst = edit(value);
  if (inst.op != Op::Param) remove(value);
  inst.op = Op::Replaced;
  inst.link = replacement.index();
}

template <class Keep>
void Module::filter_operands(Value value, Keep keep) {
  Inst& inst = insts_[value];
  const std::span<const uint32_t> literals = inst.literals();
  uint32_t kept = 0;
  for (uint32_t i = 0; i < inst.operand_count; ++i) {
    if (keep(i)) inst.words[kept++] = inst.words[i];
  }
  if (kept == inst.operand_count) return;
  std::copy(literals.begin(), literals.end(), reinterpret_cast<uint32_t*>(inst.words + kept));
  edit(value).operand_count = kept;
}

template <class Keep>
void Module::filter_params(RegionId region, Keep keep) {
  std::span<Value>& params = regions_[region].params;
  size_t kept = 0;
  for (const Value param : params) {
    if (keep(param)) {
      insts_[param].link = static_cast<uint32_t>(kept);
      params[kept++] = param;
    } else {
      edit(param).parent = {};
    }
  }
  params = params.first(kept);
}

}  // namespace sinter::ir
