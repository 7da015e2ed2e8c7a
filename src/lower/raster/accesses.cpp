#include "lower/raster/accesses.hpp"

#include <algorithm>

#include "analysis/interpolation.hpp"
#include "ir/constants.hpp"
#include "support/stack.hpp"

namespace sinter::lowering {
namespace {

using namespace ir;
using Path = std::vector<Value>;

bool is_read(Op op) { return op == Op::Load || analysis::is_interpolation(op); }

/// The pointers into one variable, as a walk meets them.
class Pointers {
 public:
  explicit Pointers(Value variable) { numbers_[variable] = 1; }

  bool has(Value value) const { return numbers_.get(value) != 0; }
  const Path& path(Value pointer) const { return paths_[numbers_.get(pointer) - 1]; }

  /// Returns whether `inst` makes one more.
  bool add(Value value, const Inst& inst) {
    if ((!inst.is_access_chain() && inst.op != Op::CopyObject) || !has(inst.pointer())) {
      return false;
    }
    Path longer = path(inst.pointer());
    longer.insert(longer.end(), inst.indices().begin(), inst.indices().end());
    paths_.push_back(std::move(longer));
    numbers_[value] = static_cast<uint32_t>(paths_.size());
    return true;
  }

 private:
  /// One more than an index into `paths_`.
  IdMap<Value, uint32_t> numbers_;
  std::vector<Path> paths_{1};
};

/// False if a constant index leads one path away from the other.
bool may_overlap(const ir::Module& module, Values indices, Words path) {
  for (size_t i = 0; i < std::min(indices.size(), path.size()); ++i) {
    if (known_index(module, indices[i]).value_or(path[i]) != path[i]) return false;
  }
  return true;
}

class Replacer {
 public:
  Replacer(Shader& shader, Value variable, size_t depth,
           const std::function<Value(const Access&)>& build)
      : shader_(shader),
        module_(shader.module()),
        pointers_(variable),
        depth_(depth),
        build_(build) {}

  void run() {
    std::vector<Value> chains;
    shader_.rewrite([&](Value value, const Inst& inst) {
      if (pointers_.add(value, inst)) {
        chains.push_back(value);
      } else if (std::ranges::any_of(inst.operands(), [&](Value v) { return pointers_.has(v); })) {
        shader_.before(value, [&] { replace(value, inst); });
        shader_.is_untidy = true;
      }
    });
    for (const Value chain : chains) module_.remove(chain);
  }

 private:
  void replace(Value value, const Inst& inst) {
    const Value second = inst.operand_count > 1 ? inst.operand(1) : Value();
    if (is_read(inst.op)) {
      return module_.replace(value, access(inst.op, inst.pointer(), second, inst.flags));
    }
    if (inst.op == Op::Store) {
      access(Op::Store, inst.pointer(), second);
    } else if (inst.op == Op::CopyMemory) {
      access(Op::Store, inst.pointer(), access(Op::Load, second, {}));
    } else if (inst.op == Op::GlslModf) {
      return replace_modf(value, inst);
    } else {
      unsupported(shader_.description(), " passes on a pointer to an input or output");
    }
    module_.remove(value);
  }

  /// It writes its second result through a pointer.
  void replace_modf(Value value, const Inst& inst) {
    Builder& builder = shader_.builder();
    const Value whole = builder.variable(inst.type);
    const Value fraction =
        builder.insert({inst.op, inst.type, {inst.operand(0), whole}, {}, inst.flags});
    access(Op::Store, inst.operand(1), builder.load(whole));
    module_.replace(value, fraction);
  }

  Value access(Op op, Value pointer, Value argument, Flags flags = {}) {
    Access whole{op, argument, flags, {}, pointee_of(module_, pointer)};
    if (!pointers_.has(pointer)) return whole.repeat(shader_, pointer, {});
    whole.path = pointers_.path(pointer);
    return split(whole);
  }

  Value split(const Access& whole) {
    if (stack_is_low()) return on_fresh_stack([&] { return split(whole); });
    if (whole.path.size() >= depth_ || facts(module_, whole.type).lanes != 0) return build_(whole);
    const std::optional<uint32_t> count = member_count(module_, whole.type);
    if (!count) unsupported("an input or output whose size is not known: specialise it first");
    const bool is_store = whole.op == Op::Store;
    std::vector<Value> parts;
    for (uint32_t i = 0; i < *count; ++i) {
      Access part = whole;
      part.path.push_back(make_uint(module_, i));
      part.type = member_type(module_, whole.type, i);
      if (is_store) part.argument = shader_.builder().extract(whole.argument, i);
      parts.push_back(split(part));
    }
    return is_store ? Value() : shader_.builder().build(Op::CompositeConstruct, whole.type, parts);
  }

