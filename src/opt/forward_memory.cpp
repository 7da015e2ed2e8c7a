// The walk keeps a short list of addresses whose contents are known. Vulkan lets an invocation
// assume that nobody else writes them until it synchronises, so only its own stores, and barriers,
// atomics, calls and the like, end that knowledge. Volatile and Coherent memory is never assumed.
//
//     store p, x;  load p.y              =>   store p, x;  extract x, 1
//     store p, x;  store p, y            =>   store p, y
//     store p, x;  store p.y, s          =>   store p, (insert s, x, 1)     if p is not shared
//     store p.x, a;  store p.y, b        =>   store p, (construct a, b)     if p is in no buffer
//
// A lane chosen at run time is read or written through its whole vector, if that is not shared
// either: drivers would otherwise keep the vector in memory.
//
// Whether an invocation is a helper changes only at a demote, so Volatile does not matter there.

#include "opt/forward_memory.hpp"

#include <algorithm>
#include <array>
#include <vector>

#include "analysis/aliasing.hpp"
#include "analysis/memory.hpp"
#include "ir/builder.hpp"
#include "ir/constants.hpp"
#include "ir/decorations.hpp"
#include "ir/kernels.hpp"
#include "ir/walk.hpp"
#include "support/stack.hpp"

namespace sinter::opt {
namespace {

using namespace ir;
using analysis::Address;
using analysis::Space;
using grammar::ExecutionModel;

/// Each access looks at this many earlier ones.
constexpr size_t kWindow = 48;

bool has_stage(const Module& module, std::initializer_list<ExecutionModel> models) {
  for (const Value value : module.insts(Section::Header)) {
    const Inst& inst = module[value];
    if (inst.op == Op::EntryPoint && std::ranges::count(models, inst.execution_model()) != 0)
      return true;
  }
  return false;
}

/// Whether `earlier` may have read the memory at a lower precision than `load` asks for.
bool is_rougher_load(const Inst& earlier, const Inst& load) {
  return earlier.op == Op::Load && earlier.flags.without(load.flags).has(Flag::RelaxedPrecision);
}

bool asks_if_helper(const Module& module, const Inst& inst) {
  if (inst.op == Op::IsHelperInvocationEXT) return true;
  return inst.op == Op::Load && facts(module, inst.type).kind == ScalarKind::Bool &&
         built_in_of(module, inst.pointer()) == grammar::BuiltIn::HelperInvocation;
}

class Forwarder {
 public:
  explicit Forwarder(Module& module)
      : module_(module),
        has_helpers_(has_stage(module, {ExecutionModel::Fragment})),
        shares_outputs_(has_stage(module, {ExecutionModel::TessellationControl,
                                           ExecutionModel::MeshEXT, ExecutionModel::MeshNV})) {}

  void visit(RegionId region) {
    if (stack_is_low()) return on_fresh_stack([&] { visit(region); });
    for (const Value value : module_.insts(region)) {
      module_.resolve_operands(value);
      visit(value, module_[value]);
    }
    std::erase_if(known_, [&](const Known& known) { return known.region == region; });
    if (module_[is_helper_].parent == region) is_helper_ = {};
  }

 private:
  struct Known {
    Address address;
    Value contents;
    RegionId region;
    /// The store that put it there, while nothing can have seen that.
    Value unseen_store;
  };

  void visit(Value value, const Inst& inst) {
    if (inst.has(Trait::Pure)) return;
    if (inst.is_construct()) return visit_construct(inst);
    if (has_helpers_ && asks_if_helper(module_, inst)) {
      if (module_[is_helper_].op == inst.op) return module_.replace(value, is_helper_);
      is_helper_ = value;
      return;
    }
    const bool is_access = inst.op == Op::Load || inst.op == Op::Store;
    if (!is_access || !analysis::is_plain_access(module_, inst.spec())) return account_for(inst);
    const Address address = analysis::address_of(module_, inst.pointer());
    if (inst.op == Op::Load && constant_memory_.is_constant_load(inst.spec())) return;
    if (!is_trackable(inst, address)) return account_for(inst);
    builder_.move_before(value);
    if (has_dynamic_lane(address)) return widen(value, inst, address);
    if (inst.op == Op::Store) return visit_store(value, inst, address);
    visit_load(value, inst, address);
  }

