// Checks only what passes rely on; spirv-val knows far more. Types that Sinter does not look into,
// such as cooperative matrices, pass wherever numbers do.

#include <algorithm>

#include "ir/constants.hpp"
#include "ir/kernels.hpp"
#include "ir/pointer_cast.hpp"
#include "ir/types.hpp"
#include "ir/verifier.hpp"
#include "support/failure.hpp"

namespace sinter::ir {
namespace {

class TypeChecker {
 public:
  TypeChecker(const Module& module, const Inst& inst) : module_(module), inst_(inst) {}

  void check() const {
    if (inst_.has(Trait::HasType)) require(is_type(inst_.type), "its result type is not a type");
    if (inst_.op == Op::Load) return check_access(inst_.type);
    if (inst_.op == Op::Store) return check_access(type_of(1));
    if (const char* signature = grammar::signature(inst_.op); *signature != '\0') {
      return check_signature(signature);
    }
    if (inst_.has(Trait::Type)) return check_type_declaration();
    inst_.is_access_chain() ? check_access_chain() : check_other();
  }

 private:
  [[gnu::noinline]] void check_other() const {
    switch (inst_.op) {
      case Op::CopyMemory:
        return require(is_pointer(module_[type_of(0)]) && is_pointer(module_[type_of(1)]),
                       "an operand is not a pointer");
      case Op::Variable: return check_variable();
      case Op::CopyObject: return expect(type_of(0), inst_.type);
      case Op::CompositeExtract: return expect(follow_literals(type_of(0)), inst_.type);
      case Op::CompositeInsert:
        expect(type_of(1), inst_.type);
        return expect(follow_literals(inst_.type), type_of(0));
      case Op::CompositeConstruct:
      case Op::ConstantComposite:
      case Op::SpecConstantComposite: return check_construct();
      case Op::VectorShuffle: return check_shuffle();
      case Op::VectorExtractDynamic: return check_dynamic_lane(inst_.type);
      case Op::VectorInsertDynamic:
        expect(type_of(0), inst_.type);
        return check_dynamic_lane(type_of(1));
      case Op::SampledImage:
        return require(module_[type_of(0)].op == Op::TypeImage &&
                           module_[type_of(1)].op == Op::TypeSampler &&
                           module_[inst_.type].op == Op::TypeSampledImage,
                       "it does not join an image and a sampler");
      case Op::Select: return check_select();
      case Op::Bitcast: return check_bitcast();
      case kPointerCast:
        return require(is_kernel(module_) || may_cast(module_, type_of(0), inst_.type),
                       "it changes what is pointed to");
      case Op::PtrAccessChain:
      case Op::InBoundsPtrAccessChain: return is_kernel(module_) ? check_access_chain() : void();
      case Op::Transpose:
      case Op::MatrixTimesScalar:
      case Op::VectorTimesMatrix:
      case Op::MatrixTimesVector:
      case Op::MatrixTimesMatrix: return check_matrix_op();
      case Op::ConstantTrue:
      case Op::ConstantFalse:
      case Op::SpecConstantTrue:
      case Op::SpecConstantFalse: return expect_scalar(inst_.type, ScalarKind::Bool);
      case Op::Constant:
      case Op::SpecConstant: return check_number();
      case Op::If: return expect_scalar(type_of(0), ScalarKind::Bool);
      case Op::Switch: return expect_scalar(type_of(0), ScalarKind::Int);
      case Op::Jump: return check_jump();
      case Op::Function: return check_function();
      case Op::FunctionCall: return check_call();
      case Op::ExtInst:
      case Op::ExtInstWithForwardRefsKHR:
        return require(module_[inst_.operand(0)].op == Op::ExtInstImport, "its set is no import");
      case Op::TypeForwardPointer: {
        const Inst& pointer = module_[inst_.operand(0)];
        return require(pointer.op == Op::Nop || is_address(module_, pointer),
                       "it names no pointer");
      }
      case Op::EntryPoint:
      case Op::ExecutionMode:
      case Op::ExecutionModeId:
        return require(module_[inst_.operand(0)].op == Op::Function, "it names no function");
      default: return;
    }
  }

