// A local aggregate that is indexed at run time cannot become values, but it often holds nothing of
// its own:
//
//     store v, (load ubo.a);  load v[i]            =>   load ubo.a[i]
//     store v[0], 1;  store v[1], 2;  load v[i]    =>   var v = {1, 2};  load v[i]
//     store v, {{a[0], b[0]}, {a[1], b[1]}};  load v[i].b     =>   load b[i]
//
// The last is how HLSL's patches and primitives arrive, with one input for each member.
// None needs the stores to come first: a load before them is undefined, and may give anything.

#include "opt/elide_copies.hpp"

#include <algorithm>
#include <map>
#include <optional>
#include <vector>

#include "analysis/memory.hpp"
#include "ir/builder.hpp"
#include "ir/constants.hpp"
#include "ir/walk.hpp"

namespace sinter::opt {
namespace {

using namespace ir;

constexpr uint32_t kMaxTableLength = 4096;
/// How deep to look into a value that is built member by member.
constexpr int kMaxCopyDepth = 4;

/// A place in constant memory.
struct Origin {
  /// What was loaded.
  Value pointer;
  std::vector<uint32_t> path;
  bool operator==(const Origin&) const = default;
};

struct Local {
  Value variable;
  bool escapes = false;
  std::vector<Value> loads;
  std::vector<Value> stores;
  std::vector<Value> chains;
};

class CopyElider {
 public:
  explicit CopyElider(Module& module) : module_(module) {}

  void run(RegionId body) {
    locals_.resize(1);
    walk(module_, body, [&](Value value, const Inst& inst) { survey(value, inst); });
    tables_.clear();
    for (const Local& local : std::span(locals_).subspan(1)) {
      if (local.escapes || local.loads.empty() || make_table(local, body)) continue;
      const Value contents = only_contents(local);
      if (contents && !read_from_inputs(local, contents)) read_in_place(local, contents);
    }
  }

 private:
  void survey(Value value, const Inst& inst) {
    if (inst.op == Op::Variable) {
      const TypeFacts type = facts(module_, pointee_of(module_, value));
      if (!type.is_data || type.has_opaque_part || inst.decorations) return;
      local_of_[value] = static_cast<uint32_t>(locals_.size());
      locals_.push_back({.variable = value});
    }
    for (uint32_t i = 0; locals_.size() > 1 && i < inst.operand_count; ++i) {
      const uint32_t index = local_of_.get(inst.operand(i));
      if (index == 0) continue;
      Local& local = locals_[index];
      const bool is_access = i == 0 && (inst.op == Op::Load || inst.op == Op::Store);
      if (is_access && inst.literal_count == 0 && analysis::is_plain_access(module_, inst.spec())) {
        (inst.op == Op::Load ? local.loads : local.stores).push_back(value);
      } else if (inst.is_access_chain() && inst.pointer() == local.variable) {
        local.chains.push_back(value);
        local_of_[value] = index;
      } else {
        local.escapes = true;
      }
    }
  }

  /// The one constant that the variable ever holds, or null.
  Value table_of(const Local& local) {
    const Value type = pointee_of(module_, local.variable);
    Value whole = module_[local.variable].initializer();
    std::map<uint64_t, Value> elements;
    for (const Value store : local.stores) {
      const Value stored = module_[store].stored_value();
      const Inst& pointer = module_[module_[store].pointer()];
      if (!is_constant(module_[stored])) return {};
      Value* slot = &whole;
      if (pointer.is_access_chain()) {
        if (pointer.indices().size() != 1 || !known_index(module_, pointer.indices()[0])) return {};
        slot = &elements[known_index(module_, pointer.indices()[0]).value_or(0)];
      }
      if (*slot && *slot != stored) return {};
      *slot = stored;
    }
    if (elements.empty()) return whole;
    const uint32_t length = member_count(module_, type).value_or(0);
    if (whole || length > kMaxTableLength || elements.size() != length ||
        elements.rbegin()->first >= length) {
      return {};
    }
    std::vector<Value> members;
    for (const auto& [index, element] : elements) members.push_back(element);
    return module_.intern({Op::ConstantComposite, type, members});
  }

