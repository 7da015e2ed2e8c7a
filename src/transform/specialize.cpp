// The globals are declared afresh, in order, so that each new constant comes before its users, and
// the facts of a type follow its new length.

#include "transform/specialize.hpp"

#include <algorithm>
#include <string>
#include <vector>

#include "analysis/layout.hpp"
#include "eval/compute.hpp"
#include "eval/evaluate.hpp"
#include "ir/constants.hpp"
#include "ir/declarations.hpp"
#include "ir/decorations.hpp"
#include "ir/kernels.hpp"
#include "ir/verifier.hpp"
#include "ir/walk.hpp"
#include "support/failure.hpp"

namespace sinter::transform {
namespace {

using namespace ir;
using grammar::Decoration;

std::string label_of(const Specialization& request) {
  const auto* id = std::get_if<uint32_t>(&request.constant);
  return id != nullptr ? std::to_string(*id) : printable(std::get<std::string>(request.constant));
}

/// The bits of a value in a constant's type, if it fits.
struct Encoder {
  TypeFacts type;

  std::optional<uint64_t> operator()(Specialization::Bits raw) const {
    return type.kind == ScalarKind::Bool ? uint64_t{raw.bits != 0} : raw.bits;
  }
  std::optional<uint64_t> operator()(bool value) const {
    return type.kind == ScalarKind::Bool ? std::optional(uint64_t{value}) : std::nullopt;
  }
  std::optional<uint64_t> operator()(double value) const {
    return type.kind == ScalarKind::Float ? eval::fit_float(value, type.width) : std::nullopt;
  }
  std::optional<uint64_t> operator()(uint64_t value) const {
    if (type.kind == ScalarKind::Float) return (*this)(static_cast<double>(value));
    const uint64_t largest = width_mask(type.width) >> (type.is_signed ? 1 : 0);
    return value <= largest ? std::optional(value) : std::nullopt;
  }
  std::optional<uint64_t> operator()(int64_t value) const {
    const auto bits = static_cast<uint64_t>(value);
    if (value >= 0) return (*this)(bits);
    if (type.kind == ScalarKind::Float) return (*this)(static_cast<double>(value));
    return type.is_signed && sign_extend(bits, type.width) == value ? std::optional(bits)
                                                                    : std::nullopt;
  }
};

class Specializer {
 public:
  Specializer(Module& module, Freezing freezing) : module_(module), freezing_(freezing) {}

  void run(std::span<const Specialization> requests) {
    for (const Value value : module_.insts(Section::Globals)) {
      if (!eval::is_settable(module_[value])) continue;
      const std::optional<Words> id = find_decoration(module_, value, Decoration::SpecId);
      if (id) settable_.push_back({value, id->front()});
    }
    for (const Specialization& request : requests) note(request);
    for (const Value value : take_globals(module_)) redeclare(value);
    resolve_everything(module_);
    if (changed_type_) check_code();
    check_workgroup_size();
  }

 private:
  std::optional<uint32_t> id_named(const std::string& name) const {
    const Settable* match = nullptr;
    for (const Settable& candidate : settable_) {
      if (name_of(module_, candidate.constant) != name) continue;
      if (match != nullptr && match->id != candidate.id) {
        fail(ErrorKind::InvalidOption, "several specialisation constants are named ",
             printable(name));
      }
      match = &candidate;
    }
    return match != nullptr ? std::optional(match->id) : std::nullopt;
  }

  /// A kernel's integers have no sign, so they take the value's.
  std::optional<uint64_t> encode(Value constant, const Specialization& request) const {
    TypeFacts type = facts_of(module_, constant);
    const auto* number = std::get_if<int64_t>(&request.value);
    if (is_kernel(module_) && type.kind == ScalarKind::Int && number != nullptr)
      type.is_signed = *number < 0;
    return encode_specialization(type, request);
  }

  void note(const Specialization& request) {
    const auto* name = std::get_if<std::string>(&request.constant);
    const std::optional<uint32_t> id =
        name != nullptr ? id_named(*name) : std::get<uint32_t>(request.constant);
    // Several constants may share an id.
    bool found = false;
    for (const Settable& candidate : settable_) {
      if (candidate.id != id) continue;
      const std::optional<uint64_t> bits = encode(candidate.constant, request);
      if (!bits) {
        fail(ErrorKind::InvalidOption,
             "the value does not fit the type of specialisation constant ", label_of(request));
      }
      chosen_[candidate.constant] = bits;
      found = true;
    }
    if (!found && !freezing_.ignore_missing) reject_missing(request);
  }

  void redeclare(Value value) {
    const Inst& inst = module_[value];
    const auto is_replaced = [&](Value operand) { return module_[operand].op == Op::Replaced; };
    const bool is_changed_type =
        inst.has(Trait::Type) && std::ranges::any_of(inst.operands(), is_replaced);
    module_.resolve_operands(value);
    module_.edit(value).type = module_.resolve(inst.type);
    if (is_changed_type) check_type(value, inst);
    if (inst.op == Op::TypeStruct && changed_type_) check_layout(value, inst);
    const Value same = equivalent_of(value, inst);
    module_.declare(Section::Globals, value);
    if (!same) return;
    if (!module_[same].names) module_.edit(same).names = inst.names;
    module_.replace(value, same);
  }