  void require(bool holds, const char* problem) const {
    if (!holds) invalid("bad Op", grammar::name(inst_.op), ": ", problem);
  }
  void expect(Value type, Value wanted) const {
    require(type && type == wanted, "an operand or the result has the wrong type");
  }
  void expect_scalar(Value type, ScalarKind kind) const {
    const TypeFacts scalar = facts(module_, type);
    require(scalar.is_scalar() && scalar.kind == kind, "a scalar has the wrong type");
  }

  bool is_type(Value value) const { return module_[value].has(Trait::Type); }
  Value type_of(size_t operand) const {
    const Inst& inst = module_[inst_.operand(operand)];
    require(inst.type && inst.op != Op::Function, "an operand is not a value");
    return inst.type;
  }

  /// A number, or a collection of them, that nothing folds.
  bool is_foreign(Value type) const {
    const Inst& inst = module_[type];
    return facts(module_, type).has_opaque_part && inst.op != Op::TypeStruct &&
           inst.op != Op::TypeArray && inst.op != Op::TypeVoid && !is_pointer(inst) &&
           !is_handle(inst);
  }

  bool fits(char letter, Value type, Value previous) const {
    if (letter == '=') return type == inst_.type;
    const TypeFacts is = facts(module_, type);
    const bool lanes_agree = is.lanes == facts(module_, inst_.type).lanes;
    switch (letter) {
      case '^': return type == previous;
      case 'F': return lanes_agree && is.kind == ScalarKind::Float;
      case 'I': return lanes_agree && is.kind == ScalarKind::Int;
      case 'B': return lanes_agree && is.kind == ScalarKind::Bool;
      case 'w':
        return lanes_agree && is.kind == ScalarKind::Int &&
               is.width == facts(module_, previous).width;
      case 'n': return is.is_scalar() && is.kind == ScalarKind::Int;
      case 's': return type == scalar_type(module_, inst_.type);
      default: return scalar_type(module_, type) == inst_.type;
    }
  }

  [[gnu::noinline]] void check_signature(const char* signature) const {
    Value previous = inst_.type;
    bool all_fit = *signature == 'F' ? facts(module_, previous).kind == ScalarKind::Float
                                     : fits(*signature, previous, {});
    for (uint32_t i = 0; i < inst_.operand_count; ++i) {
      const Value type = type_of(i);
      all_fit = all_fit && fits(*++signature, type, previous);
      previous = type;
    }
    if (all_fit || is_foreign(inst_.type)) return;
    for (uint32_t i = 0; i < inst_.operand_count; ++i) {
      if (is_foreign(type_of(i))) return;
    }
    expect({}, {});
  }

  [[gnu::noinline]] void check_type_declaration() const {
    // The reader lets only a forward-declared pointer be used before it is defined.
    const auto is_part = [&](Value part) { return is_type(part) || module_[part].op == Op::Nop; };
    switch (inst_.op) {
      case Op::TypeVector: {
        const Op component = module_[inst_.operand(0)].op;
        return require(
            inst_.literal(0) != 0 && (component == Op::TypeBool || component == Op::TypeInt ||
                                      component == Op::TypeFloat),
            "it is not one or more scalars");
      }
      case Op::TypeMatrix:
        return require(module_[inst_.operand(0)].op == Op::TypeVector && inst_.literal(0) >= 2 &&
                           inst_.literal(0) <= kMaxLanes,
                       "it is not two to four vectors");
      case Op::TypeArray:
        expect_scalar(type_of(1), ScalarKind::Int);
        require(known_index(module_, inst_.operand(1)) != 0, "its length is zero");
        [[fallthrough]];
      case Op::TypeRuntimeArray:
      case Op::TypePointer:
      case Op::TypeImage:
      case Op::TypeSampledImage:
      case Op::TypeCooperativeMatrixKHR:
      case Op::TypeCooperativeMatrixNV:
      case Op::TypeVectorIdEXT:
      case Op::TypeNodePayloadArrayAMDX:
        return require(is_part(inst_.operand(0)), "an operand is not a type");
      case Op::TypeStruct:
      case Op::TypeFunction:
        return require(std::all_of(inst_.operands().begin(), inst_.operands().end(), is_part),
                       "an operand is not a type");
      default: return;
    }
  }

