// An address may be copied, split, joined, chosen and offset on its way from memory. Of a sum, the
// first operand that leads to memory is taken as the address. If both could be, either choice
// gives a good address, since the other is filled with a small number.
#include "verify/address_trace.hpp"

#include <numeric>

#include "device/vulkan.hpp"

namespace sinter::device {
namespace {

/// Each `follow` returns whether the word is null or comes from memory, on every path.
class AddressTracer {
 public:
  using enum spv::Op;

  AddressTracer(const Code& code, const ValueFlow& flow,
                const std::function<bool(CellWord)>& accepts, std::size_t& budget)
      : code_(code), flow_(flow), accepts_(accepts), budget_(budget) {}

  AddressTrace run(Id value, std::uint32_t word) && {
    if (!follow(value, word) || (trace_.origins.empty() && trace_.step != 0)) {
      throw Unsupported(
          "cannot provide a buffer device address that does not come whole from a buffer or from "
          "push constants");
    }
    return std::move(trace_);
  }

 private:
  static constexpr std::uint32_t kMaxTraceDepth = 1000;
  /// Stands for the member of a value, to keep it apart from the cell that has its id.
  static constexpr std::uint32_t kValue = ~0U;

  template <class Expand>
  bool visit(CellWord node, const Expand& expand) {
    if (budget_ == 0 || depth_ == kMaxTraceDepth) {
      throw Unsupported("the buffer device addresses take too long to trace");
    }
    --budget_;
    if (!visited_.insert(node).second) {
      ++leads_;
      return true;
    }
    trail_.push_back(node);
    ++depth_;
    const bool result = expand();
    --depth_;
    return result;
  }

  bool follow(Id value, std::uint32_t word) {
    const Instruction& definition = code_[value];
    if (definition.op == OpConstantNull || definition.op == OpUndef) return true;
    if (const auto bits = code_.bits(value)) return *bits == 0;
    return visit({{value, kValue}, word}, [&] { return follow(definition, word); });
  }

  bool follow(ValueFlow::Place place, std::uint32_t word) {
    if (!place.word) return false;
    const CellWord node{place.cell, *place.word + word};
    return visit(node, [&] { return follow(node); });
  }

  bool follow(CellWord node) {
    const bool is_memory = flow_.is_memory(node.cell);
    if (is_memory) {
      if (!accepts_(node)) return false;
      trace_.origins.push_back(node);
      ++leads_;
    }
    const ValueFlow::Sources* sources = flow_.sources(node.cell);
    // Only a function that is never called has a parameter that nothing sets.
    if (sources == nullptr) return is_memory || code_[node.cell.owner].op == OpFunctionParameter;
    for (const auto& [value, first] : sources->values) {
      if (!first || (covers(value, *first, node.word) && !follow(value, node.word - *first))) {
        return false;
      }
    }
    return std::ranges::all_of(
        sources->cells, [&](Cell cell) { return follow(ValueFlow::Place{cell}, node.word); });
  }

  bool follow(const Instruction& value, std::uint32_t word) {
    const Operands operands = value.operands;
    switch (value.op) {
      case OpCopyObject:
      case OpCopyLogical:
      case OpBitcast:
      case OpConvertPtrToU:
      case OpConvertUToPtr:
      case OpUConvert:
      case OpSConvert: return covers(operands[0], 0, word) && follow(operands[0], word);
      case OpLoad: return follow(flow_.place_of(operands[0]), word);
      case OpFunctionParameter: return follow(ValueFlow::Place{{value.id}}, word);
      case OpFunctionCall: return follow(ValueFlow::Place{{operands[0]}}, word);
      case OpSelect: return follow(operands[1], word) && follow(operands[2], word);
      case OpPhi:
        for (std::size_t i = 0; i < operands.size(); i += 2) {
          if (!follow(operands[i], word)) return false;
        }
        return true;
      case OpIAdd:
      case OpBitwiseOr: return follow_sum(operands, word);
      case OpISub: return follow_offset(operands[0], word, multiple_of(operands[1]));
      case OpBitwiseAnd:
        return follow_offset(operands[0], word, 0) || follow_offset(operands[1], word, 0);
      case OpShiftLeftLogical:
        return word == 1 && code_.bits(operands[1]) == 32 && follow(operands[0], 0);
      case OpShiftRightLogical:
        return word == 0 && code_.bits(operands[1]) == 32 && follow(operands[0], 1);
      default:
        return is_any_chain(value.op) ? follow_chain(value, word) : follow_parts(value, word);
    }
  }