  /// What should stand for a global from now on, if not itself.
  Value equivalent_of(Value value, const Inst& inst) {
    if (eval::is_settable(inst)) return frozen(value, inst);
    const auto is_known = [&](Value operand) {
      return is_constant(module_[operand]) || module_[operand].op == Op::Undef;
    };
    if (inst.op == Op::SpecConstantComposite && std::ranges::all_of(inst.operands(), is_known)) {
      module_.edit(value).op = Op::ConstantComposite;
    }
    // An operation that is undefined on these operands is left for the driver.
    if (inst.op == Op::SpecConstantOp && !inst.decorations) {
      return eval::evaluate_operation(module_,
                                      {inst.op, inst.type, inst.operands(), inst.literals()});
    }
    // Apart from aggregates and pointers, a type may be declared only once.
    const bool is_unique =
        inst.has(Trait::Type) ? !is_array(inst) && !is_pointer(inst) : is_constant(inst);
    return is_unique ? module_.find_global(inst.spec()) : Value();
  }

  Value frozen(Value value, const Inst& inst) {
    if (const std::optional<uint64_t> bits = chosen_.get(value))
      return make_scalar(module_, inst.type, *bits);
    return freezing_.freeze_rest ? eval::default_of(module_, inst) : Value();
  }

  void check_type(Value value, const Inst& type) {
    changed_type_ = true;
    if (type.op != Op::TypeArray) return;
    resized_.insert(value);
    const Value length = type.array_length();
    const std::optional<uint64_t> bits = known_index(module_, length);
    const TypeFacts kind = facts_of(module_, length);
    if (bits && (*bits == 0 || is_negative(kind, *bits))) {
      fail(ErrorKind::InvalidOption, "the specialisation constants give an array a length of ",
           sign_extend(*bits, kind.width));
    }
  }

  /// The offsets in a block were worked out for the default lengths.
  void check_layout(Value value, const Inst& block) const {
    const std::vector<analysis::MemberLayout> members = analysis::layouts_of(module_, value);
    for (uint32_t i = 0; i < block.operand_count; ++i) {
      const Value array = block.operand(i);
      const uint64_t length = member_count(module_, array).value_or(0);
      if (!resized_.contains(array) || length == 0) continue;
      const uint64_t last = members[i].offset + (length - 1) * analysis::stride_of(module_, array);
      for (const analysis::MemberLayout& other : members) {
        if (other.offset <= members[i].offset || other.offset > last) continue;
        fail(ErrorKind::InvalidOption, "an array of ", length,
             " would overlap the next member of its block");
      }
    }
  }

  /// Such an access is undefined, and usually lies in a branch that these constants rule out.
  void drop_accesses_past_the_end() {
    const auto drop = [&](Value value, const Inst& inst) {
      const bool is_insert = inst.op == Op::CompositeInsert;
      if (!is_insert && inst.op != Op::CompositeExtract) return;
      Value type = module_[inst.operands().back()].type;
      for (const uint32_t index : inst.literals()) {
        if (index >= member_count(module_, type).value_or(UINT32_MAX)) {
          return module_.replace(value,
                                 is_insert ? inst.insert_base() : make_undef(module_, inst.type));
        }
        type = member_type(module_, type, index);
      }
    };
    ir::rewrite(module_, drop);
  }

  void check_code() {
    drop_accesses_past_the_end();
    try {
      verify(module_);
    } catch (const Failure& failure) {
      fail(ErrorKind::InvalidOption,
           "the specialisation constants make the module invalid: ", failure.what());
    }
  }

  void check_workgroup_size() const {
    const auto check = [&](Values sizes) {
      if (std::ranges::any_of(sizes, [&](Value size) { return known_index(module_, size) == 0; })) {
        fail(ErrorKind::InvalidOption, "the specialisation constants give a workgroup size of 0");
      }
    };
    for (const Value value : module_.insts(Section::Header)) {
      const Inst& inst = module_[value];
      if (inst.op == Op::ExecutionModeId &&
          grammar::ExecutionMode{inst.literal(0)} == grammar::ExecutionMode::LocalSizeId) {
        check(inst.operands().subspan(1));
      }
    }
    for (const Value value : module_.insts(Section::Globals)) {
      const Inst& inst = module_[value];
      if (inst.op == Op::ConstantComposite && has_decoration(module_, value, Decoration::BuiltIn))
        check(inst.operands());
    }
  }

  struct Settable {
    Value constant;
    uint32_t id;
  };

  Module& module_;
  const Freezing freezing_;
  std::vector<Settable> settable_;
  IdMap<Value, std::optional<uint64_t>> chosen_;
  IdSet<Value> resized_;
  bool changed_type_ = false;
};

}  // namespace

std::optional<uint64_t> encode_specialization(TypeFacts type, const Specialization& request) {
  return type.is_scalar() ? std::visit(Encoder{type}, request.value) : std::nullopt;
}

void reject_missing(const Specialization& request) {
  fail(ErrorKind::InvalidOption, "there is no specialisation constant ", label_of(request));
}

void specialize(Module& module, std::span<const Specialization> values, Freezing freezing) {
  if (values.empty() && !may_have_specialization(module)) return;
  Specializer(module, freezing).run(values);
}

}  // namespace sinter::transform
