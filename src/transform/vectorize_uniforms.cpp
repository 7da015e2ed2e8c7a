// Vulkan lets several variables share a binding. So a block of words can also be seen as vectors:
//
//     construct (load words[8]), (load words[9]), (load words[10])     =>     load vec3s[2]
//
// A uniform buffer does not change while a shader runs, and the scalar loads have all run by then,
// so this reads the same values and no others. A module with a stride of 4 in a uniform block
// already needs a layout rule that allows the strides used here.

#include "transform/vectorize_uniforms.hpp"

#include <algorithm>
#include <array>
#include <optional>
#include <vector>

#include "analysis/layout.hpp"
#include "analysis/memory.hpp"
#include "ir/builder.hpp"
#include "ir/constants.hpp"
#include "ir/declarations.hpp"
#include "ir/decorations.hpp"
#include "ir/types.hpp"
#include "ir/walk.hpp"
#include "opt/remove_dead_code.hpp"
#include "stage/stage.hpp"

namespace sinter::transform {
namespace {

using namespace ir;
using analysis::kWordBytes;
using grammar::Decoration;
using grammar::StorageClass;

/// How many words apart vectors of this many lanes are.
uint32_t step_of(uint32_t lanes) { return lanes == 2 ? 2 : 4; }

/// A variable whose block, or each of whose blocks, is nothing but an array of words.
struct FlatBuffer {
  uint32_t word_count = 0;
  bool is_arrayed = false;
  /// By their number of lanes.
  std::array<Value, kMaxLanes + 1> views;
};

struct Word {
  Value variable;
  /// Null unless the variable is an array of blocks.
  Value block_index;
  uint64_t index = 0;

  bool operator==(const Word&) const = default;
};

class UniformVectorizer {
 public:
  explicit UniformVectorizer(Module& module) : module_(module), builder_(module) {}

  void run() {
    for (const Value value : module_.insts(Section::Globals)) note_if_flat(value);
    if (buffers_.empty()) return;
    const uint64_t revision = module_.revision();
    ir::rewrite(module_, [&](Value value, const Inst& inst) {
      if (inst.op == Op::CompositeConstruct) load_whole(value, inst);
    });
    if (module_.revision() == revision) return;
    list_views();
    opt::remove_dead_code(module_);
  }

 private:
  void note_if_flat(Value variable) {
    const Inst& inst = module_[variable];
    if (inst.op != Op::Variable || inst.storage_class() != StorageClass::Uniform) return;
    const Value pointee = pointee_of(module_, variable);
    const bool is_arrayed = module_[pointee].op == Op::TypeArray;
    const Value block = is_arrayed ? module_[pointee].operand(0) : pointee;
    if (module_[block].op != Op::TypeStruct || module_[block].operand_count != 1 ||
        !facts(module_, block).is_block || facts(module_, block).is_buffer_block ||
        decoration_value(module_, block, Decoration::Offset, 0) != 0) {
      return;
    }
    const Value array = module_[block].operand(0);
    if (module_[array].op != Op::TypeArray || analysis::stride_of(module_, array) != kWordBytes) {
      return;
    }
    const TypeFacts element = facts(module_, module_[array].operand(0));
    if (!element.is_scalar() || element.width != 8 * kWordBytes) return;
    buffers_[variable] = {member_count(module_, array).value_or(0), is_arrayed};
  }

  /// The word that `value` is, if it was plainly loaded from a flat buffer at a known index.
  std::optional<Word> source_of(Value value) const {
    // This runs before `simplify` has removed idle casts and joined chains.
    const Inst& cast = module_[value];
    const bool is_idle = cast.op == Op::Bitcast && module_[cast.operand(0)].type == cast.type;
    const Inst& load = is_idle ? module_[cast.operand(0)] : cast;
    if (load.op != Op::Load || load.flags != Flags() || load.decorations ||
        !analysis::is_plain_access(module_, load.spec())) {
      return std::nullopt;
    }
    // Backwards: the word, the member, and perhaps the block.
    std::array<Value, 3> path;
    size_t depth = 0;
    Value root = load.pointer();
    for (; module_[root].is_access_chain(); root = module_[root].pointer()) {
      const Inst& chain = module_[root];
      const Values indices = chain.indices();
      if (chain.flags != Flags() || chain.decorations || indices.empty() ||
          depth + indices.size() > path.size()) {
        return std::nullopt;
      }
      std::reverse_copy(indices.begin(), indices.end(), path.begin() + depth);
      depth += indices.size();
    }
    const FlatBuffer& buffer = buffers_.get(root);
    if (depth != (buffer.is_arrayed ? 3 : 2)) return std::nullopt;
    const std::optional<uint64_t> index = known_index(module_, path[0]);
    if (!index || *index >= buffer.word_count) return std::nullopt;
    return Word{root, path[2], *index};
  }

  void load_whole(Value value, const Inst& construct) {
    const uint32_t lanes = facts(module_, construct.type).lanes;
    if (lanes < 2 || construct.operand_count != lanes || construct.decorations) return;
    const std::optional<Word> first = source_of(construct.operand(0));
    if (!first || first->index % step_of(lanes) != 0) return;
    for (uint32_t lane = 1; lane < lanes; ++lane) {
      const Word expected = {first->variable, first->block_index, first->index + lane};
      if (source_of(construct.operand(lane)) != expected) return;
    }

    Value& view = buffers_[first->variable].views[lanes];
    if (!view) view = add_view(first->variable, construct.type, lanes);
    const Value member = make_uint(module_, 0);
    const Value element = make_uint(module_, static_cast<uint32_t>(first->index) / step_of(lanes));
    builder_.move_before(value);
    module_.replace(
        value, builder_.load(stage::address(builder_, view, {first->block_index, member, element}),
                             construct.flags & Flag::NonUniform));
  }

  Value add_view(Value variable, Value vector, uint32_t lanes) {
    const FlatBuffer& buffer = buffers_.get(variable);
    const Inst& pointee = module_[pointee_of(module_, variable)];
    const Inst& block = buffer.is_arrayed ? module_[pointee.operand(0)] : pointee;
    const Value length = make_uint(module_, (buffer.word_count - lanes) / step_of(lanes) + 1);
    const Value array = module_.create({Op::TypeArray, {}, {vector, length}});
    decorate(module_, array, Decoration::ArrayStride, {step_of(lanes) * kWordBytes});
    module_.declare(Section::Globals, array);

    const auto declare_like = [&](const Inst& original, Value type, Values operands) {
      const Value value = module_.create(
          {original.op, type, operands, original.literals(), original.flags, original.decorations});
      module_.declare(Section::Globals, value);
      return value;
    };
    Value type = declare_like(block, {}, {array});
    if (buffer.is_arrayed) type = declare_like(pointee, {}, {type, pointee.array_length()});
    return declare_like(module_[variable], pointer_type(module_, StorageClass::Uniform, type), {});
  }

  /// An entry point that must list a buffer must list its views.
  void list_views() {
    for (const Value value : declarations_of(module_, Op::EntryPoint)) {
      const Inst& entry = module_[value];
      std::vector<Value> operands(entry.operands().begin(), entry.operands().end());
      for (const Value listed : entry.operands()) {
        for (const Value view : buffers_.get(listed).views) {
          if (view) operands.push_back(view);
        }
      }
      module_.define(value, {Op::EntryPoint, {}, operands, entry.literals()});
    }
  }

  Module& module_;
  Builder builder_;
  IdMap<Value, FlatBuffer> buffers_;
};

}  // namespace

void vectorize_uniforms(Module& module) { UniformVectorizer(module).run(); }

}  // namespace sinter::transform