  /// Equal tables share one variable, at the top of the function.
  bool make_table(const Local& local, RegionId body) {
    const Value table = table_of(local);
    if (!table) return false;
    for (const Value store : local.stores) module_.remove(store);
    const Inst& inst = module_[local.variable];
    const auto [shared, is_new] = tables_.try_emplace({table, inst.flags.bits()}, local.variable);
    if (!is_new) {
      for (const std::vector<Value>& users : {local.loads, local.chains}) {
        for (const Value user : users) {
          if (module_[user].pointer() == local.variable)
            module_.set_operand(user, 0, shared->second);
        }
      }
      module_.remove(local.variable);
    } else if (inst.initializer() != table || inst.parent != body) {
      module_.define(local.variable, {Op::Variable, inst.type, {table}, inst.literals()});
      module_.remove(local.variable);
      module_.insert(body, module_[body].first, local.variable);
    }
    return true;
  }

  std::optional<Origin> origin_of(Value value, int depth) {
    const Inst& inst = module_[value];
    if (depth == 2 * kMaxCopyDepth) return std::nullopt;
    if (constant_memory_.is_constant_load(inst.spec())) {
      return inst.literal_count == 0 && inst.flags.empty() ? std::optional(Origin{inst.pointer()})
                                                           : std::nullopt;
    }
    if (inst.op != Op::CompositeExtract && inst.op != Op::CopyLogical &&
        inst.op != Op::CompositeConstruct) {
      return std::nullopt;
    }
    std::optional<Origin> origin =
        inst.operand_count != 0 ? origin_of(inst.operand(0), depth + 1) : std::nullopt;
    if (!origin) return origin;
    origin->path.insert(origin->path.end(), inst.literals().begin(), inst.literals().end());
    if (inst.op != Op::CompositeConstruct) return origin;
    if (origin->path.empty() || member_count(module_, inst.type) != inst.operand_count)
      return std::nullopt;
    for (uint32_t i = 0; i < inst.operand_count; ++i) {
      origin->path.back() = i;
      if (++steps_ > kMaxTableLength || origin_of(inst.operand(i), depth + 1) != origin)
        return std::nullopt;
    }
    origin->path.pop_back();
    return origin;
  }

  /// A copy may have another layout, and so other types, above the parts that are read.
  Value type_read_from(const Origin& origin, Value load) const {
    Value type = type_at(module_, pointee_of(module_, origin.pointer), origin.path);
    const Inst& pointer = module_[module_[load].pointer()];
    for (const Value index : pointer.is_access_chain() ? pointer.indices() : Values()) {
      const std::optional<uint64_t> member = known_index(module_, index);
      const bool is_struct = module_[type].op == Op::TypeStruct;
      if (is_struct && (!member || facts_of(module_, index).width != 32)) return {};
      type = member_type(module_, type, member.value_or(0));
    }
    return type;
  }

  /// Vulkan wants one index from all invocations into push constants, vectors included, and into
  /// an array of descriptors.
  bool needs_uniform_indices(Value source) const {
    const grammar::StorageClass storage = analysis::storage_of(module_, source);
    const bool is_descriptor_array = storage == grammar::StorageClass::Uniform &&
                                     module_[source].op == Op::Variable &&
                                     module_[pointee_of(module_, source)].op != Op::TypeStruct;
    return storage == grammar::StorageClass::PushConstant || is_descriptor_array;
  }

  bool has_dynamic_index(Value load) const {
    const Inst& pointer = module_[module_[load].pointer()];
    return pointer.is_access_chain() && std::ranges::any_of(pointer.indices(), [&](Value index) {
             return !module_.is_global(index);
           });
  }

  /// What the one store to the whole variable puts there, or null.
  Value only_contents(const Local& local) const {
    if (local.stores.size() != 1 || module_[local.variable].initializer()) return {};
    const Inst& store = module_[local.stores[0]];
    return store.pointer() == local.variable ? store.stored_value() : Value();
  }

  /// The array of inputs whose element `index` is `value`, or null.
  Value input_array_of(Value value, uint32_t index) {
    std::optional<Origin> origin = origin_of(value, 0);
    if (!origin) return {};
    const Inst& pointer = module_[origin->pointer];
    const bool is_chain = pointer.is_access_chain();
    const bool is_element = is_chain ? origin->path.empty() && pointer.indices().size() == 1 &&
                                           known_index(module_, pointer.indices()[0]) == index
                                     : origin->path == std::vector{index};
    const Value array = is_chain ? pointer.pointer() : origin->pointer;
    if (!is_element || module_[array].op != Op::Variable ||
        module_[array].storage_class() != grammar::StorageClass::Input) {
      return {};
    }
    const Inst& type = module_[pointee_of(module_, array)];
    return type.op == Op::TypeArray && type.operand(0) == module_[value].type ? array : Value();
  }

