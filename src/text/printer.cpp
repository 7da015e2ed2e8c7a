#include "text/printer.hpp"

#include <algorithm>
#include <array>
#include <utility>
#include <vector>

#include "ir/debug_info.hpp"
#include "ir/decorations.hpp"
#include "ir/placement.hpp"
#include "ir/types.hpp"
#include "support/stack.hpp"
#include "text/numbers.hpp"
#include "text/speller.hpp"
#include "text/syntax.hpp"

namespace sinter::text {
namespace {

using grammar::OperandKind;
using ir::Inst;
using ir::Op;
using ir::RegionId;
using ir::RegionKind;
using ir::Section;
using ir::Trait;
using ir::Value;

constexpr size_t kMaxIndent = 40;

class Printer {
 public:
  explicit Printer(const ir::Module& module) : module_(module), speller_(module) {}

  std::string run() && {
    put("sinter-ir ", std::to_string(kFormatVersion), "\nspirv ",
        std::to_string(module_.version >> 16), ".", std::to_string(module_.version >> 8 & 0xFF));
    if (module_.generator != 0) put(" generator ", hexadecimal(module_.generator));
    put("\n");
    // Capabilities decide the facts of types, which the rest of the header may mention.
    for (const bool capabilities : {true, false}) {
      for (const Value value : module_.insts(Section::Header)) {
        if ((module_[value].op == Op::Capability) == capabilities) print_global(value);
      }
    }
    for (const Section part : {Section::Sources, Section::Globals, Section::Functions}) {
      for (const Value value : module_.insts(part)) print_global(value);
    }
    return std::move(out_);
  }

 private:
  void put(const auto&... parts) { (out_.append(parts), ...); }
  void indent() { out_.append(2 * std::min(depth_, kMaxIndent), ' '); }

  void print_global(Value value) {
    if (speller_.is_inline(value)) return;
    const Inst& inst = module_[value];
    const bool follows_header = !std::exchange(is_past_header_, section_is_late(inst.op));
    if (inst.op == Op::Function || (follows_header && is_past_header_)) put("\n");
    print_location(inst.location);
    if (inst.op == Op::Function) return print_function(value);
    if (inst.has(Trait::HasResult)) put(speller_.value(value), typed(inst), " = ");
    if (inst.op == Op::TypeStruct) return print_struct(value);
    if (const std::string form = speller_.type_form(inst); !form.empty()) {
      put(form);
    } else if (ir::debug_op(module_, inst.spec())) {
      print_global_record(inst);
    } else {
      put(grammar::name(inst.op), speller_.operands(inst));
    }
    put(speller_.attributes(value), "\n");
  }

  static bool section_is_late(Op op) { return ir::section_of(op) >= Section::Globals; }
  std::string typed(const Inst& inst) const {
    return inst.type ? ": " + speller_.value(inst.type) : "";
  }
  bool is_live_global(Value value) const {
    return module_[value].parent && module_.is_global(value);
  }

  void print_global_record(const Inst& inst) {
    put(grammar::name(inst.op), " ", speller_.value(inst.operand(0)), " ",
        std::to_string(inst.literal(0)));
    for (const Value operand : inst.operands().subspan(1)) {
      put(" ", is_live_global(module_.resolve(operand)) ? speller_.value(operand) : "gone");
    }
  }

  void print_struct(Value value) {
    const Inst& type = module_[value];
    struct Member {
      std::string name;
      std::string attributes;
    };
    std::vector<Member> members(type.operand_count);
    bool is_plain = true;
    for (const Value first : {type.names, type.decorations}) {
      for (const Value item : module_.list(first)) {
        ir::InstSpec annotation = module_[item].spec();
        if (!ir::is_on_member(annotation.op) || annotation.literals[0] >= members.size()) continue;
        is_plain = false;
        Member& member = members[annotation.literals[0]];
        annotation.literals = annotation.literals.subspan(1);
        for (const auto& [whole, part] : kAnnotations) {
          if (annotation.op == part) annotation.op = whole;
        }
        if (annotation.op == Op::Name && member.name.empty()) {
          const std::string name = ir::decode_string(annotation.literals);
          member.name = (is_bare(name) ? name : quote(name)) + ": ";
        } else {
          member.attributes += speller_.attribute(annotation);
        }
      }
    }
    put("struct", speller_.attributes(value), " {");
    for (size_t i = 0; i < members.size(); ++i) {
      const char* comma = i == 0 ? " " : ", ";
      put(is_plain ? comma : "\n  ", members[i].name, speller_.value(type.operand(i)),
          members[i].attributes);
    }
    put(is_plain ? " }\n" : "\n}\n");
  }

