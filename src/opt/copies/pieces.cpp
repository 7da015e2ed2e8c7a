#include "opt/copies/pieces.hpp"

#include <algorithm>
#include <optional>
#include <utility>

#include "analysis/lanes.hpp"
#include "analysis/memory.hpp"
#include "ir/constants.hpp"
#include "ir/decorations.hpp"
#include "ir/types.hpp"
#include "support/stack.hpp"

namespace sinter::opt {
namespace {

using namespace ir;

/// `simplify` leaves one constant addend.
Subscript with_addend_apart(const Module& module, Subscript subscript) {
  const Inst& sum = module[subscript.base];
  if (sum.op != Op::IAdd || !is_transparent(sum) || facts(module, sum.type).width != 32)
    return subscript;
  for (uint32_t i = 0; i < 2; ++i) {
    if (const std::optional<uint64_t> addend = known_index(module, sum.operand(i)))
      return {sum.operand(1 - i), static_cast<uint32_t>(*addend)};
  }
  return subscript;
}

class PieceTracer {
 public:
  PieceTracer(const Module& module, Allowance& allowance)
      : module_(module), allowance_(allowance) {}

  std::vector<Piece> run(Values stores) {
    for (const Value store : stores) {
      store_ = store;
      const Subscripts place = subscripts_of(module_, indices_of(module_, store));
      if (!trace(module_[store].stored_value(), {}, place)) return {};
    }
    return has_copy() ? std::move(pieces_) : std::vector<Piece>();
  }

 private:
  bool has_copy() const { return !pieces_.empty() && pieces_.back().load; }

  static Subscripts extended(Subscripts subscripts, Words path) {
    for (const uint32_t index : path) subscripts.push_back({{}, index});
    return subscripts;
  }

  /// The part of `value` that `path` leads to goes to `place`. Returns false to give up.
  bool trace(Value value, Words path, const Subscripts& place) {
    if (stack_is_low()) return on_fresh_stack([&] { return trace(value, path, place); });
    if (!allowance_.spend(1 + path.size() + place.size())) return false;
    const Inst& inst = module_[value];
    switch (inst.decorations ? Op::Nop : inst.op) {
      case Op::Undef: return true;
      case Op::CopyObject:
      case Op::CopyLogical: return trace(inst.operand(0), path, place);
      case Op::CompositeExtract: {
        std::vector<uint32_t> longer(inst.literals().begin(), inst.literals().end());
        longer.insert(longer.end(), path.begin(), path.end());
        return trace(inst.operand(0), longer, place);
      }
      case Op::CompositeInsert: return trace_insert(inst, path, place);
      case Op::CompositeConstruct:
        if (member_count(module_, inst.type) != inst.operand_count) break;
        if (!path.empty()) return trace(inst.operand(path[0]), path.subspan(1), place);
        for (uint32_t i = 0; i < inst.operand_count; ++i) {
          if (!trace(inst.operand(i), {}, extended(place, {i}))) return false;
        }
        return true;
      case Op::Load:
        if (!analysis::is_plain_access(module_, inst.spec())) break;
        return add_copy(value, path, place);
      default: break;
    }
    return add_other(place);
  }

  bool trace_insert(const Inst& insert, Words path, const Subscripts& place) {
    const Words target = insert.literals();
    const auto [in_path, in_target] = std::ranges::mismatch(path, target);
    if (in_target == target.end())
      return trace(insert.inserted_part(), Words(in_path, path.end()), place);
    if (!trace(insert.insert_base(), path, place)) return false;
    return in_path != path.end() ||
           trace(insert.inserted_part(), {}, extended(place, Words(in_target, target.end())));
  }

  bool add_copy(Value load, Words path, const Subscripts& place) {
    const Value pointer = module_[load].pointer();
    const Value root = module_[pointer].is_access_chain() ? module_[pointer].pointer() : pointer;
    if (!pointee_of(module_, root) || (root != pointer && module_[pointer].decorations))
      return add_other(place);
    Subscripts source = subscripts_of(module_, indices_of(module_, load));
    for (Subscript& subscript : source) subscript = with_addend_apart(module_, subscript);
    pieces_.push_back({store_, place, load, root, extended(std::move(source), path)});
    return true;
  }

  bool add_other(const Subscripts& place) {
    if (has_copy()) return false;
    pieces_.push_back({.store = store_, .place = place});
    return true;
  }

  const Module& module_;
  Allowance& allowance_;
  Value store_;
  std::vector<Piece> pieces_;
};

}  // namespace

Subscripts subscripts_of(const Module& module, Values indices) {
  Subscripts subscripts;
  subscripts.reserve(indices.size());
  for (const Value index : indices) {
    const uint64_t known = known_index(module, index).value_or(UINT64_MAX);
    subscripts.push_back(known <= INT32_MAX && facts_of(module, index).width >= 32
                             ? Subscript{{}, static_cast<uint32_t>(known)}
                             : Subscript{index});
  }
  return subscripts;
}

std::vector<Piece> pieces_of(const Module& module, const LocalArray& array, Allowance& allowance) {
  if (array.stores.empty()) return {};
  // Most arrays end up with something computed.
  const Op last = module[module[array.stores.back()].stored_value()].op;
  if (last != Op::Load && last != Op::CopyLogical && !analysis::only_copies(last)) return {};
  return PieceTracer(module, allowance).run(array.stores);
}

}  // namespace sinter::opt