  /// For an array of structs, the input that each member comes from. Empty unless all have one.
  std::vector<Value> inputs_of(const Inst& array) {
    const auto constructs = [&](const Inst& inst, Op type) {
      return inst.op == Op::CompositeConstruct && module_[inst.type].op == type;
    };
    if (!constructs(array, Op::TypeArray)) return {};
    std::vector<Value> inputs;
    for (uint32_t i = 0; i < array.operand_count; ++i) {
      const Inst& element = module_[array.operand(i)];
      if (!constructs(element, Op::TypeStruct)) return {};
      for (uint32_t member = 0; member < element.operand_count; ++member) {
        const Value input = input_array_of(element.operand(member), i);
        if (i == 0) inputs.push_back(input);
        if (!input || input != inputs[member] || ++steps_ > kMaxTableLength) return {};
      }
    }
    return inputs;
  }

  bool read_from_inputs(const Local& local, Value contents) {
    steps_ = 0;
    const std::vector<Value> inputs = inputs_of(module_[contents]);
    const auto picks_element = [&](Value load) {
      const Inst& pointer = module_[module_[load].pointer()];
      if (!pointer.is_access_chain() || pointer.indices().empty()) return false;
      return pointer.indices().size() == 1 ||
             known_index(module_, pointer.indices()[1]).value_or(UINT64_MAX) < inputs.size();
    };
    if (inputs.empty() || !std::ranges::all_of(local.loads, picks_element)) return false;
    for (const Value load : local.loads) {
      const Values indices = module_[module_[load].pointer()].indices();
      builder_.move_before(load);
      const auto point_to = [&](Value input, Value type, Values within) {
        std::vector<Value> operands = {input, indices[0]};
        operands.insert(operands.end(), within.begin(), within.end());
        return builder_.build(Op::AccessChain,
                              pointer_type(module_, grammar::StorageClass::Input, type), operands);
      };
      const Value type = module_[load].type;
      if (indices.size() > 1) {
        const Value input = inputs[known_index(module_, indices[1]).value_or(0)];
        module_.set_operand(load, 0, point_to(input, type, indices.subspan(2)));
        continue;
      }
      std::vector<Value> members;
      for (const Value input : inputs) {
        members.push_back(
            builder_.load(point_to(input, module_[type].operand(members.size()), {})));
      }
      module_.define(load, {Op::CompositeConstruct, type, members});
    }
    return true;
  }

  void read_in_place(const Local& local, Value contents) {
    steps_ = 0;
    const std::optional<Origin> origin = origin_of(contents, 0);
    if (!origin) return;
    // The source's address is spelt again at each load, so it may depend on nothing local.
    const Inst& source = module_[origin->pointer];
    std::vector<Value> prefix = {origin->pointer};
    if (source.is_access_chain()) prefix.assign(source.operands().begin(), source.operands().end());
    const auto is_global = [&](Value operand) { return module_.is_global(operand); };
    const bool is_dynamic_fine = !needs_uniform_indices(origin->pointer);
    const auto fits = [&](Value load) {
      return type_read_from(*origin, load) == module_[load].type &&
             (is_dynamic_fine || !has_dynamic_index(load));
    };
    if (!std::ranges::all_of(prefix, is_global) || !std::ranges::all_of(local.loads, fits)) return;

    for (const uint32_t index : origin->path) prefix.push_back(make_uint(module_, index));
    for (const Value load : local.loads) {
      const Inst& pointer = module_[module_[load].pointer()];
      std::vector<Value> operands = prefix;
      if (pointer.is_access_chain()) {
        operands.insert(operands.end(), pointer.indices().begin(), pointer.indices().end());
      }
      const Value type =
          pointer_type(module_, analysis::storage_of(module_, origin->pointer), module_[load].type);
      builder_.move_before(load);
      module_.set_operand(load, 0, builder_.build(Op::AccessChain, type, operands));
    }
  }

  Module& module_;
  Builder builder_{module_};
  analysis::ConstantMemory constant_memory_{module_};
  /// Local 0 stands for none.
  std::vector<Local> locals_;
  IdMap<Value, uint32_t> local_of_;
  std::map<std::pair<Value, uint8_t>, Value> tables_;
  uint32_t steps_ = 0;
};

}  // namespace

void elide_copies(Module& module) {
  CopyElider elider(module);
  for_each_body(module, [&](RegionId body) { elider.run(body); });
}

}  // namespace sinter::opt
