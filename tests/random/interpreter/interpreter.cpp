// Control flow, memory and cooperation.
//
// The invocations that are least far on run the next instruction together. With blocks in
// structured order, a construct's merge after its body, that reconverges them at every merge.
#include "interpreter.hpp"

#include <spirv/unified1/GLSL.std.450.h>

#include <algorithm>

#include "code.hpp"
#include "registers.hpp"
#include "scalar.hpp"

namespace sinter::random {
namespace {

constexpr std::size_t kMaxSteps = 5'000'000;

struct Invocation {
  Word index;
  Registers values;
  /// The position of each call in progress, then of the next instruction. Empty once finished.
  std::vector<Word> stack = {};
  /// The current block of each function in progress.
  std::vector<Id> blocks = {};
};

using Group = std::vector<Invocation*>;

/// The operation of an atomic or of a subgroup reduction.
Cell combine(spv::Op op, Cell a, Cell b) {
  const Scalars operands = {{{a}, {b}}};
  switch (op) {
    case spv::OpAtomicExchange: return b;
    case spv::OpAtomicIAdd:
    case spv::OpGroupNonUniformIAdd: return evaluate_core(spv::OpIAdd, 32, operands);
    case spv::OpAtomicISub: return evaluate_core(spv::OpISub, 32, operands);
    case spv::OpAtomicAnd:
    case spv::OpGroupNonUniformAll: return evaluate_core(spv::OpBitwiseAnd, 32, operands);
    case spv::OpAtomicOr:
    case spv::OpGroupNonUniformAny: return evaluate_core(spv::OpBitwiseOr, 32, operands);
    case spv::OpAtomicXor:
    case spv::OpGroupNonUniformBitwiseXor: return evaluate_core(spv::OpBitwiseXor, 32, operands);
    case spv::OpAtomicSMin: return evaluate_glsl(GLSLstd450SMin, 32, operands);
    case spv::OpAtomicUMin: return evaluate_glsl(GLSLstd450UMin, 32, operands);
    case spv::OpAtomicUMax:
    case spv::OpGroupNonUniformUMax: return evaluate_glsl(GLSLstd450UMax, 32, operands);
    default: unsupported("opcode " + std::to_string(op));
  }
}

void run_subgroup_operation(const Instruction& instruction, const Group& group) {
  const spv::Op op = instruction.op;
  const Id value = instruction.operands.back();
  const Word scan = instruction.operands.size() == 3 ? instruction.operands[1] : 0;
  for (Invocation* self : group) {
    Cell& result = self->values[instruction.result][0];
    result = {op == spv::OpGroupNonUniformAll ? 1U : 0U, true};
    if (op == spv::OpGroupNonUniformElect) {
      result.bits = self == group[0] ? 1 : 0;
    } else if (op == spv::OpGroupNonUniformBroadcastFirst) {
      result = group[0]->values[value][0];
    } else {
      for (Invocation* other : group) {
        if (scan == spv::GroupOperationExclusiveScan && other == self) break;
        result = combine(op, result, other->values[value][0]);
        if (scan == spv::GroupOperationInclusiveScan && other == self) break;
      }
    }
  }
}

class Machine {
 public:
  Machine(std::span<const Word> spirv, std::span<const Word> buffer,
          const InterpreterOptions& options)
      : code_(spirv, static_cast<Word>(buffer.size())),
        options_(options),
        memory_(code_.memory_cells()),
        buffer_words_(buffer.size()) {
    for (std::size_t i = 0; i < buffer.size(); ++i) memory_[i] = {buffer[i], true};
    for (Word i = 0; i < code_.invocations(); ++i) {
      start(invocations_.emplace_back(Invocation{i, Registers(code_)}));
    }
  }

  std::vector<Word> run() {
    for (std::size_t steps = 0; step(); ++steps) {
      if (steps == kMaxSteps) undefined_behaviour("the shader does not end");
    }
    std::vector<Word> buffer;
    for (const Cell& cell : std::span(memory_).first(buffer_words_)) {
      if (!cell.defined) undefined_behaviour("an undefined value is left in the buffer");
      buffer.push_back(static_cast<Word>(cell.bits));
    }
    return buffer;
  }

