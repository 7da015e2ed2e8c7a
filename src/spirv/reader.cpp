#include "spirv/reader.hpp"

#include <algorithm>
#include <cstring>
#include <utility>
#include <vector>

#include "ir/debug_info.hpp"
#include "ir/declarations.hpp"
#include "ir/decorations.hpp"
#include "ir/kernels.hpp"
#include "ir/placement.hpp"
#include "ir/verifier.hpp"
#include "sinter/sinter.hpp"
#include "spirv/binary.hpp"
#include "spirv/decoration_groups.hpp"
#include "spirv/function_reader.hpp"
#include "spirv/mend_kernels.hpp"
#include "spirv/structure/convergence.hpp"
#include "spirv/structure/goto_reader.hpp"
#include "support/small_vector.hpp"

namespace sinter::spirv {
namespace {

using ir::Inst;
using ir::InstSpec;
using ir::Section;
using ir::Value;

uint32_t swap_bytes(uint32_t word) {
  return word << 24 | (word & 0xFF00) << 8 | (word >> 8 & 0xFF00) | word >> 24;
}

/// The module's words in the host's order, with a sound header and whole instructions.
std::vector<uint32_t> framed_words(std::span<const std::byte> bytes) {
  if (bytes.empty()) invalid("the input is empty");
  if (bytes.size() > kMaxModuleBytes) {
    invalid("the module is larger than the limit of ", kMaxModuleBytes >> 20, " MiB");
  }
  std::vector<uint32_t> words((bytes.size() + 3) / 4);
  std::memcpy(words.data(), bytes.data(), bytes.size());
  if (words[0] == swap_bytes(kMagic)) {
    std::transform(words.begin(), words.end(), words.begin(), swap_bytes);
  }
  if (words[0] != kMagic) invalid("not SPIR-V: the magic number is wrong");
  if (bytes.size() % 4 != 0) invalid("the module is truncated: its size is not a multiple of 4");
  if (words.size() < kHeaderWords) invalid("the module is truncated within its header");
  for (size_t at = kHeaderWords; at < words.size(); at += words[at] >> 16) {
    if (words[at] >> 16 == 0) invalid("the instruction at word ", at, " has no length");
    if (words[at] >> 16 > words.size() - at) {
      invalid("the module is truncated within the instruction at word ", at);
    }
  }
  const uint32_t version = words[1];
  if ((version & 0xFF0000FF) != 0 || version < 0x10000) invalid("the version number is malformed");
  if (version > kNewestVersion) {
    unsupported("SPIR-V ", version >> 16, ".", version >> 8 & 0xFF, " is newer than 1.6");
  }
  if (words[3] == 0) invalid("the id bound is zero");
  if (words[3] > kMaxIdBound) invalid("the id bound is past the limit of ", kMaxIdBound);
  return words;
}

class ModuleReader {
 public:
  ModuleReader(ir::Module& module, const std::vector<uint32_t>& words)
      : module_(module),
        decoder_(module, words[3]),
        at_(words.data() + kHeaderWords),
        end_(words.data() + words.size()) {
    module.version = words[1];
    module.generator = words[2];
    module.expect_values(words.size() / 2);
  }

  /// A kernel has no merge instructions to rely on, so it is always structurised.
  void run(bool structurizes) {
    for (; at_ != end_; at_ = at_.next()) read_top_level(at_.op());
    declare_early_ones();
    check_header();
    if (structurizes || ir::is_kernel(module_)) {
      mark_convergent_blocks(decoder_, graph_, bodies_);
      read_bodies<GotoReader>();
    } else {
      read_bodies<FunctionReader>();
    }
    decoder_.check_all_defined();
    for (const Value user : forward_users_) check_forward_user(user);
    if (ir::is_kernel(module_)) mend_kernel(module_);
  }

 private:
  template <class Reader>
  void read_bodies() {
    Reader reader(module_, decoder_, graph_);
    for (const Body& body : bodies_) reader.read(body);
  }

  void read_top_level(Op op) {
    if (grammar::has(op, Trait::Declaration) || op == Op::Variable) return read_declaration(op);
    if (ir::is_annotation(op)) return annotate(at_.word(0), decoder_.decode_annotation(at_, op));
    switch (op) {
      case Op::Nop: return;
      case Op::Line: location_ = module_.add_location({read_line(module_, decoder_, at_)}); return;
      case Op::NoLine: location_ = {}; return;
      case Op::DecorationGroup: define(op); return;
      case Op::GroupDecorate:
      case Op::GroupMemberDecorate:
        check_before_types(op);
        return group_applications_.push_back(at_);
      case Op::Function: return declare_function();
      default: return read_declaration(op);
    }
  }