  Shader& shader_;
  ir::Module& module_;
  Pointers pointers_;
  size_t depth_;
  const std::function<Value(const Access&)>& build_;
};

}  // namespace

Value Access::repeat(Shader& shader, Value variable, Values indices) const {
  ir::Module& module = shader.module();
  Builder& builder = shader.builder();
  Value pointer = variable;
  Value part = pointee_of(module, variable);
  if (!indices.empty()) {
    Path operands = {variable};
    for (const Value index : indices) {
      operands.push_back(index);
      const bool is_struct = module[part].op == Op::TypeStruct;
      part = member_type(module, part, is_struct ? known_index(module, index).value_or(0) : 0);
    }
    const auto storage = module[module[variable].type].storage_class();
    pointer = builder.build(Op::AccessChain, pointer_type(module, storage, part), operands);
  }
  if (op == Op::Store) return builder.build(op, {}, {pointer, argument});
  if (op == Op::Load) return builder.load(pointer, flags);
  const std::array operands = {pointer, argument};
  return builder.build({op, part, Values(operands.data(), argument ? 2 : 1), {}, flags});
}

Term Access::read(Shader& shader, const Place& place) const {
  return Term(shader.builder(), repeat(shader, shader.pointer(place), {})).to(Scalar::Float);
}

bool is_accessed(const Shader& shader, const Place& place) {
  const ir::Module& module = shader.module();
  const Value initializer = module[place.variable].initializer();
  if (initializer && (place.path.empty() || module[initializer].op != Op::ConstantNull))
    return true;
  const size_t skipped = shader.is_arrayed(place.variable) ? 1 : 0;
  Pointers pointers(place.variable);
  const auto reaches = [&](Value operand) {
    if (!pointers.has(operand)) return false;
    const Values path = pointers.path(operand);
    return may_overlap(module, path.subspan(std::min(skipped, path.size())), place.path);
  };
  bool found = false;
  for_each_function(module, [&](Value /*value*/, const Inst& function) {
    walk(module, function.body(), [&](Value value, const Inst& inst) {
      if (!found && !pointers.add(value, inst))
        found = std::ranges::any_of(inst.operands(), reaches);
    });
  });
  return found;
}

void replace_accesses(Shader& shader, Value variable, size_t depth,
                      const std::function<Value(const Access&)>& build) {
  ir::Module& module = shader.module();
  if (const Value initializer = module[variable].initializer()) {
    if (shader.shares_outputs()) {
      unsupported("a built-in output of ", shader.description(), " has an initializer");
    }
    shader.at_start([&] { shader.builder().store(variable, initializer); });
    module.filter_operands(variable, [](uint32_t /*index*/) { return false; });
  }
  Replacer(shader, variable, depth, build).run();
}

void replace_reads(Shader& shader, const Place& place,
                   const std::function<Term(const Access&)>& build) {
  ir::Module& module = shader.module();
  Builder& builder = shader.builder();
  const size_t depth = place.path.size();
  replace_accesses(shader, place.variable, depth, [&](const Access& access) {
    const auto as_before = [&] { return access.repeat(shader, place.variable, access.path); };
    if (!may_overlap(module, access.path, place.path)) return as_before();
    Term result = build(access);
    if (access.path.size() > depth) {
      const Value type = type_of(module, Scalar::Float);
      result = {builder, builder.build(Op::VectorExtractDynamic, type,
                                       {result.value(), access.path.back()})};
    }
    for (size_t i = 0; i < depth; ++i) {
      if (known_index(module, access.path[i])) continue;
      const Term is_here = equal(Term(builder, access.path[i]).to(Scalar::Uint), place.path[i]);
      result = select(is_here, result, Term(builder, as_before()).to(Scalar::Float));
    }
    return shader.shadows().convert(builder, result.value(), access.type);
  });
}

Value type_at(const Shader& shader, const Place& place) {
  const ir::Module& module = shader.module();
  Value type = pointee_of(module, place.variable);
  if (shader.is_arrayed(place.variable)) type = module[type].operand(0);
  for (const uint32_t index : place.path) type = member_type(module, type, index);
  return type;
}

}  // namespace sinter::lowering