 private:
  /// Runs the constants and the global variables.
  void start(Invocation& self) {
    for (Word position = 0; code_[position].op != spv::OpFunction; ++position) {
      const Instruction& instruction = code_[position];
      if (instruction.type == 0) continue;
      if (options_.executed) options_.executed->insert(instruction.op);
      execute(instruction, self);
      if (options_.invert_spec_constants && instruction.op >= spv::OpSpecConstantTrue &&
          instruction.op <= spv::OpSpecConstant) {
        Cell& cell = self.values[instruction.result][0];
        cell = integer_cell(~cell.bits, code_.layout(instruction.type).width);
      }
    }
    self.stack = {code_.position(code_.entry_point())};
    self.blocks = {0};
  }

  bool step() {
    group_.clear();
    for (Invocation& each : invocations_) {
      if (each.stack.empty()) continue;
      if (!group_.empty() && each.stack < group_[0]->stack) group_.clear();
      if (group_.empty() || each.stack == group_[0]->stack) group_.push_back(&each);
    }
    if (group_.empty()) return false;
    const Instruction& instruction = code_[group_[0]->stack.back()];
    if (options_.executed) options_.executed->insert(instruction.op);
    if (instruction.op == spv::OpControlBarrier && group_.size() != invocations_.size()) {
      undefined_behaviour("only some invocations reach a barrier");
    }
    const bool together = instruction.op >= spv::OpGroupNonUniformElect &&
                          instruction.op <= spv::OpGroupNonUniformQuadSwap;
    if (together) run_subgroup_operation(instruction, group_);
    for (Invocation* self : group_) {
      if (transfer_control(instruction, *self)) continue;
      if (!together) execute(instruction, *self);
      ++self->stack.back();
    }
    return true;
  }

  bool transfer_control(const Instruction& instruction, Invocation& self) {
    const auto in = instruction.operands;
    switch (instruction.op) {
      case spv::OpBranch: jump(self, in[0]); break;
      case spv::OpBranchConditional: jump(self, in[self.values.decisive(in[0]) ? 1 : 2]); break;
      case spv::OpSwitch: jump(self, switch_target(self, in)); break;
      case spv::OpFunctionCall: call(self, in); break;
      case spv::OpReturn:
      case spv::OpReturnValue:
        self.stack.pop_back();
        self.blocks.pop_back();
        if (self.stack.empty()) break;
        if (!in.empty()) assign(self.values[code_[self.stack.back()].result], self.values[in[0]]);
        ++self.stack.back();
        break;
      case spv::OpUnreachable: undefined_behaviour("OpUnreachable is reached");
      default: return false;
    }
    return true;
  }

  Id switch_target(Invocation& self, std::span<const Word> in) const {
    const Word width = code_.layout_of(in[0]).width;
    const std::uint64_t selector = self.values.decisive(in[0]);
    const std::size_t words = width == 64 ? 2 : 1;
    for (auto rest = in.subspan(2); !rest.empty(); rest = rest.subspan(words + 1)) {
      // In a narrower switch the label lands in bits that are cut off.
      if (integer_cell(rest[0] | std::uint64_t{rest[1]} << 32, width).bits == selector) {
        return rest[words];
      }
    }
    return in[1];
  }

  void call(Invocation& self, std::span<const Word> in) const {
    Word position = code_.position(in[0]);
    self.stack.push_back(position);
    self.blocks.push_back(0);
    for (const Id argument : in.subspan(1)) {
      do ++position;
      while (code_[position].op != spv::OpFunctionParameter);
      assign(self.values[code_[position].result], self.values[argument]);
    }
  }