  void check_number() const {
    const Inst& type = module_[inst_.type];
    require(type.op == Op::TypeInt || type.op == Op::TypeFloat, "its type is not a number");
    require(inst_.literal_count == (uint64_t{type.literal(0)} + 31) / 32,
            "its value does not fit its type");
  }

  void check_access(Value accessed) const {
    const Inst& pointer = module_[type_of(0)];
    require(is_pointer(pointer), "its address is not a pointer");
    if (pointer.op == Op::TypePointer) expect(accessed, pointer.operand(0));
  }

  void check_variable() const {
    const Inst& pointer = module_[inst_.type];
    require(pointer.op == Op::TypePointer && pointer.storage_class() == inst_.storage_class(),
            "its type is not a pointer to its storage class");
    if (!inst_.initializer()) return;
    expect(type_of(0), pointer.operand(0));
    require(module_.is_global(inst_.initializer()), "its initializer is not a constant");
  }

  [[gnu::noinline]] void check_access_chain() const {
    const Inst& base = module_[type_of(0)];
    const Inst& result = module_[inst_.type];
    require(base.op == Op::TypePointer && result.op == Op::TypePointer &&
                base.storage_class() == result.storage_class(),
            "its base and result are not pointers to one storage class");
    Value type = base.operand(0);
    for (uint32_t i = 1; i < inst_.operand_count; ++i) {
      expect_scalar(type_of(i), ScalarKind::Int);
      if (i == 1 && is_pointer_chain(inst_.op)) continue;
      const bool in_struct = module_[type].op == Op::TypeStruct;
      const uint64_t index = in_struct ? known_bits(module_, inst_.operand(i)).value_or(~0ULL) : 0;
      type = member_type(module_, type, index);
      require(bool(type), "an index names no member");
    }
    expect(type, result.operand(0));
  }

  Value follow_literals(Value type) const {
    require(inst_.literal_count != 0, "it has no index");
    for (const uint32_t index : inst_.literals()) {
      const bool in_range = index < member_count(module_, type).value_or(UINT32_MAX);
      type = member_type(module_, type, index);
      require(in_range && type, "an index names no member");
    }
    return type;
  }

  [[gnu::noinline]] void check_construct() const {
    const bool takes_vectors =
        inst_.op == Op::CompositeConstruct && module_[inst_.type].op == Op::TypeVector;
    uint64_t members = 0;
    for (uint32_t i = 0; i < inst_.operand_count; ++i) {
      const Value type = type_of(i);
      if (takes_vectors) {
        expect(scalar_type(module_, type), scalar_type(module_, inst_.type));
        members += member_count(module_, type).value_or(1);
      } else {
        expect(type, member_type(module_, inst_.type, members++));
      }
    }
    const std::optional<uint32_t> count = member_count(module_, inst_.type);
    require(count ? members == *count : bool(member_type(module_, inst_.type, 0)),
            "it has the wrong number of members");
  }

  [[gnu::noinline]] void check_shuffle() const {
    if (is_foreign(inst_.type) || is_foreign(type_of(0)) || is_foreign(type_of(1))) return;
    uint32_t lanes = 0;
    for (const Value type : {type_of(0), type_of(1), inst_.type}) {
      require(facts(module_, type).is_vector(), "an operand or the result is not a vector");
      expect(scalar_type(module_, type), scalar_type(module_, inst_.type));
      lanes += facts(module_, type).lanes;
    }
    require(inst_.literal_count == facts(module_, inst_.type).lanes, "its lane count is wrong");
    lanes -= inst_.literal_count;
    for (const uint32_t lane : inst_.literals()) {
      require(lane < lanes || lane == UINT32_MAX, "a lane is out of range");
    }
  }

  [[gnu::noinline]] void check_dynamic_lane(Value lane_type) const {
    expect_scalar(type_of(inst_.operand_count - 1), ScalarKind::Int);
    if (is_foreign(type_of(0))) return;
    require(facts(module_, type_of(0)).is_vector(), "its operand is not a vector");
    expect(scalar_type(module_, type_of(0)), lane_type);
  }

