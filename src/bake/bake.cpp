// The application promises that these bytes hold these values, so a read of them is a constant. It
// goes by bytes and not by declarations, so it does not matter how many variables share a binding,
// or in which types.
//
//     load u.v        =>   vec4(1.0, 2.0, (load u.v).z, (load u.v).w)
//     load u.a[i]     =>   table[min(i, 7)]                if all of u.a is known
//     load u.a[i]     =>   i == 2 ? 5.0 : load u.a[i]      if only u.a[2] is

#include "bake/bake.hpp"

#include <algorithm>
#include <map>
#include <optional>
#include <vector>

#include "analysis/memory.hpp"
#include "bake/blocks.hpp"
#include "bake/hashes.hpp"
#include "eval/compute.hpp"
#include "ir/builder.hpp"
#include "ir/constants.hpp"
#include "ir/walk.hpp"
#include "support/failure.hpp"

namespace sinter::bake {
namespace {

using namespace ir;
using grammar::StorageClass;

/// A SPIR-V instruction has no room for many more operands.
constexpr uint32_t kMaxTableLength = 65000;
/// Up to so many known elements are found by comparing the index, rather than in a table.
constexpr size_t kMaxComparisons = 4;

/// An index that varies, and the values of it that may lead to known bytes.
struct Dimension {
  Value index;
  uint32_t length;
  /// Whether it has no other values.
  bool is_whole;
};

class Baker {
 public:
  Baker(Module& module, const Contents& contents, bool makes_tables)
      : module_(module), contents_(contents), makes_tables_(makes_tables) {
    seeds_ = find_hash_seeds(module, [&](const Inst& load) { return aim_at(load.pointer()); });
  }

  /// Tables go at the top of `region`.
  void run(RegionId region) {
    body_ = region;
    tables_.clear();
    ir::rewrite(module_, region, [&](Value value, const Inst& inst) {
      if (inst.op == Op::Load && analysis::is_plain_access(module_, inst.spec())) {
        if (!seeds_.contains(value) && aim_at(inst.pointer())) bake_load(value);
      } else if (inst.op == Op::CopyMemory) {
        bake_copy(value, inst);
      } else if (!narrowed_.empty() && inst.operand_count == 1) {
        fold_widening(value, inst);
      }
    });
  }

 private:
  /// Finds what `pointer` may lead to, and returns whether anything there is known.
  bool aim_at(Value pointer) {
    Path path;
    if (!blocks_.follow(pointer, path)) return false;
    targets_.assign(1, blocks_.whole(path.variable));
    dimensions_.clear();
    position_ = is_within_ = {};
    for (const Value index : path.indices) {
      if (const std::optional<uint64_t> known = known_index(module_, index)) {
        for (Part& target : targets_) target = blocks_.part_of(target, *known);
      } else if (!makes_tables_ || !spread(index)) {
        return false;
      }
    }
    return touches(targets_);
  }

  bool spread(Value index) {
    const Part& first = targets_.front();
    const UniformPlace end = contents_.end_of(first.place);
    if (first.place.offset >= end.offset) return false;
    const uint32_t stride = analysis::stride_of(module_, first.type, first.layout);
    const uint32_t useful = blocks_.is_array_of_blocks(first)
                                ? end.element
                                : (end.offset - first.place.offset - 1) / std::max(stride, 1U) + 1;
    const uint32_t declared = member_count(module_, first.type).value_or(UINT32_MAX);
    const uint32_t length = std::min(useful, declared);
    if (uint64_t{length} * targets_.size() > kMaxTableLength) {
      fail(ErrorKind::InvalidOption, "a baked array that the shader indexes may have at most ",
           kMaxTableLength, " elements");
    }
    dimensions_.push_back({index, length, length == declared});
    std::vector<Part> spread;
    for (const Part& target : targets_) {
      for (uint32_t i = 0; i < length; ++i) spread.push_back(blocks_.part_of(target, i));
    }
    targets_ = std::move(spread);
    return length != 0;
  }

  bool touches(std::span<const Part> targets) const {
    if (blocks_.is_array_of_blocks(targets.front()))
      return contents_.end_of(targets.front().place).element != 0;
    const uint64_t extent = blocks_.extent_of(targets.front());
    return std::ranges::any_of(
        targets, [&](const Part& target) { return contents_.touches(target.place, extent); });
  }

  void bake_load(Value value) {
    const Inst& load = module_[value];
    const TypeFacts type = facts(module_, load.type);
    if (!type.is_data && type.kind == ScalarKind::None) return;
    builder_.move_before(value);
    Value baked = type.is_data ? look_up(targets_) : Value();
    if (!baked) {
      const Value copy = builder_.insert(load.spec());
      baked = type.is_data ? patch(targets_, copy) : patch_narrow(copy);
    }
    module_.replace(value, baked);
  }

