#include <algorithm>
#include <map>

#include "eval/numbers.hpp"
#include "ir/constants.hpp"
#include "ir/declarations.hpp"
#include "preamble/cpu/program.hpp"
#include "preamble/lanes.hpp"
#include "support/failure.hpp"
#include "support/stack.hpp"

namespace sinter::preamble::cpu {
namespace {

using namespace ir;
using Kind = Step::Kind;

std::optional<Kind> quick_kind(Op op) {
  switch (op) {
    case Op::FAdd: return Kind::Add;
    case Op::FSub: return Kind::Subtract;
    case Op::FMul: return Kind::Multiply;
    case Op::FDiv: return Kind::Divide;
    case Op::Select: return Kind::Select;
    default: return std::nullopt;
  }
}

[[noreturn]] void refuse(Op op) {
  unsupported("the CPU cannot run this preamble: it has ", grammar::name(op));
}

class Compiler {
 public:
  explicit Compiler(const ir::Module& module) : module_(module) {}

  Program run() {
    const std::vector<Value> entries = declarations_of(module_, Op::EntryPoint);
    if (entries.empty() ||
        module_[entries.back()].execution_model() != grammar::ExecutionModel::GLCompute) {
      invalid("this is not a preamble: it is no compute shader");
    }
    add_register(0);
    for (const Value value : module_.insts(Section::Globals)) add_global(value, module_[value]);
    body_ = module_[module_[entries.back()].entry_function()].body();
    add_region(body_);
    land(body_);
    if (!block_ || buffers_.contains(*block_)) {
      invalid("this is not a preamble: it has no buffer that it only writes");
    }
    return std::move(program_);
  }

 private:
  uint32_t add_register(uint32_t bits = 0) {
    program_.registers.push_back(bits);
    return static_cast<uint32_t>(program_.registers.size() - 1);
  }
  uint32_t add_step(Step step) {
    program_.steps.push_back(step);
    return static_cast<uint32_t>(program_.steps.size() - 1);
  }
  uint32_t add_result(Kind kind, uint32_t a, uint32_t b, uint32_t c = 0) {
    return program_.steps[add_step({kind, add_register(), a, b, c})].result;
  }

  /// Gives `value` the registers that `make(lane)` returns.
  template <class Make>
  void define(Value value, Make make) {
    const uint32_t count = words_in(module_, value);
    if (count == 0) refuse(module_[value].op);
    const auto first = static_cast<uint32_t>(lanes_.size());
    for (uint32_t lane = 0; lane < count; ++lane) lanes_.push_back(make(lane));
    first_lane_[value] = first + 1;
  }

  /// A scalar stands for itself in every lane.
  uint32_t register_of(Value value, uint32_t lane) const {
    const uint32_t count = words_in(module_, value);
    if (first_lane_.get(value) == 0 || (count > 1 && lane >= count)) refuse(module_[value].op);
    return lanes_[first_lane_.get(value) - 1 + (count == 1 ? 0 : lane)];
  }

  void add_global(Value value, const Inst& inst) {
    if (inst.op == Op::TypeImage) unsupported("the CPU cannot run a preamble that reads an image");
    if (word_count(module_, inst.type) == 0 || !(is_constant(inst) || inst.op == Op::Undef)) return;
    define(value, [&](uint32_t lane) {
      if (inst.operand_count == 0) {
        return add_register(static_cast<uint32_t>(known_bits(module_, value).value_or(0)));
      }
      const analysis::Lane source = analysis::source_of(module_, inst.spec(), lane);
      return register_of(source.value, source.index);
    });
  }

  /// Sends the jumps to `label` to the next step.
  void land(RegionId label) {
    for (const uint32_t jump : jumps_[label]) {
      program_.steps[jump].result = static_cast<uint32_t>(program_.steps.size());
    }
  }

  void add_region(RegionId region) {
    if (stack_is_low()) return on_fresh_stack([&] { add_region(region); });
    for (const Value value : module_.insts(region)) {
      const Inst& inst = module_[value];
      switch (inst.op) {
        case Op::If:
        case Op::Scope: add_construct(inst); break;
        case Op::Jump: add_jump(inst); break;
        case Op::Return:
        case Op::Unreachable: jumps_[body_].push_back(add_step({Kind::Jump})); break;
        case Op::AccessChain:
        case Op::InBoundsAccessChain: break;
        case Op::Load: add_load(value); break;
        case Op::Store: add_store(inst); break;
        case Op::ArrayLength: add_length(value, inst); break;
        default: add_operation(value, inst); break;
      }
    }
  }

  void add_construct(const Inst& inst) {
    for (const Value result : module_[inst.merge()].params) {
      define(result, [&](uint32_t /*lane*/) { return add_register(); });
    }
    if (inst.op == Op::If) {
      const uint32_t skip = add_step({Kind::JumpUnless, 0, register_of(inst.condition(), 0)});
      jumps_[module_.second_region(inst)].push_back(skip);
    }
    for (const RegionId region : module_.regions(inst)) {
      land(region);
      add_region(region);
    }
    land(inst.merge());
  }