  [[gnu::always_inline]] Value define(Op op) { return decoder_.define(at_, op); }

  /// Types and constants are interned with their decorations, so those must come first.
  void check_before_types(Op op) const {
    if (module_[ir::Module::section(Section::Globals)].first) {
      invalid("Op", grammar::name(op), " comes after the first type");
    }
  }

  void annotate(uint32_t target, const InstSpec& annotation) {
    check_before_types(annotation.op);
    const Value added = module_.annotate(decoder_.mention(target), annotation);
    if (!annotation.operands.empty()) forward_users_.push_back(added);
  }

  void read_declaration(Op op) {
    if (op == Op::ExtInst && decoder_.skip_legacy_debug_info(at_)) return;
    if (!group_applications_.empty()) {
      apply_decoration_groups(module_, decoder_, std::exchange(group_applications_, {}),
                              forward_users_);
    }
    const Value value = define(op);
    if (ir::is_kernel(module_) && comes_early(module_[value])) {
      return early_.push_back({value, at_});
    }
    declare(value, op);
  }

  /// llvm-spirv may write a constant expression before one of its operands.
  bool comes_early(const Inst& inst) const {
    const bool may_wait = inst.op == Op::SpecConstantOp || inst.op == Op::ConstantComposite ||
                          inst.op == Op::SpecConstantComposite || inst.op == Op::Variable;
    return may_wait && std::ranges::any_of(inst.operands(),
                                           [&](Value operand) { return !module_[operand].parent; });
  }

  void declare_early_ones() {
    const RawInst resume = at_;
    for (const auto& [value, raw] : std::exchange(early_, {})) {
      at_ = raw;
      module_.resolve_operands(value);
      declare(value, raw.op());
    }
    at_ = resume;
  }

  /// Checks the instruction at `at_`, and gives it its place.
  [[gnu::always_inline]] void declare(Value value, Op op) {
    const Inst& inst = module_[value];
    const Section section = section_for(inst.op);
    const bool looks_forward =
        section == Section::Header || ir::is_ext_inst(op) || op == Op::TypeForwardPointer;
    if (!looks_forward) check_operands(inst);
    if (op == Op::Capability) check_capability(grammar::Capability{inst.literal(0)});
    if (op == Op::MemoryModel) check_addressing(grammar::AddressingModel{inst.literal(0)});

    if (op == Op::ConstantComposite && ir::is_kernel(module_)) mend_composite(module_, value);
    module_.edit(value).location = location_;
    if (looks_forward && inst.operand_count != 0) forward_users_.push_back(value);
    if (section != Section::Header) ir::check_types(module_, inst);
    if (op == Op::TypeForwardPointer) forward_pointers_.insert(inst.operand(0));
    if (forward_pointers_.contains(value) && !ir::is_address(module_, inst)) {
      invalid("id ", at_.result_id(), " is declared forward but is not a physical pointer");
    }
    if (op == Op::Variable && inst.storage_class() == grammar::StorageClass::Function &&
        !ir::is_kernel(module_)) {
      invalid("variable ", at_.result_id(), " is local but stands outside any function");
    }

    const Value twin = module_.declare(section, value);
    if (twin && !inst.has(Trait::Type)) merge_constants(at_.result_id(), value, twin);
    if (op == Op::ExtInstImport) check_import(value);
  }

  Section section_for(Op op) const {
    const bool is_common = grammar::has(op, Trait::Declaration) || op == Op::Variable;
    const std::optional<Section> section = is_common ? Section::Globals : ir::section_of(op);
    // Vendors number their instructions from here, and may give them any place.
    constexpr uint32_t kFirstVendorOpcode = 4096;
    if (!section && grammar::info(op).number >= kFirstVendorOpcode) {
      unsupported("Op", grammar::name(op), " outside a function");
    }
    if (!section) invalid("Op", grammar::name(op), " stands outside any function");
    if (!module_[ir::Module::section(Section::Functions)].first) return *section;
    if (!ir::is_ext_inst(op)) invalid("Op", grammar::name(op), " comes after the first function");
    return Section::Functions;
  }

  void check_operands(const Inst& inst) const {
    for (const Value operand : inst.operands()) {
      if (module_[operand].parent) continue;
      const bool is_forward_type = inst.has(Trait::Type) && module_[operand].op == Op::Nop &&
                                   forward_pointers_.contains(operand);
      if (!is_forward_type) decoder_.reject_undefined(operand);
    }
  }