  /// The target's phis all read before any of them writes.
  void jump(Invocation& self, Id label) {
    self.stack.back() = code_.position(label);
    const auto for_each_phi = [&](auto visit) {
      for (Word position = self.stack.back() + 1;; ++position) {
        const Instruction& next = code_[position];
        if (next.op == spv::OpPhi) visit(next);
        if (next.op != spv::OpPhi && next.op != spv::OpLine && next.op != spv::OpNoLine) return;
      }
    };
    incoming_.clear();
    for_each_phi([&](const Instruction& phi) {
      std::size_t i = 0;
      while (phi.operands[i + 1] != self.blocks.back()) i += 2;
      const auto cells = self.values[phi.operands[i]];
      incoming_.insert(incoming_.end(), cells.begin(), cells.end());
    });
    std::span<const Cell> rest = incoming_;
    for_each_phi([&](const Instruction& phi) {
      const auto cells = self.values[phi.result];
      assign(cells, rest.first(cells.size()));
      rest = rest.subspan(cells.size());
    });
  }

  void execute(const Instruction& instruction, Invocation& self) {
    const auto in = instruction.operands;
    Registers& values = self.values;
    switch (instruction.op) {
      case spv::OpLabel: self.blocks.back() = instruction.result; break;
      case spv::OpFunction:
      case spv::OpFunctionParameter:
      case spv::OpPhi:
      case spv::OpSelectionMerge:
      case spv::OpLoopMerge:
      case spv::OpLine:
      case spv::OpNoLine:
      case spv::OpControlBarrier: break;
      case spv::OpVariable: create_variable(instruction, self); break;
      case spv::OpLoad: assign(values[instruction.result], pointee(self, in[0])); break;
      case spv::OpStore: assign(pointee(self, in[0]), values[in[1]]); break;
      case spv::OpCopyMemory: assign(pointee(self, in[0]), pointee(self, in[1])); break;
      case spv::OpAccessChain:
      case spv::OpInBoundsAccessChain: {
        Code::Part part = {code_.layout_of(in[0]).parts[0],
                           static_cast<Word>(values.decisive(in[0]))};
        for (const Id index : in.subspan(1)) part = code_.part(part, values.decisive(index));
        values[instruction.result][0] = {part.offset, true};
        break;
      }
      default:
        if (instruction.op >= spv::OpAtomicExchange && instruction.op <= spv::OpAtomicXor) {
          atomic(instruction, self);
        } else {
          values.compute(instruction);
        }
    }
  }

  void create_variable(const Instruction& variable, Invocation& self) {
    self.values[variable.result][0] = {code_.address(variable.result, self.index), true};
    const auto cells = pointee(self, variable.result);
    if (variable.operands.size() > 1) {
      assign(cells, self.values[variable.operands[1]]);
    } else if (variable.result == code_.invocation_index()) {
      cells[0] = {self.index, true};
    } else if (variable.operands[0] == spv::StorageClassFunction) {
      std::fill(cells.begin(), cells.end(), Cell{});
    }
  }

  void atomic(const Instruction& instruction, Invocation& self) {
    const auto in = instruction.operands;
    Cell& cell = pointee(self, in[0])[0];
    self.values[instruction.result][0] = cell;
    if (instruction.op != spv::OpAtomicCompareExchange) {
      cell = combine(instruction.op, cell, self.values[in.back()][0]);
    } else if (cell.bits == self.values.decisive(in.back())) {
      cell = self.values[in[in.size() - 2]][0];
    }
  }

  std::span<Cell> pointee(Invocation& self, Id pointer) {
    return std::span(memory_).subspan(self.values.decisive(pointer),
                                      code_.layout(code_.layout_of(pointer).parts[0]).cells);
  }

  static void assign(std::span<Cell> to, std::span<const Cell> from) {
    std::copy(from.begin(), from.end(), to.begin());
  }

  Code code_;
  InterpreterOptions options_;
  std::vector<Cell> memory_;
  std::size_t buffer_words_;
  std::vector<Invocation> invocations_;
  Group group_;
  std::vector<Cell> incoming_;
};

}  // namespace

Result<std::vector<Word>> interpret(std::span<const Word> spirv, std::span<const Word> buffer,
                                    const InterpreterOptions& options) {
  try {
    return Machine(spirv, buffer, options).run();
  } catch (const Error& error) {
    return error;
  }
}

}  // namespace sinter::random
