// glslang returns a structured buffer by copying all of it, which cannot be done to something of
// unknown length. HLSL means a reference, so each such value becomes a pointer, as DXC has it:
//
//     var v : Buffer;  store v, (load b);  load v[i]
//     =>  var v : ptr<Buffer>;  store v, (cast b);  load (load v)[i]

#include <vector>

#include "hlsl/steps.hpp"
#include "ir/builder.hpp"
#include "ir/constants.hpp"
#include "ir/pointer_cast.hpp"
#include "ir/walk.hpp"
#include "support/failure.hpp"

namespace sinter::hlsl {
namespace {

using namespace ir;

class BufferReferrer {
 public:
  explicit BufferReferrer(Module& module) : module_(module) {}

  void run() {
    for_each_function(module_, [&](Value value, const Inst& function) {
      if (!retype(value)) return;
      const Values old = module_[function.operand(0)].operands();
      std::vector<Value> signature(old.begin(), old.end());
      signature[0] = function.type;
      module_.set_operand(value, 0, module_.intern({Op::TypeFunction, {}, signature}));
    });
    ir::rewrite(module_, [&](Value value, const Inst& inst) { visit(value, inst); });
  }

 private:
  Value local_pointer(Value pointee) {
    return pointer_type(module_, grammar::StorageClass::Function, pointee);
  }

  /// Makes a reference of `value`, if it is a buffer.
  bool retype(Value value) {
    if (!is_unsized(module_, module_[value].type)) return false;
    module_.edit(value).type = local_pointer(module_[value].type);
    references_.insert(value);
    return true;
  }

  void visit(Value value, const Inst& inst) {
    builder_.move_before(value);
    if (inst.op == Op::Variable && is_unsized(module_, pointee_of(module_, value))) {
      module_.define(value, {Op::Variable, local_pointer(inst.type), {}, inst.literals()});
      holders_.insert(value);
      return;
    }
    if (inst.op == Op::CompositeExtract && references_.contains(inst.operand(0))) {
      const bool is_array = module_[inst.type].op == Op::TypeRuntimeArray;
      return is_array ? finish_copy(value, inst) : read_in_place(value, inst);
    }
    if (inst.op == Op::Store &&
        module_[module_[inst.stored_value()].type].op == Op::TypeRuntimeArray) {
      return module_[inst.stored_value()].op == Op::Undef ? module_.remove(value) : refuse();
    }
    const bool is_reference = retype(value);
    const bool is_whole_access =
        (inst.op == Op::Load || inst.op == Op::Store) && holders_.contains(inst.pointer());
    for (uint32_t i = is_whole_access ? 1 : 0; i < inst.operand_count; ++i) {
      mend_operand(value, i, is_reference || is_whole_access || inst.op == Op::ReturnValue);
    }
    if (is_reference && !is_whole_access && (inst.op == Op::Load || inst.op == Op::CopyLogical)) {
      module_.define(value, {kPointerCast, inst.type, {inst.operand(0)}});
    }
  }

  void mend_operand(Value user, uint32_t index, bool takes_reference) {
    const Value operand = module_[user].operand(index);
    const Inst& inst = module_[operand];
    if (holders_.contains(operand)) return module_.set_operand(user, index, builder_.load(operand));
    if (inst.op == Op::Function) return;
    const bool is_stray = is_unsized(module_, inst.type);
    if (is_stray && takes_reference && is_undefined(inst)) {
      module_.set_operand(user, index, make_undef(module_, local_pointer(inst.type)));
    } else if (is_stray || (references_.contains(operand) && !takes_reference)) {
      refuse();
    }
  }

  void read_in_place(Value value, const Inst& extract) {
    std::vector<Value> operands = {extract.operand(0)};
    for (const uint32_t index : extract.literals()) operands.push_back(make_uint(module_, index));
    const Value part = builder_.build(Op::AccessChain, local_pointer(extract.type), operands);
    module_.define(value, {Op::Load, extract.type, {part}});
  }

  /// Before SPIR-V 1.4, the copy goes member by member: there is an extract of the source's array
  /// and a chain into the target, though not always a store.
  void finish_copy(Value value, const Inst& extract) {
    const Inst& next = module_[extract.next];
    if (!next.is_access_chain() || !holders_.contains(next.pointer())) refuse();
    const Value type = pointee_of(module_, next.pointer());
    builder_.store(next.pointer(), builder_.insert({kPointerCast, type, {extract.operand(0)}}));
    module_.replace(value, make_undef(module_, extract.type));
  }

  [[noreturn]] static void refuse() {
    invalid("cannot legalise: a buffer of unknown length is copied");
  }

  Module& module_;
  Builder builder_{module_};
  /// The values that were buffers, and the variables that held them.
  IdSet<Value> references_;
  IdSet<Value> holders_;
};

}  // namespace

void refer_to_buffers(Module& module) {
  if (module.may_have(Op::TypeRuntimeArray)) BufferReferrer(module).run();
}

}  // namespace sinter::hlsl
