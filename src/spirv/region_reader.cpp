#include "spirv/region_reader.hpp"

#include <algorithm>

#include "ir/types.hpp"

namespace sinter::spirv {

using namespace ir;

RegionReader::RegionReader(ir::Module& module, Decoder& decoder, FlowGraph& graph)
    : module_(module), decoder_(decoder), graph_(graph) {
  // Every parameter is defined already, but may be used only while its function is read.
  for (const Value value : module.insts(Section::Functions)) {
    if (module[value].op == Op::Function) escapes_.close(module[value].body());
  }
}

void RegionReader::start_function(Value function, bool loops) {
  if (loops || graph_.blocks().front().has_phis) invalid("a function's first block is branched to");
  function_ = &module_[function];
  escapes_.start_function(function_->body());
  builder_.move_to_end(function_->body());
}

void RegionReader::read_exit(const Block& block) {
  const RawInst raw = block.terminator;
  const Op op = raw.op();
  code_.read_exit(raw);
  const Value returned = op == Op::ReturnValue ? decoder_.mention(raw.word(0)) : Value();
  const bool is_void = module_[function_->type].op == Op::TypeVoid;
  const bool fits = returned ? !is_void && module_[returned].type == function_->type &&
                                   module_[returned].op != Op::Function
                             : is_void || op != Op::Return;
  if (!fits) invalid("block ", block.id, " returns the wrong type");
}

Value RegionReader::open(Op op, Values operands, Words literals) {
  if (++nesting_ > kMaxNesting) unstructured("constructs nest more than ", kMaxNesting, " deep");
  const Value construct = builder_.construct(op, operands, literals);
  code_.finish(construct);
  return construct;
}

Value RegionReader::open_selection(const Block& header) {
  const RawInst raw = header.terminator;
  if (raw.op() == Op::Branch) return open(Op::Scope);
  const uint32_t control =
      header.is_selection_header() ? decoder_.decode_control(header.merge, 1).front() : 0;
  const Value condition = code_.use(raw.word(0));
  if (raw.op() == Op::Switch) {
    return raw.words().size() == 2 ? open(Op::Scope) : open(Op::Switch, {condition}, {control});
  }
  if (raw.word(1) == raw.word(2)) return open(Op::Scope);
  if (raw.words().size() == 3) return open(Op::If, {condition}, {control});
  return open(Op::If, {condition}, {control, raw.word(3), raw.word(4)});
}

Value RegionReader::open_loop(const Block& header, BlockReader::PhiRange phis, RegionId label,
                              Values inputs) {
  const Values initial = label ? module_[label].params : inputs;
  const Value loop = header.is_loop_header()
                         ? open(Op::Loop, {}, decoder_.decode_control(header.merge, 2))
                         : open(Op::Loop, {}, {0});
  const RegionId body = module_.first_region(module_[loop]);
  for (size_t i = 0; i < phis.count; ++i) {
    module_.add_param(body, code_.phis(phis)[i].type, initial[i]);
  }
  code_.adopt_phis(phis, body);
  return loop;
}

std::vector<RegionReader::Case> RegionReader::add_cases(const Block& header, Value construct) {
  const RawInst raw = header.terminator;
  const size_t width = graph_.literal_width(raw);
  if ((width == 2) != (facts_of(module_, module_[construct].condition()).width == 64)) {
    invalid("the literals of the OpSwitch in block ", header.id, " do not fit its selector");
  }
  std::vector<Case> cases;
  std::vector<std::vector<uint64_t>> values;
  const auto case_for = [&](uint32_t id) {
    Block& target = graph_.block(id);
    if (target.case_index >= cases.size() || cases[target.case_index].block != &target) {
      target.case_index = static_cast<uint32_t>(cases.size());
      cases.push_back(
          {&target, module_.add_region(construct, RegionKind::Case, module_[construct].merge())});
      values.emplace_back();
    }
    return target.case_index;
  };
  std::vector<uint64_t> all_values;
  for (size_t i = 2; i < raw.words().size(); i += width + 1) {
    const uint64_t high = width == 2 ? raw.word(i + 1) : 0;
    const uint32_t index = case_for(raw.word(i + width));
    values[index].push_back(all_values.emplace_back(high << 32 | raw.word(i)));
  }
  const uint32_t fallback = case_for(raw.word(1));
  module_.edit(cases[fallback].region).is_default = true;
  std::sort(all_values.begin(), all_values.end());
  if (std::adjacent_find(all_values.begin(), all_values.end()) != all_values.end()) {
    invalid("the OpSwitch of block ", header.id, " repeats a case");
  }
  for (size_t i = 0; i < cases.size(); ++i) module_.set_case_values(cases[i].region, values[i]);
  return cases;
}

void RegionReader::add_case_params(const Block& header, RegionId region,
                                   BlockReader::PhiRange phis) {
  builder_.move_before(module_[region].owner);
  for (const Value input : code_.phi_inputs(phis, header)) {
    module_.add_param(region, module_[input].type, input);
  }
}

bool RegionReader::close(Value construct) {
  --nesting_;
  const Inst& inst = module_[construct];
  builder_.move_to_end(inst.parent);
  if (escapes_.seal(inst.merge())) return true;
  builder_.set_location({});
  builder_.insert({Op::Unreachable});
  return false;
}

void RegionReader::jump(RegionId label, Values arguments) {
  // A merge or a continuing region takes its parameters from the first jump to it.
  if (module_[label].params.size() < arguments.size()) {
    for (const Value argument : arguments) module_.add_param(label, module_[argument].type);
  }
  const Value value = builder_.jump(label, arguments);
  code_.finish(value);
  escapes_.note_jump(value);
}

}  // namespace sinter::spirv