  void check_capability(grammar::Capability capability) {
    using enum grammar::Capability;
    if (capability == FunctionPointersINTEL) unsupported("function pointers");
    if (capability == GraphARM) unsupported("a graph module");
    is_library_ = is_library_ || capability == Linkage;
  }

  /// Neither Vulkan nor OpenCL takes a mixture of the two.
  void check_addressing(grammar::AddressingModel model) const {
    using enum grammar::AddressingModel;
    const bool is_physical = model == Physical32 || model == Physical64;
    if (!ir::is_kernel(module_)) {
      if (is_physical) unsupported("a shader with the physical addressing of an OpenCL kernel");
    } else if (!is_physical || ir::has_capability(module_, grammar::Capability::Shader)) {
      unsupported("an OpenCL kernel with logical addressing, or that is a shader too");
    }
  }

  void check_import(Value import) {
    const Inst& inst = module_[import];
    const ir::ExtSet set = ir::set_of(inst);
    if (set == ir::ExtSet::Unknown || (set == ir::ExtSet::OpenCl && !ir::is_kernel(module_))) {
      unsupported("the extended instruction set ", printable(ir::decode_string(inst.literals())));
    }
    if (has_own_ops(set) || set == ir::ExtSet::LegacyDebugInfo) module_.remove(import);
  }

  void merge_constants(uint32_t id, Value copy, Value original) {
    if (!module_[original].names) module_.edit(original).names = module_[copy].names;
    module_.replace(copy, original);
    decoder_.alias(id, original);
  }

  void declare_function() {
    if (!early_.empty()) declare_early_ones();
    const Value function = define(Op::Function);
    const uint32_t id = at_.result_id();
    check_operands(module_[function]);
    module_.edit(function).location = std::exchange(location_, {});
    const ir::RegionId body = module_.add_region(function, ir::RegionKind::Function);
    for (at_ = at_.next(); at_ != end_; at_ = at_.next()) {
      if (decoder_.skip_stray_debug_info(at_)) continue;
      if (at_.op() != Op::FunctionParameter) break;
      const Value type = decoder_.mention(at_.word(0));
      module_.define_param(body, decoder_.claim(at_.word(1)), type);
    }
    ir::check_types(module_, module_[function]);
    module_.declare(Section::Functions, function);
    const FlowGraph::Range blocks = graph_.scan(at_, end_);
    if (blocks.count != 0) {
      bodies_.push_back({function, blocks});
    } else if (!is_library_) {
      invalid("function ", id, " has no blocks");
    }
  }

  void check_header() const {
    size_t memory_models = 0;
    for (const Value value : module_.insts(Section::Header))
      memory_models += module_[value].op == Op::MemoryModel ? 1 : 0;
    const bool has_entry_point = module_.may_have(Op::EntryPoint);
    if (memory_models == 0) invalid("the module is truncated or has no OpMemoryModel");
    if (memory_models > 1) invalid("the module has more than one OpMemoryModel");
    if (!has_entry_point && !is_library_) invalid("the module is truncated or has no entry point");
    if (has_entry_point && bodies_.empty()) invalid("the module is truncated or has no function");
  }

  void check_forward_user(Value user) {
    module_.resolve_operands(user);
    const Inst& inst = module_[user];
    for (const Value operand : inst.operands()) {
      if (!module_[operand].parent || !module_.is_global(operand)) {
        decoder_.reject_undefined(operand);
      }
    }
    ir::check_types(module_, inst);
  }

  ir::Module& module_;
  Decoder decoder_;
  FlowGraph graph_{module_, decoder_};
  RawInst at_;
  RawInst end_;
  ir::LocationId location_;
  bool is_library_ = false;
  std::vector<RawInst> group_applications_;
  IdSet<Value> forward_pointers_;
  /// Declarations that wait for the end of their section.
  std::vector<std::pair<Value, RawInst>> early_;
  /// Instructions whose operands may be defined after them.
  SmallVector<Value> forward_users_;
  SmallVector<Body> bodies_;
};

}  // namespace

std::vector<uint32_t> read(std::span<const std::byte> bytes, ir::Module& module,
                           bool may_structurize) {
  std::vector<uint32_t> words = framed_words(bytes);
  try {
    ModuleReader(module, words).run(false);
    return words;
  } catch (const Unstructured&) {
    if (!may_structurize) throw;
  }
  module = ir::Module();
  ModuleReader(module, words).run(true);
  return {};
}

}  // namespace sinter::spirv
