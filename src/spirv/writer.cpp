#include "spirv/writer.hpp"

#include <vector>

#include "ir/constants.hpp"
#include "ir/debug_info.hpp"
#include "ir/decorations.hpp"
#include "ir/pointer_cast.hpp"
#include "spirv/emitter.hpp"
#include "spirv/function_writer.hpp"
#include "spirv/legalize_composites.hpp"
#include "spirv/legalize_exits.hpp"
#include "spirv/legalize_indices.hpp"
#include "spirv/legalize_interfaces.hpp"

namespace sinter::spirv {
namespace {

using namespace ir;
using ir::Module;

class ModuleWriter {
 public:
  ModuleWriter(const Module& module, Value zero) : module_(module), emitter_(module), zero_(zero) {}

  std::vector<uint32_t> run() {
    body_.reserve(size_t{6} * module_.value_count());
    // Whatever can be named before its definition gets its id now.
    for (const Section part : kSections) {
      for (const Value value : module_.insts(part)) {
        if (module_[value].has(Trait::HasResult)) emitter_.give_id(value);
      }
    }
    for (const Value value : module_.insts(Section::Globals)) write_global(value);
    FunctionWriter functions(module_, emitter_, body_, zero_);
    for (const Value value : module_.insts(Section::Functions)) {
      module_[value].op == Op::Function ? functions.write(value) : write_global(value);
    }
    write_head();
    if (emitter_.id_bound() > kMaxIdBound) unsupported("the output needs too many ids");
    return join({&head_, &emitter_.names(), &processes_, &emitter_.decorations(), &body_});
  }

 private:
  void write_global(Value value) {
    const Inst& inst = module_[value];
    emitter_.set_line(body_, module_[inst.location].line);
    if (debug_op(module_, inst.spec())) mend_weak_operands(inst);
    emitter_.emit(body_, value);
  }

  /// A debug record whose variable or function is gone names DebugInfoNone instead.
  void mend_weak_operands(const Inst& record) {
    for (const Value operand : record.operands()) {
      if (emitter_.id(operand) != 0) continue;
      if (info_none_ == 0) {
        info_none_ = emitter_.fresh_id();
        const auto number = static_cast<uint32_t>(DebugOp::DebugInfoNone);
        emitter_.encode(body_, {Op::ExtInst, record.type, {record.operand(0)}, {number}},
                        info_none_);
      }
      emitter_.set_id(operand, info_none_);
    }
  }

  void write_imports() {
    for (const Emitter::Import& set : emitter_.imports()) {
      if (set.id == 0) continue;
      std::vector<uint32_t> name;
      encode_string(set.name, name);
      emitter_.encode(head_, {Op::ExtInstImport, {}, {}, name}, set.id);
    }
  }

  void write_head() {
    for (const Value value : module_.insts(Section::Header)) {
      if (module_[value].op == Op::MemoryModel) write_imports();
      emitter_.emit(head_, value);
    }
    for (const Value value : module_.insts(Section::Sources)) {
      emitter_.emit(module_[value].op == Op::ModuleProcessed ? processes_ : head_, value);
    }
  }

  std::vector<uint32_t> join(std::initializer_list<const Stream*> streams) const {
    size_t size = kHeaderWords;
    for (const Stream* stream : streams) size += stream->size();
    std::vector<uint32_t> words;
    words.reserve(size);
    words.assign({kMagic, module_.version, module_.generator, emitter_.id_bound(), 0});
    for (const Stream* stream : streams) {
      words.insert(words.end(), stream->words().begin(), stream->words().end());
    }
    return words;
  }

  const Module& module_;
  Emitter emitter_;
  Value zero_;
  Stream head_;
  Stream processes_;
  Stream body_;
  uint32_t info_none_ = 0;
};

}  // namespace

std::vector<uint32_t> write(Module& module) {
  refuse_pointer_casts(module);
  legalize_indices(module);
  legalize_composites(module);
  legalize_interfaces(module);
  const Value zero = legalize_exits(module) ? make_uint(module, 0) : Value();
  return ModuleWriter(module, zero).run();
}

}  // namespace sinter::spirv