  void bake_copy(Value value, const Inst& copy) {
    const Value type = pointee_of(module_, copy.copy_source());
    if (copy.literal_count != 0 || type != pointee_of(module_, copy.pointer()) ||
        !facts(module_, type).is_data || !aim_at(copy.copy_source())) {
      return;
    }
    builder_.move_before(value);
    builder_.store(copy.pointer(), patch(targets_, builder_.load(copy.copy_source())));
    module_.remove(value);
  }

  /// `loaded`, with whatever is known in the place of its parts.
  Value patch(std::span<const Part> targets, Value loaded) {
    if (stack_is_low()) return on_fresh_stack([&] { return patch(targets, loaded); });
    if (const Value whole = look_up(targets)) return whole;
    const Value type = module_[loaded].type;
    if (facts(module_, type).is_scalar()) return choose(targets, loaded);
    const uint32_t count = member_count(module_, targets.front().type).value_or(0);
    // An array may be long, with few elements known.
    const bool rebuilds = count != 0 && !is_array(module_[type]);
    const UniformPlace end = contents_.end_of(targets.front().place);
    std::vector<Part> parts(targets.size());
    std::vector<Value> members;
    Value patched = loaded;
    for (uint32_t i = 0; i < std::min(count, kMaxUniformBytes); ++i) {
      for (size_t k = 0; k < parts.size(); ++k) parts[k] = blocks_.part_of(targets[k], i);
      if (!rebuilds && parts.front().place.offset >= end.offset) break;
      const bool is_touched = touches(parts);
      if (!rebuilds && !is_touched) continue;
      const Value old = builder_.extract(loaded, i, module_[loaded].flags);
      members.push_back(is_touched ? patch(parts, old) : old);
      if (!rebuilds)
        patched = builder_.build(Op::CompositeInsert, type, {members.back(), patched}, {i});
    }
    const bool is_complete = count != 0 && count <= kMaxTableLength && members.size() == count;
    return is_complete ? builder_.build(Op::CompositeConstruct, type, members) : patched;
  }

  /// A type that is only for storage has no constants, so the work is done in 32 bits.
  Value patch_narrow(Value loaded) {
    const Value type = module_[loaded].type;
    const TypeFacts narrow = facts(module_, type);
    const Op convert = narrow.kind == ScalarKind::Float ? Op::FConvert
                       : narrow.is_signed               ? Op::SConvert
                                                        : Op::UConvert;
    const Value wide = patch(targets_, builder_.build(convert, data_type_for(type), {loaded}));
    const Value narrowed = builder_.build(convert, type, {wide});
    narrowed_.emplace(narrowed, wide);
    return narrowed;
  }

  void fold_widening(Value value, const Inst& inst) {
    const auto found = narrowed_.find(inst.operand(0));
    if (found == narrowed_.end() || inst.op != module_[found->first].op || inst.decorations) return;
    if (inst.type == module_[found->second].type) module_.replace(value, found->second);
  }

  /// Of a scalar or a vector.
  Value data_type_for(Value type) {
    const TypeFacts number = facts(module_, type);
    if (number.is_data) return type;
    const Value scalar = number.kind == ScalarKind::Float
                             ? module_.intern({Op::TypeFloat, {}, {}, {32}})
                             : int_type(module_, 32, number.is_signed);
    return vector_type(module_, scalar, number.lanes);
  }

  /// Null unless it is a scalar or a vector that is wholly known.
  Value constant_at(const Part& part) {
    const TypeFacts type = facts(module_, part.type);
    if (type.kind == ScalarKind::None) return {};
    LaneBits lanes{};
    for (uint32_t i = 0; i < type.lanes; ++i) {
      const std::optional<uint64_t> bits = contents_.bits(
          type.is_vector() ? blocks_.part_of(part, i).place : part.place, type.width);
      if (!bits) return {};
      lanes[i] = *bits;
      if (type.is_data) continue;
      if (type.kind == ScalarKind::Float)
        lanes[i] = eval::encode_float(eval::decode_float(*bits, type.width), 32);
      if (type.is_signed) lanes[i] = static_cast<uint64_t>(sign_extend(*bits, type.width));
    }
    return make_constant(module_, data_type_for(part.type), lanes);
  }

