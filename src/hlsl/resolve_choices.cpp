// A choice is a parameter of a label, or a select, whose value is a resource. Those that feed one
// another form a set, which must draw on one binding. Each use then loads that binding itself, and
// if it is an array, the choice is made between indices instead:
//
//     %t = if c { exit(load T[i]) } else { exit(load T[j]) };  sample %t
//     =>  %k = if c { exit(i) } else { exit(j) };  sample (load T[%k])
//
// The old choices are left to feed only each other, for dead-code.

#include <string>
#include <utility>

#include "hlsl/steps.hpp"
#include "ir/builder.hpp"
#include "ir/constants.hpp"
#include "ir/control.hpp"
#include "ir/decorations.hpp"
#include "ir/walk.hpp"
#include "support/failure.hpp"

namespace sinter::hlsl {
namespace {

using namespace ir;

class ChoiceResolver {
 public:
  ChoiceResolver(Module& module, const Resources& resources)
      : module_(module), resources_(resources) {}

  void run(RegionId body) {
    walk(module_, body, [&](Value value, const Inst& inst) { survey(value, inst); });
    ir::rewrite(module_, body, [&](Value value, const Inst& inst) { resolve(value, inst); });
  }

 private:
  bool is_choice(Value value) const {
    const Inst& inst = module_[value];
    return (is_phi(module_, inst) || inst.op == Op::Select) && resources_.are_in(inst.type);
  }

  static bool narrows_first_operand(const Inst& inst) {
    return inst.op == Op::Load || inst.op == Op::CopyObject || inst.op == Op::CompositeExtract ||
           inst.is_access_chain();
  }

  void survey(Value value, const Inst& inst) {
    if (narrows_first_operand(inst) && resources_.are_in(inst.type)) {
      const Value origin = origin_of(inst.operand(0));
      origins_[value] = origin;
    }
    if (is_choice(value)) {
      for (const Value option : inst.operands().subspan(inst.op == Op::Select ? 1 : 0)) {
        join(value, option);
      }
    } else if (inst.op == Op::Jump) {
      for (const Value param : module_[inst.target()].params) {
        if (is_choice(param)) join(param, inst.operand(module_[param].position()));
      }
    }
  }

  Value origin_of(Value value) const { return origins_.get(value) ? origins_.get(value) : value; }

  /// A set is led by what it draws on, once that is known.
  Value leader_of(Value value) {
    Value leader = value;
    while (leaders_.get(leader)) leader = leaders_.get(leader);
    while (value != leader) value = std::exchange(leaders_[value], leader);
    return leader;
  }

  void join(Value choice, Value option) {
    if (is_undefined(module_[origin_of(option)])) return;
    Value a = leader_of(choice);
    Value b = leader_of(origin_of(option));
    if (!is_choice(a)) std::swap(a, b);
    if (a != b && !is_choice(a)) refuse(a, b);
    if (a != b) leaders_[a] = b;
    if (non_uniform_.contains(a) || module_[option].flags.has(Flag::NonUniform)) {
      non_uniform_.insert(b);
    }
  }

  [[noreturn]] void refuse(Value a, Value b) const {
    const std::string first = printable(name_of(module_, a));
    const std::string second = printable(name_of(module_, b));
    invalid("cannot legalise: the choice between ",
            first.empty() || second.empty() ? "two resources" : first + " and " + second,
            " is made at run time");
  }

  /// The type of the memory that a resource is loaded from, or points to.
  Value memory_type(Value value) const {
    return pointee_of(module_, value) ? pointee_of(module_, value) : module_[value].type;
  }

  /// The binding that `value` is the whole or an element of, if it is a choice. Otherwise null.
  Value binding_of(Value value) {
    if (!is_choice(value)) return {};
    const Value leader = leader_of(value);
    const Inst& variable = module_[leader];
    if (variable.op != Op::Variable || is_unshared(variable.storage_class())) return {};
    const Value whole = pointee_of(module_, leader);
    const Value part = is_array(module_[whole]) ? module_[whole].operand(0) : whole;
    return memory_type(value) == whole || memory_type(value) == part ? leader : Value();
  }

  bool chooses_element(Value value) {
    const Value binding = binding_of(value);
    return binding && memory_type(value) != pointee_of(module_, binding);
  }

  void resolve(Value value, const Inst& inst) {
    builder_.move_before(value);
    if (inst.is_construct()) {
      for (const RegionId label : module_.labels(inst)) add_indices(label);
    } else if (inst.op == Op::Jump) {
      for (const Value param : module_[inst.target()].params) {
        if (!indices_.get(param)) continue;
        module_.add_argument(value, index_of(inst.operand(module_[param].position())));
      }
    } else if (chooses_element(value)) {
      const Value index =
          builder_.build({Op::Select,
                          index_type(),
                          {inst.operand(0), index_of(inst.operand(1)), index_of(inst.operand(2))}});
      indices_[value] = index;
    } else {
      for (uint32_t i = 0; i < inst.operand_count; ++i) {
        if (binding_of(inst.operand(i))) module_.set_operand(value, i, fetch(inst.operand(i)));
      }
    }
  }

  void add_indices(RegionId label) {
    for (const Value param : Values(module_[label].params)) {
      if (!chooses_element(param)) continue;
      const Value initial = module_[param].initializer();
      const Value type = index_type();
      const Value index = module_.add_param(label, type, initial ? index_of(initial) : Value());
      indices_[param] = index;
    }
  }

  Value index_type() { return int_type(module_, 32, /*is_signed=*/false); }

  /// Which element of its binding `element` is.
  Value index_of(Value element) {
    for (; !indices_.get(element); element = module_[element].operand(0)) {
      const Inst& inst = module_[element];
      if (!narrows_first_operand(inst)) return make_uint(module_, 0);  // It is undefined.
      if (inst.op == Op::CompositeExtract) return make_uint(module_, inst.literal(0));
      if (inst.is_access_chain() && !inst.indices().empty()) {
        const Value index = inst.indices()[0];
        if (module_[index].type == index_type()) return index;
        const Op op = facts_of(module_, index).width == 32 ? Op::Bitcast : Op::UConvert;
        return builder_.build(op, index_type(), {index});
      }
    }
    return indices_.get(element);
  }

  Value fetch(Value choice) {
    const Value binding = binding_of(choice);
    Value pointer = binding;
    Flags flags;
    if (const Value index = indices_.get(choice)) {
      flags = module_[choice].flags & Flag::NonUniform;
      if (non_uniform_.contains(binding)) flags |= Flag::NonUniform;
      const Value type =
          pointer_type(module_, module_[binding].storage_class(), memory_type(choice));
      pointer = builder_.insert({Op::AccessChain, type, {binding, index}, {}, flags});
    }
    return pointee_of(module_, choice) ? pointer : builder_.load(pointer, flags);
  }

  Module& module_;
  const Resources& resources_;
  Builder builder_{module_};
  /// What a resource was loaded, copied or picked from.
  IdMap<Value, Value> origins_;
  IdMap<Value, Value> leaders_;
  IdSet<Value> non_uniform_;
  IdMap<Value, Value> indices_;
};

}  // namespace

void resolve_choices(Module& module, const Resources& resources) {
  ChoiceResolver resolver(module, resources);
  for_each_body(module, [&](RegionId body) { resolver.run(body); });
}

}  // namespace sinter::hlsl