  void visit_construct(const Inst& construct) {
    resolve_initializers(module_, construct);
    for (Known& known : known_) known.unseen_store = {};
    const auto knows_nothing = [&] { return known_.empty() && !is_helper_; };
    for (const RegionId region : module_.regions(construct)) {
      // What a loop writes late in one iteration is there early in the next.
      if (construct.op != Op::Loop || knows_nothing()) break;
      any_inst(module_, region, [&](const Inst& inst) {
        if (inst.has(Trait::Writes) || inst.op == Op::Load) account_for(inst);
        return knows_nothing();
      });
    }
    for (const RegionId region : module_.regions(construct)) visit(region);
  }

  bool is_trackable(const Inst& access, const Address& address) const {
    if (!analysis::holds_still(module_, address) || access.decorations ||
        module_[module_[address.pointer].type].op != Op::TypePointer) {
      return false;
    }
    return access.op != Op::Store || !analysis::is_bound_to_value(module_, access);
  }

  /// Whether an access to a part may become one to the whole. In a kernel, nothing says how the
  /// whole is aligned, or that all of it is there.
  bool may_widen(const Address& address) const {
    if (is_kernel(module_)) return false;
    return address.space < Space::Output || (address.space == Space::Output && !shares_outputs_);
  }

  /// Applies the worst that an instruction can do.
  void account_for(const Inst& inst) {
    // A Kill may be a demote too.
    if (inst.op == Op::DemoteToHelperInvocation || inst.op == Op::Kill ||
        inst.op == Op::FunctionCall)
      is_helper_ = {};
    if (known_.empty() || !inst.has({Trait::Reads, Trait::Writes})) return;
    const bool is_access = inst.op == Op::Load || inst.op == Op::Store;
    if (is_access && analysis::is_plain_access(module_, inst.spec())) {
      const Address address = analysis::address_of(module_, module_.resolve(inst.pointer()));
      return inst.op == Op::Load ? note_read(address) : forget(address);
    }
    for (Known& known : known_) known.unseen_store = {};
    std::erase_if(known_,
                  [&](const Known& known) { return may_change(module_, inst, known.address); });
  }

  void note_read(const Address& address) {
    for (Known& known : known_) {
      if (known.unseen_store && may_alias(module_, known.address, address)) known.unseen_store = {};
    }
  }

  void forget(const Address& address) {
    std::erase_if(known_,
                  [&](const Known& known) { return may_alias(module_, known.address, address); });
  }

  void remember(const Known& known) {
    known_.reserve(kWindow / 4);
    if (known_.size() == kWindow) known_.erase(known_.begin());
    known_.push_back(known);
  }

  /// The latest known address that `part` is a fixed part of. Fills `path_` with the way to it.
  const Known* find_around(const Address& part) {
    for (auto known = known_.rbegin(); known != known_.rend(); ++known) {
      if (known->contents && contains(module_, known->address, part) && find_path(*known, part)) {
        return &*known;
      }
    }
    return nullptr;
  }

  bool find_path(const Known& whole, const Address& part) {
    const Value type = module_[whole.contents].type;
    const Values rest = part.path.subspan(whole.address.path.size());
    if (!rest.empty() && !(facts(module_, type).is_data && is_fixed_path(module_, type, rest)))
      return false;
    path_.clear();
    for (const Value index : rest)
      path_.push_back(static_cast<uint32_t>(known_index(module_, index).value_or(0)));
    return true;
  }

  Value visit_load(Value load, const Inst& inst, const Address& address) {
    const Known* known = find_around(address);
    if (known == nullptr || is_rougher_load(module_[known->contents], inst)) {
      note_read(address);
      remember({address, load, inst.parent});
      return load;
    }
    const Value value =
        path_.empty()
            ? builder_.keeping_non_uniform(known->contents, inst.flags)
            : builder_.insert(
                  {Op::CompositeExtract, inst.type, {known->contents}, path_, inst.flags});
    module_.replace(load, value);
    return value;
  }

  void visit_store(Value store, const Inst& inst, Address address) {
    const Known* around = find_around(address);
    if (around != nullptr && path_.empty() && around->contents == inst.stored_value()) {
      return module_.remove(store);
    }
    if (around != nullptr && !path_.empty() && around->unseen_store && may_widen(address) &&
        analysis::access_mask(inst.spec()) == 0) {
      address = around->address;
      const Value whole = builder_.build({Op::CompositeInsert,
                                          module_[around->contents].type,
                                          {inst.stored_value(), around->contents},
                                          path_,
                                          analysis::precision_of(module_, address.root)});
      module_.set_operand(store, 0, address.pointer);
      module_.set_operand(store, 1, whole);
    } else if (const Value vector = completed_vector(inst, address)) {
      address = around_lane(address);
      module_.define(store, {Op::Store, {}, {address.pointer, vector}});
    }
    for (const Known& known : known_) {
      if (known.unseen_store && contains(module_, address, known.address)) {
        module_.remove(known.unseen_store);
      }
    }
    forget(address);
    // A helper invocation's stores to a buffer have no effect, so it must not read them back.
    const bool may_vanish = has_helpers_ && address.space == Space::Buffer;
    remember({address, may_vanish ? Value() : inst.stored_value(), inst.parent, store});
  }