  bool follow_chain(const Instruction& chain, std::uint32_t word) {
    const bool whole_elements = chain.op >= OpPtrAccessChain && chain.operands.size() == 2;
    const std::uint32_t stride =
        code_.decoration(chain.type, spv::Decoration::ArrayStride).value_or(0);
    return follow_offset(chain.operands[0], word, whole_elements ? stride : 1);
  }

  bool follow_parts(const Instruction& value, std::uint32_t word) {
    const Operands operands = value.operands;
    switch (value.op) {
      case OpCompositeExtract: {
        const Instruction& whole = code_[operands[0]];
        if (whole.op == OpIAddCarry) return operands[1] == 0 && follow_sum(whole.operands, word);
        const ValueFlow::Place part = flow_.part_of(whole.type, operands.subspan(1));
        return part.cell.owner != 0 ? follow(part, word) : follow(whole.id, *part.word + word);
      }
      case OpCompositeInsert: {
        const std::uint32_t first = *flow_.part_of(value.type, operands.subspan(2)).word;
        if (!covers(operands[0], first, word)) return follow(operands[1], word);
        return follow(operands[0], word - first) &&
               (code_[value.type].op == OpTypeVector || follow(operands[1], word));
      }
      case OpConstantComposite:
      case OpCompositeConstruct:
        if (code_[value.type].op == OpTypeVector) return follow_joined(operands, word);
        return std::ranges::all_of(operands, [&](Id element) { return follow(element, word); });
      case OpVectorShuffle: {
        const std::uint32_t size = flow_.words_of(code_[value.type].operands[0]);
        return size != 0 && word / size + 2 < operands.size() &&
               follow_joined(operands.first(2), operands[2 + word / size] * size + word % size);
      }
      default: return false;
    }
  }

  /// Counts `word` through the parts, laid end to end.
  bool follow_joined(Operands parts, std::uint32_t word) {
    for (const Id part : parts) {
      if (covers(part, 0, word)) return follow(part, word);
      word -= flow_.words_of(code_[part].type);
    }
    return false;
  }

  bool follow_sum(Operands terms, std::uint32_t word) {
    return follow_offset(terms[0], word, multiple_of(terms[1])) ||
           follow_offset(terms[1], word, multiple_of(terms[0]));
  }

  /// Leaves no mark if `base` is not an address. Null is none, once it has an offset.
  bool follow_offset(Id base, std::uint32_t word, std::uint64_t multiple) {
    const auto [trail, origins, leads, step] =
        std::tuple(trail_.size(), trace_.origins.size(), leads_, trace_.step);
    if (follow(base, word) && leads_ != leads) {
      trace_.step = std::gcd(trace_.step, multiple);
      return true;
    }
    for (; trail_.size() > trail; trail_.pop_back()) visited_.erase(trail_.back());
    trace_.origins.resize(origins);
    trace_.step = step;
    leads_ = leads;
    return false;
  }

  /// A number that divides the value.
  std::uint64_t multiple_of(Id value, std::uint32_t depth = 4) const {
    if (const auto bits = code_.bits(value)) return *bits >> 63 != 0 ? 0 - *bits : *bits;
    if (depth == 0) return 1;
    const Operands operands = code_[value].operands;
    const auto of = [&](std::size_t i) { return multiple_of(operands[i], depth - 1); };
    switch (code_[value].op) {
      case OpBitcast:
      case OpUConvert:
      case OpSConvert:
      case OpSNegate: return of(0);
      case OpIMul: return of(0) * of(1);
      case OpIAdd: return std::gcd(of(0), of(1));
      case OpShiftLeftLogical: return of(0) << code_.bits(operands[1]).value_or(0) % 64;
      default: return 1;
    }
  }

  /// Whether `value`, placed at the word `first`, reaches over `word`.
  bool covers(Id value, std::uint32_t first, std::uint32_t word) const {
    return word >= first && word - first < flow_.words_of(code_[value].type);
  }

  const Code& code_;
  const ValueFlow& flow_;
  const std::function<bool(CellWord)>& accepts_;
  std::size_t& budget_;
  AddressTrace trace_;
  std::set<CellWord> visited_;
  /// `visited_`, in order.
  std::vector<CellWord> trail_;
  /// How often a path has reached memory, or joined another path.
  std::size_t leads_ = 0;
  std::uint32_t depth_ = 0;
};

}  // namespace

AddressTrace trace_address(const Code& code, const ValueFlow& flow, Id value, std::uint32_t word,
                           const std::function<bool(CellWord)>& accepts, std::size_t& budget) {
  return AddressTracer(code, flow, accepts, budget).run(value, word);
}

}  // namespace sinter::device