  [[gnu::noinline]] void check_select() const {
    expect(type_of(1), inst_.type);
    expect(type_of(2), inst_.type);
    const TypeFacts condition = facts(module_, type_of(0));
    const bool lanes_fit =
        condition.is_scalar() || condition.lanes == facts(module_, inst_.type).lanes;
    require((condition.kind == ScalarKind::Bool && lanes_fit) || is_foreign(type_of(0)) ||
                is_foreign(inst_.type),
            "its condition does not fit");
  }

  [[gnu::noinline]] void check_bitcast() const {
    const TypeFacts from = facts(module_, type_of(0));
    const TypeFacts to = facts(module_, inst_.type);
    if (from.has_opaque_part || to.has_opaque_part) return;
    require(from.width > 1 && to.width > 1 && from.width * from.lanes == to.width * to.lanes,
            "it changes the number of bits");
  }

  struct Shape {
    Value scalar;
    uint32_t rows;
    /// Zero for a vector or a scalar.
    uint32_t columns;
    bool operator==(const Shape&) const = default;
  };

  Shape shape_of(Value type) const {
    const bool is_matrix = module_[type].op == Op::TypeMatrix;
    const Value column = is_matrix ? module_[type].operand(0) : type;
    return {scalar_type(module_, column), facts(module_, column).lanes,
            is_matrix ? module_[type].literal(0) : 0};
  }

  [[gnu::noinline]] void check_matrix_op() const {
    const Value last = type_of(inst_.operand_count - 1);
    if (is_foreign(inst_.type) || is_foreign(type_of(0)) || is_foreign(last)) return;
    const Shape a = shape_of(type_of(0));
    const Shape b = shape_of(last);
    const Shape result = shape_of(inst_.type);
    const Value scalar = result.scalar;
    bool fit = a.scalar == scalar && b.scalar == scalar &&
               facts(module_, scalar).kind == ScalarKind::Float;
    if (inst_.op == Op::Transpose) {
      fit = fit && a.columns != 0 && result == Shape{scalar, a.columns, a.rows};
    } else if (inst_.op == Op::MatrixTimesScalar) {
      fit = fit && a.columns != 0 && a == result && last == scalar;
    } else if (inst_.op == Op::VectorTimesMatrix) {
      fit = fit && a == Shape{scalar, b.rows, 0} && result == Shape{scalar, b.columns, 0};
    } else {
      fit = fit && a.columns == b.rows && result == Shape{scalar, a.rows, b.columns} &&
            (b.columns != 0) == (inst_.op == Op::MatrixTimesMatrix);
    }
    require(fit, "the shapes of its operands and result do not agree");
  }

  [[gnu::noinline]] void check_jump() const {
    const Values params = module_[inst_.target()].params;
    if (params.size() != inst_.operand_count) invalid("a jump has the wrong number of arguments");
    for (uint32_t i = 0; i < inst_.operand_count; ++i) {
      if (type_of(i) != module_[params[i]].type) invalid("a phi's input has the wrong type");
    }
  }

  [[gnu::noinline]] void check_function() const {
    const Inst& signature = module_[inst_.operand(0)];
    const Values params = module_[inst_.body()].params;
    require(signature.op == Op::TypeFunction && signature.operand_count == params.size() + 1,
            "its parameters do not match its type");
    expect(inst_.type, signature.operand(0));
    for (size_t i = 0; i < params.size(); ++i) {
      expect(module_[params[i]].type, signature.operand(i + 1));
    }
  }

  [[gnu::noinline]] void check_call() const {
    const Inst& callee = module_[inst_.callee()];
    require(callee.op == Op::Function, "its callee is not a function");
    const Values params = module_[callee.body()].params;
    require(params.size() == inst_.call_arguments().size(), "it has the wrong number of arguments");
    expect(inst_.type, callee.type);
    for (size_t i = 0; i < params.size(); ++i) expect(type_of(i + 1), module_[params[i]].type);
  }

  const Module& module_;
  const Inst& inst_;
};

}  // namespace

void check_types(const Module& module, const Inst& inst) { TypeChecker(module, inst).check(); }

}  // namespace sinter::ir