  /// A location holds until the next one in the text, so only the parts that change are given.
  void print_location(ir::LocationId id) {
    if (id == std::exchange(location_, id)) return;
    const ir::Location& location = module_[id];
    const std::array parts = {std::pair("debug_scope", location.debug_scope),
                              std::pair("debug_line", location.debug_line),
                              std::pair("line", location.line)};
    for (size_t i = 0; i < parts.size(); ++i) {
      const Inst& part = module_[parts[i].second];
      std::string text =
          part.op == Op::Line ? speller_.operands(part) : speller_.values(part.operands());
      if (text == location_parts_[i]) continue;
      indent();
      put(parts[i].first, text.empty() ? " none" : text, "\n");
      location_parts_[i] = std::move(text);
    }
  }

  void print_function(Value value) {
    const Inst& function = module_[value];
    const ir::Region& body = module_[function.body()];
    speller_.begin_function();
    label_count_ = 0;
    survey(function.body(), {});
    put("fn ", speller_.value(value), "(", param_list(function.body()), ")");
    if (speller_.value(function.type) != "void") put(typed(function));
    if (!speller_.is_inline(function.operand(0))) {
      put(" type ", speller_.value(function.operand(0)));
    }
    print_control(OperandKind::FunctionControl, function);
    put(speller_.attributes(value));
    show(body.params);
    if (body.first) print_block(function.body());
    hide(body.params);
    put("\n");
  }

  /// Finds the constructs that need a label, and the values that are used.
  void survey(RegionId region, Surroundings around) {
    if (stack_is_low()) return on_fresh_stack([&] { survey(region, around); });
    for (const Value value : module_.insts(region)) {
      const Inst& inst = module_[value];
      for (const Value operand : inst.operands()) used_.insert(module_.resolve(operand));
      if (inst.op == Op::Jump) {
        const ir::Region& target = module_[inst.target()];
        if (target.owner != around.owner_of(target.kind)) needs_label_.insert(value);
        if (needs_label_.contains(value)) needs_label_.insert(target.owner);
      }
      if (!inst.is_construct()) continue;
      for (const RegionId inner : module_.regions(inst)) {
        for (const Value param : module_[inner].params) used_.insert(module_[param].initializer());
        survey(inner, around.within(value, inst.op));
      }
    }
  }

  void show(ir::Values values) {
    for (const Value value : values) visible_.insert(value);
  }
  void hide(ir::Values values) {
    for (const Value value : values) visible_.erase(value);
  }

  std::string param_list(RegionId region) {
    std::string text;
    for (const Value param : module_[region].params) {
      const Inst& inst = module_[param];
      text.append(text.empty() ? "" : ", ").append(speller_.name_local(param));
      text += typed(inst) + speller_.attributes(param);
      if (inst.initializer()) text += " = " + speller_.value(inst.initializer());
    }
    return text;
  }

  void print_params(RegionId region) {
    if (!module_[region].params.empty()) put(" (", param_list(region), ")");
  }

  void print_control(OperandKind kind, const Inst& inst) {
    if (inst.literal_count == 0 || inst.literal(0) == 0) return;
    const grammar::Operand layout = {kind, grammar::Count::One};
    put(speller_.operands({&layout, 1}, {.literals = inst.literals()}));
  }

  /// Returns whether anything stands between the braces.
  bool print_block(RegionId region) {
    if (stack_is_low()) return on_fresh_stack([&] { return print_block(region); });
    put(" {\n");
    const size_t start = out_.size();
    ++depth_;
    for (const Value value : module_.insts(region)) print_local(value);
    --depth_;
    for (const Value value : module_.insts(region)) {
      visible_.erase(value);
      if (module_[value].is_construct()) hide(module_[module_[value].merge()].params);
    }
    const bool is_empty = out_.size() == start;
    is_empty ? out_.pop_back() : indent();
    put("}");
    return !is_empty;
  }

  void print_records(Value before) {
    const auto is_there = [&](Value operand) {
      operand = module_.resolve(operand);
      return visible_.contains(operand) || is_live_global(operand);
    };
    for (const Value value : module_.list(module_.first_record(before))) {
      const Inst& record = module_[value];
      if (!std::all_of(record.operands().begin(), record.operands().end(), is_there)) continue;
      print_location(record.location);
      indent();
      put("record", speller_.operands(record), "\n");
    }
  }

  bool is_implied(const Inst& inst) const {
    if (module_[inst.parent].kind == RegionKind::Function) return inst.op == Op::Return;
    return inst.op == Op::Jump && inst.operand_count == 0 &&
           inst.target() == implied_target(module_, inst.parent);
  }