  void add_jump(const Inst& jump) {
    for (const Value param : module_[jump.target()].params) {
      for (uint32_t lane = 0; lane < words_in(module_, param); ++lane) {
        add_step({Kind::Copy, register_of(param, lane),
                  register_of(jump.operand(module_[param].position()), lane)});
      }
    }
    jumps_[jump.target()].push_back(add_step({Kind::Jump}));
  }

  Address address_of(Value value) {
    const std::optional<Address> address = addresses_.find(value);
    if (!address) unsupported("the CPU cannot run this preamble: it uses memory that is no buffer");
    return *address;
  }

  uint32_t index_of(Resource buffer) {
    const auto [at, is_new] = buffers_.emplace(buffer, program_.buffers.size());
    if (is_new) program_.buffers.push_back(buffer);
    return at->second;
  }

  uint32_t offset_of(const Address& address, uint32_t lane) const {
    return static_cast<uint32_t>(std::min(address.offset_of(module_, lane), kUnbounded));
  }

  void add_load(Value value) {
    const Address address = address_of(value);
    uint32_t further = 0;
    for (const auto& [index, stride] : address.indices) {
      further = add_result(Kind::Index, further, register_of(index, 0), stride);
    }
    define(value, [&](uint32_t lane) {
      return add_result(further == 0 ? Kind::Load : Kind::LoadIndexed, index_of(address.buffer),
                        offset_of(address, lane), further);
    });
  }

  void add_store(const Inst& store) {
    const Address address = address_of(store.pointer());
    const uint32_t count = words_in(module_, store.stored_value());
    if (!block_) block_ = address.buffer;
    if (count == 0 || !address.indices.empty() || address.buffer != block_) refuse(store.op);
    for (uint32_t lane = 0; lane < count; ++lane) {
      const uint32_t offset = offset_of(address, lane);
      if (offset >= kMaxPreambleBytes) refuse(store.op);
      add_step({Kind::Store, 0, register_of(store.stored_value(), lane), offset});
      program_.block_bytes = std::max(program_.block_bytes, offset + 4);
    }
  }

  void add_length(Value value, const Inst& inst) {
    const std::optional<Addresses::Tail> tail = addresses_.find_tail(inst);
    if (!tail) refuse(inst.op);
    define(value, [&](uint32_t /*lane*/) {
      return add_result(Kind::Length, index_of(tail->buffer), tail->offset, tail->stride);
    });
  }

  void add_operation(Value value, const Inst& inst) {
    if (analysis::moves_lanes(module_, inst.spec())) {
      define(value, [&](uint32_t lane) {
        const analysis::Lane source = analysis::source_of(module_, inst.spec(), lane);
        return source.value ? register_of(source.value, source.index) : 0;
      });
    } else if (analysis::is_lanewise(module_, inst)) {
      define(value, [&](uint32_t lane) { return add_lane(inst, lane); });
    } else if (is_whole_operation(inst.op) && inst.operand_count <= 4) {
      const uint32_t first = add_compute(inst, std::nullopt);
      define(value, [&](uint32_t lane) { return lane == 0 ? first : add_register(); });
    } else {
      refuse(inst.op);
    }
  }

  uint32_t add_lane(const Inst& inst, uint32_t lane) {
    const auto operand = [&](uint32_t i) {
      return i < inst.operand_count ? register_of(inst.operand(i), lane) : 0;
    };
    if (inst.op == Op::Bitcast) return operand(0);
    const std::optional<Kind> kind = quick_kind(analysis::lane_op(inst.op));
    return kind ? add_result(*kind, operand(0), operand(1), operand(2)) : add_compute(inst, lane);
  }

  /// Of one lane, or else of the whole. Returns the first register of the result.
  uint32_t add_compute(const Inst& inst, std::optional<uint32_t> only) {
    const auto shape = [&](Value type) {
      if (word_count(module_, type) == 0) refuse(inst.op);
      return eval::shape_of(module_, only ? lane_type(module_, type) : type)
          .value_or(eval::Shape());
    };
    const auto first_argument = static_cast<uint32_t>(program_.arguments.size());
    Signature& signature = program_.signatures.emplace_back(Signature{inst.op, shape(inst.type)});
    for (const Value operand : inst.operands()) {
      signature.operands.push_back(shape(module_[operand].type));
      for (uint32_t lane = 0; lane < (only ? 1 : words_in(module_, operand)); ++lane) {
        program_.arguments.push_back(register_of(operand, only.value_or(lane)));
      }
    }
    return add_result(Kind::Compute, static_cast<uint32_t>(program_.signatures.size() - 1),
                      first_argument);
  }

  const ir::Module& module_;
  Addresses addresses_{module_};
  Program program_;
  RegionId body_;
  /// The register of every lane. Each value has one more than the index of its first.
  std::vector<uint32_t> lanes_;
  IdMap<Value, uint32_t> first_lane_;
  IdMap<RegionId, std::vector<uint32_t>> jumps_;
  std::map<Resource, uint32_t> buffers_;
  std::optional<Resource> block_;
};

}  // namespace

Program compile(const ir::Module& shader) { return Compiler(shader).run(); }

}  // namespace sinter::preamble::cpu