  /// The scalar or vector that is read, if it is known wherever the indices lead.
  Value look_up(std::span<const Part> targets) {
    if (dimensions_.empty()) return constant_at(targets.front());
    if (!std::ranges::all_of(dimensions_, &Dimension::is_whole)) return {};
    std::vector<Value> constants;
    for (const Part& target : targets) {
      constants.push_back(constant_at(target));
      if (!constants.back()) return {};
    }
    return read_table(constants);
  }

  /// A scalar that is known for only some values of the indices.
  Value choose(std::span<const Part> targets, Value loaded) {
    const Value type = module_[loaded].type;
    const Value boolean = bool_type(module_);
    std::vector<Value> constants;
    std::vector<uint32_t> known;
    for (const Part& target : targets) {
      const Value constant = constant_at(target);
      if (constant) known.push_back(static_cast<uint32_t>(constants.size()));
      constants.push_back(constant ? constant : make_null(module_, type));
    }
    if (known.empty()) return loaded;
    const Value index = position();
    Value chosen = loaded;
    if (known.size() <= kMaxComparisons) {
      for (const uint32_t at : known) {
        const Value is_it = builder_.build(Op::IEqual, boolean, {index, make_uint(module_, at)});
        chosen = builder_.build(Op::Select, type, {is_it, constants[at], chosen});
      }
    } else {
      std::vector<Value> flags(constants.size(), make_bool(module_, false));
      for (const uint32_t at : known) flags[at] = make_bool(module_, true);
      const Value is_known = read_table(flags);
      chosen = builder_.build(Op::Select, type, {is_known, read_table(constants), loaded});
    }
    return is_within_ ? builder_.build(Op::Select, type, {is_within_, chosen, loaded}) : chosen;
  }

  Value read_table(Values constants) {
    if (std::ranges::count(constants, constants.front()) == std::ssize(constants))
      return constants.front();
    const Value element = module_[constants.front()].type;
    const Value length = make_uint(module_, static_cast<uint32_t>(constants.size()));
    const Value type = module_.intern({Op::TypeArray, {}, {element, length}});
    const Value table = module_.intern({Op::ConstantComposite, type, constants});
    Value& variable = tables_[table];
    if (!variable) {
      variable = module_.create({Op::Variable,
                                 pointer_type(module_, StorageClass::Function, type),
                                 {table},
                                 {static_cast<uint32_t>(StorageClass::Function)}});
      module_.insert(body_, module_[body_].first, variable);
    }
    const Value pointer = pointer_type(module_, StorageClass::Function, element);
    return builder_.load(builder_.build(Op::AccessChain, pointer, {variable, position()}));
  }

  /// Which of the targets is read. A robust buffer forgives an index that is out of bounds, and a
  /// table would not, so each is clamped.
  Value position() {
    if (position_) return position_;
    const Value uint = int_type(module_, 32, false);
    const Value boolean = bool_type(module_);
    for (const auto& [given, length, is_whole] : dimensions_) {
      const Op convert = facts_of(module_, given).width == 32 ? Op::Bitcast : Op::SConvert;
      const Value index =
          module_[given].type == uint ? given : builder_.build(convert, uint, {given});
      const Value count = make_uint(module_, length);
      if (!is_whole) {
        const Value fits = builder_.build(Op::ULessThan, boolean, {index, count});
        is_within_ =
            is_within_ ? builder_.build(Op::LogicalAnd, boolean, {is_within_, fits}) : fits;
      }
      const Value step =
          builder_.build(Op::GlslUMin, uint, {index, make_uint(module_, length - 1)});
      const Value outer = position_ ? builder_.build(Op::IMul, uint, {position_, count}) : Value();
      position_ = outer ? builder_.build(Op::IAdd, uint, {outer, step}) : step;
    }
    return position_;
  }

  Module& module_;
  const Contents& contents_;
  /// If not, a read by an index that varies stays.
  const bool makes_tables_;
  IdSet<Value> seeds_;
  Blocks blocks_{module_};
  Builder builder_{module_};
  RegionId body_;
  /// The variable of each table.
  std::map<Value, Value> tables_;
  /// What each value of a type that is only for storage was converted from.
  std::map<Value, Value> narrowed_;

  // Of the read at hand: what each combination of its indices leads to, the last varying fastest.
  std::vector<Part> targets_;
  std::vector<Dimension> dimensions_;
  Value position_;
  /// Whether the indices lead to one of the targets. Null if they must.
  Value is_within_;
};

}  // namespace

void bake_uniforms(Module& module, const Contents& contents) {
  if (contents.empty()) return;
  Baker baker(module, contents, true);
  for_each_body(module, [&](RegionId body) { baker.run(body); });
}

void bake_fixed_reads(Module& module, RegionId region, const Contents& contents) {
  Baker(module, contents, false).run(region);
}

}  // namespace sinter::bake