  void print_local(Value value) {
    const Inst& inst = module_[value];
    print_records(value);
    print_location(inst.location);
    if (is_implied(inst)) return;
    indent();
    if (inst.is_construct()) {
      print_construct(value);
    } else if (inst.op == Op::Jump) {
      print_jump(value);
    } else {
      const bool has_result = inst.has(Trait::HasResult);
      if (has_result &&
          (inst.names || used_.contains(value) || speller_.value(inst.type) != "void")) {
        put(speller_.name_local(value));
        put(typed(inst), " = ");
        visible_.insert(value);
      }
      put(grammar::name(inst.op), speller_.operands(inst));
      if (has_result) put(speller_.attributes(value));
    }
    put("\n");
  }

  void print_label(Value construct) { put(" ^", std::to_string(labels_.get(construct))); }

  void print_jump(Value value) {
    const ir::Region& target = module_[module_[value].target()];
    for (const auto& [kind, word] : kJumps) {
      if (kind == target.kind) put(word);
    }
    if (needs_label_.contains(value)) print_label(target.owner);
    put(speller_.values(module_[value].operands()));
  }

  void print_construct(Value value) {
    const Inst& inst = module_[value];
    const ir::Values results = module_[inst.merge()].params;
    if (!results.empty()) put(param_list(inst.merge()), " = ");
    const auto print_head = [&](const char* keyword) {
      put(keyword);
      if (needs_label_.contains(value)) {
        labels_[value] = ++label_count_;
        print_label(value);
      }
      put(speller_.values(inst.operands()));
    };
    if (inst.op == Op::If) {
      print_head("if");
      print_if(inst);
    } else if (inst.op == Op::Loop) {
      print_head("loop");
      print_loop(inst);
    } else if (inst.op == Op::Switch) {
      print_head("switch");
      print_switch(inst);
    } else {
      print_head("scope");
      print_block(module_.first_region(inst));
    }
    show(results);
  }

  void print_if(const Inst& inst) {
    print_control(OperandKind::SelectionControl, inst);
    if (inst.literal_count == 3) {
      put(" weights ", std::to_string(inst.literal(1)), " ", std::to_string(inst.literal(2)));
    }
    const RegionId then = module_.first_region(inst);
    const size_t then_start = out_.size();
    print_block(then);
    const size_t then_end = out_.size();
    put(" else");
    if (print_block(module_.second_region(inst))) return;
    out_.resize(then_end);

    // A lone terminator stays on the line.
    if (module_[then].first != module_[then].last) return;
    const std::string block = out_.substr(then_start);
    if (std::count(block.begin(), block.end(), '\n') != 2) return;
    const size_t first = block.find_first_not_of(" {\n");
    out_.resize(then_start);
    put(" { ", block.substr(first, block.rfind('\n') - first), " }");
  }

  void print_loop(const Inst& inst) {
    const RegionId body = module_.first_region(inst);
    const RegionId continuing = module_.second_region(inst);
    print_control(OperandKind::LoopControl, inst);
    print_params(body);
    show(module_[body].params);
    print_block(body);
    const size_t body_end = out_.size();
    put(" continuing");
    print_params(continuing);
    show(module_[continuing].params);
    if (!print_block(continuing) && module_[continuing].params.empty()) out_.resize(body_end);
    hide(module_[continuing].params);
    hide(module_[body].params);
  }

  void print_switch(const Inst& inst) {
    print_control(OperandKind::SelectionControl, inst);
    put(" {\n");
    ++depth_;
    const ir::TypeFacts selector = ir::facts_of(module_, module_.resolve(inst.condition()));
    for (const RegionId id : module_.regions(inst)) {
      const ir::Region& region = module_[id];
      indent();
      if (!region.case_values.empty()) put("case");
      for (const uint64_t bits : region.case_values) put(" ", format_number(selector, bits));
      if (region.is_default) put(region.case_values.empty() ? "default" : " default");
      print_params(id);
      show(region.params);
      print_block(id);
      hide(region.params);
      put("\n");
    }
    --depth_;
    indent();
    put("}");
  }

  const ir::Module& module_;
  Speller speller_;
  std::string out_;
  size_t depth_ = 0;
  bool is_past_header_ = false;
  ir::LocationId location_;
  std::array<std::string, 3> location_parts_;
  IdSet<Value> used_;
  IdSet<Value> visible_;
  /// Both the jumps that name a label and the constructs that they name.
  IdSet<Value> needs_label_;
  IdMap<Value, uint32_t> labels_;
  uint32_t label_count_ = 0;
};

}  // namespace

std::string print(const ir::Module& module) { return Printer(module).run(); }

}  // namespace sinter::text