  /// If this store is to the last lane that unseen stores have not filled, all the lanes. A buffer
  /// may be bound too short for one store of them.
  Value completed_vector(const Inst& store, const Address& lane) {
    if (lane.path.empty() || lane.space > Space::Workgroup || is_kernel(module_) ||
        !facts_of(module_, store.stored_value()).is_scalar() || known_.empty() ||
        analysis::access_mask(store.spec()) != 0) {
      return {};
    }
    const Value type = type_before_last_index(module_, module_[lane.pointer]);
    const TypeFacts vector = facts(module_, type);
    if (!vector.is_vector() || !vector.is_data) return {};
    std::array<Value, kMaxLanes> lanes;
    const auto fill = [&](const Address& address, Value value) {
      const uint64_t index = known_index(module_, address.path.back()).value_or(kMaxLanes);
      if (index < vector.lanes) lanes[index] = value;
      return index < vector.lanes;
    };
    const Address whole = {{}, lane.root, lane.path.first(lane.path.size() - 1), lane.space};
    for (const Known& known : known_) {
      if (known.unseen_store && known.address.path.size() == lane.path.size() &&
          contains(module_, whole, known.address)) {
        fill(known.address, known.contents);
      }
    }
    const Values filled(lanes.data(), vector.lanes);
    if (!fill(lane, store.stored_value()) || std::ranges::count(filled, Value()) != 0) return {};
    return builder_.build(
        {Op::CompositeConstruct, type, filled, {}, analysis::precision_of(module_, lane.root)});
  }

  /// Builds a pointer to the vector that an address ends in a lane of.
  Address around_lane(const Address& lane) {
    if (lane.path.size() == 1) return analysis::address_of(module_, lane.root);
    const Inst& chain = module_[lane.pointer];
    const Value type = pointer_type(module_, analysis::storage_of(module_, lane.root),
                                    type_before_last_index(module_, chain));
    return analysis::address_of(
        module_, builder_.build(chain.op, type, chain.operands().first(chain.operand_count - 1)));
  }

  bool has_dynamic_lane(const Address& address) const {
    const auto is_known = [&](Value index) { return known_index(module_, index).has_value(); };
    if (address.path.empty() || is_known(address.path.back()) || !may_widen(address)) return false;
    // Another index that varies keeps the variable in memory anyway.
    if (!std::all_of(address.path.begin(), address.path.end() - 1, is_known)) return false;
    const TypeFacts type =
        facts(module_, type_before_last_index(module_, module_[address.pointer]));
    return type.is_vector() && type.is_data;
  }

  void widen(Value access, const Inst& inst, const Address& address) {
    const Value lane = address.path.back();
    const Address whole = around_lane(address);
    const Value pointer = whole.pointer;
    const Value type = pointee_of(module_, pointer);
    const Flags precision = analysis::precision_of(module_, pointer);
    const Value load = builder_.load(pointer, precision);
    builder_.move_before(load);
    const Value vector = visit_load(load, module_[load], whole);
    builder_.move_before(access);
    if (inst.op == Op::Load) {
      return module_.replace(
          access,
          builder_.insert({Op::VectorExtractDynamic, inst.type, {vector, lane}, {}, inst.flags}));
    }
    const Value changed = builder_.build(
        {Op::VectorInsertDynamic, type, {vector, inst.stored_value(), lane}, {}, precision});
    module_.define(access, {Op::Store, {}, {pointer, changed}});
    visit_store(access, inst, whole);
  }

  Module& module_;
  Builder builder_{module_};
  analysis::ConstantMemory constant_memory_{module_};
  const bool has_helpers_;
  const bool shares_outputs_;
  std::vector<Known> known_;
  /// The last answer in scope, if no demote can have come since.
  Value is_helper_;
  std::vector<uint32_t> path_;
};

}  // namespace

void forward_memory(Module& module) {
  Forwarder forwarder(module);
  for_each_body(module, [&](RegionId body) { forwarder.visit(body); });
}

}  // namespace sinter::opt
