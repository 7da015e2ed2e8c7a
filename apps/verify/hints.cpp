#include "verify/hints.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <set>
#include <utility>

#include "verify/guards.hpp"
#include "verify/text.hpp"

namespace sinter::device {
namespace {

using spv::Op;

/// What is further from a branch than this many values is unlikely to be worth changing.
constexpr std::size_t kLongestTrace = 1000;
constexpr std::uint64_t kToTheEnd = std::uint64_t{1} << 40;

template <class T>
void add_once(std::vector<T>& items, const T& item) {
  if (std::ranges::count(items, item) == 0) items.push_back(item);
}

}  // namespace

Tracer::Tracer(const Flow& flow, const Plan& plan)
    : code_(flow.code()),
      plan_(plan),
      is_vertex_stage_(flow.stage().model() == spv::ExecutionModel::Vertex) {
  Id function = 0;
  for (const Instruction& instruction : code_.body()) {
    const Words& operands = instruction.operands;
    if (instruction.op == Op::OpFunction) function = instruction.id;
    if (instruction.op == Op::OpReturnValue) feeds_[function].push_back(operands[0]);
    if (instruction.op == Op::OpStore) feeds_[root_of(operands[0])].push_back(operands[1]);
    if (instruction.op != Op::OpFunctionCall) continue;
    const Words parameters = code_.parameters(operands[0]);
    for (std::size_t i = 0; i < parameters.size(); ++i) {
      const Id argument = operands[i + 1];
      feeds_[parameters[i]].push_back(argument);
      if (code_[argument].op == Op::OpVariable) feeds_[argument].push_back(parameters[i]);
    }
  }
}

Id Tracer::root_of(Id pointer) const {
  while (is_access_chain(code_[pointer])) pointer = code_[pointer].operands[0];
  return pointer;
}

Words Tracer::inputs_of(const Instruction& instruction) const {
  const Words& operands = instruction.operands;
  const auto part = [&](std::size_t first, std::size_t count) {
    const auto rest = std::span(operands).subspan(first);
    return Words(rest.begin(), rest.begin() + std::min(count, rest.size()));
  };
  switch (instruction.op) {
    case Op::OpVariable:
    case Op::OpFunctionParameter:
    case Op::OpFunction: {
      const auto found = feeds_.find(instruction.id);
      return found == feeds_.end() ? Words() : found->second;
    }
    case Op::OpConstant:
    case Op::OpSpecConstant: return {};
    case Op::OpLoad: return {root_of(operands[0])};
    case Op::OpFunctionCall:
    case Op::OpCompositeExtract: return part(0, 1);
    case Op::OpCompositeInsert:
    case Op::OpVectorShuffle: return part(0, 2);
    case Op::OpSpecConstantOp: return part(1, operands.size());
    case Op::OpExtInst: return part(2, operands.size());
    default: break;
  }
  const bool reads_image = instruction.op >= Op::OpSampledImage && instruction.op <= Op::OpImage;
  return reads_image ? part(0, 1) : operands;
}

/// The value that `input` needs for `user` to give `goal`, or to compare equal.
std::optional<double> Tracer::goal_for(const Instruction& user, Id input,
                                       std::optional<double> goal) const {
  const bool compares = user.op >= Op::OpIEqual && user.op <= Op::OpFUnordGreaterThanEqual;
  const bool computes = (user.op >= Op::OpIAdd && user.op <= Op::OpDot) ||
                        (user.op >= Op::OpShiftRightLogical && user.op <= Op::OpBitwiseAnd);
  if (!compares && !computes) return goal;
  const bool is_left = user.operands[0] == input;
  const Instruction& other = code_[user.operands[is_left ? 1 : 0]];
  const auto c = code_.number(other.op == Op::OpConstantComposite ? other.operands[0] : other.id);
  if (compares) return c;
  if (!c || !goal) return std::nullopt;
  // A quotient or a masked value is zero for most data, so it is made one step more.
  const double steps = std::max(*goal, 1.0);
  switch (user.op) {
    case Op::OpIAdd:
    case Op::OpFAdd: return *goal - *c;
    case Op::OpISub:
    case Op::OpFSub: return is_left ? *goal + *c : *c - *goal;
    case Op::OpIMul:
    case Op::OpFMul: return *goal / *c;
    case Op::OpFDiv: return is_left ? *goal * *c : *c / *goal;
    case Op::OpUDiv:
    case Op::OpSDiv: return steps * *c;
    case Op::OpShiftRightLogical:
    case Op::OpShiftRightArithmetic: return steps * std::exp2(*c);
    case Op::OpBitwiseAnd: return *goal == 0 ? *c : *goal;
    default: return goal;
  }
}

Hint Tracer::trace(const Block& block) {
  Hint hint;
  const Words& branch = block.terminator->operands;
  using Step = std::pair<Id, std::optional<double>>;
  std::vector<Step> queue = {{branch[0], std::nullopt}};
  if (block.terminator->op == Op::OpSwitch && code_.shape(code_[branch[0]].type).bits != 64) {
    for (std::size_t at = 2; at < branch.size(); at += 2) {
      queue.emplace_back(branch[0],
                         hint.constants.emplace_back(static_cast<std::int32_t>(branch[at])));
    }
  }
  const auto is_modest = [](std::optional<double> x) { return x && std::abs(*x) < 0x1p40; };
  std::set<Step> seen;
  for (std::size_t next = 0; next < std::min(queue.size(), kLongestTrace); ++next) {
    const auto [id, goal] = queue[next];
    const Instruction& value = code_[id];
    if (const auto spec_id = code_.decoration(id, spv::Decoration::SpecId)) {
      add_once(hint.specializations, *spec_id);
    }
    if (const auto number = code_.number(id); is_modest(number)) add_once(hint.constants, *number);
    const auto spots = value.op == Op::OpLoad ? spots_of(span_of(value.operands[0])) : nullptr;
    if (spots && !spots->empty()) {
      add_once(hint.sources, spots);
      if (goal) add_once(hint.solutions, {spots, *goal});
    }
    for (const Id input : inputs_of(value)) {
      if (code_[input].type == 0) continue;
      const auto needed = goal_for(value, input, goal);
      const Step step = {input, is_modest(needed) ? needed : std::nullopt};
      if (seen.insert(step).second) queue.push_back(step);
    }
  }
  return hint;
}

Tracer::Span Tracer::span_of(Id pointer) const {
  const Instruction& chain = code_[pointer];
  if (!is_access_chain(chain) || code_.pointee(chain.operands[0]) == 0)
    return {.variable = pointer, .size = kToTheEnd};
  Span span = span_of(chain.operands[0]);
  Id type = code_.pointee(chain.operands[0]);
  for (const Id index : std::span(chain.operands).subspan(1)) {
    const Id whole = std::exchange(type, code_.part_of(type, index));
    const auto number = static_cast<std::uint32_t>(std::abs(code_.number(index).value_or(0)));
    const Shape shape = code_.shape(whole);
    const std::uint64_t stride =
        code_.decoration(whole, spv::Decoration::ArrayStride).value_or(shape.bits / 8);
    if (code_[whole].op == Op::OpTypeStruct) {
      const auto offset = code_.decoration(whole, spv::Decoration::Offset, number).value_or(0);
      const auto end = code_.decoration(whole, spv::Decoration::Offset, number + 1);
      span.offset += offset;
      span.size = end > offset ? *end - offset : span.size - offset;
    } else if (code_[whole].op == Op::OpTypeMatrix) {
      break;
    } else if (stride != 0) {
      span.offset += number * stride;
      span.size = stride;
      if (!code_.is_constant(index)) span.period = std::gcd(span.period, stride);
    }
  }
  return span;
}

std::shared_ptr<const Spots> Tracer::spots_of(const Span& span) {
  std::shared_ptr<const Spots>& known = spots_[span];
  if (known) return known;
  Spots spots;
  const auto add = [&](std::optional<ResourceId> resource, const Contents& contents) {
    for (const Field& field : contents.fields) {
      const std::uint64_t offset = field.first_bit / 8 - span.offset;
      const bool is_read = contents.role != Role::Buffer ||
                           (span.period == 0 ? offset : offset % span.period) < span.size;
      if (is_read && field.first_bit / 8 >= span.offset && may_steer(field)) {
        spots.push_back({resource, &field});
      }
    }
  };
  const Instruction& variable = code_[span.variable];
  const Descriptor* descriptor = find_descriptor(plan_.layout, code_, span.variable);
  if (descriptor != nullptr && descriptor->type != VK_DESCRIPTOR_TYPE_SAMPLER) {
    for (const ResourceId id :
         std::set(descriptor->resources.begin(), descriptor->resources.end())) {
      add(id, plan_.contents[id]);
    }
  } else if (variable.op == Op::OpVariable) {
    const spv::StorageClass storage = code_.storage(variable.id);
    if (storage == spv::StorageClass::Input) add_vertex_spots(span.variable, spots);
    if (storage == spv::StorageClass::PushConstant) add(std::nullopt, plan_.push_constants.back());
  }
  return known = std::make_shared<const Spots>(std::move(spots));
}

/// The numbers of a vertex that are the input, or else all that might reach it through other
/// stages.
void Tracer::add_vertex_spots(Id variable, Spots& spots) const {
  const auto vertices = std::ranges::find(plan_.contents, Role::Vertices, &Contents::role);
  if (vertices == plan_.contents.end() || code_.decoration(variable, spv::Decoration::BuiltIn)) {
    return;
  }
  const std::uint32_t location = code_.decoration(variable, spv::Decoration::Location).value_or(0);
  const std::string name(code_.name(variable));
  const auto is_other = [&](const Spot& spot) {
    if (vertices->names.empty()) return spot.field->first_bit / 8 / kAttributeBytes != location;
    return !vertices->names[spot.field->name].starts_with(
        name.empty() ? concat("location ", location) : name);
  };
  const auto resource = static_cast<ResourceId>(vertices - plan_.contents.begin());
  for (const Field& field : vertices->fields) {
    if (may_steer(field)) spots.push_back({resource, &field});
  }
  const bool is_first = vertices->names.empty() == is_vertex_stage_;
  if (is_first && !std::ranges::all_of(spots, is_other)) std::erase_if(spots, is_other);
}

}  // namespace sinter::device
