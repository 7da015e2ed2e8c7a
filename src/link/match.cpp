// "Interface Matching" in the Vulkan specification: a variable or a member of a struct matches one
// at the same Location and Component, of an equivalent type once the array of vertices is set
// aside. The output may be a longer vector. Inputs that the code never uses are let off, since the
// linker removes them.

#include <algorithm>
#include <optional>
#include <string>

#include "analysis/uses.hpp"
#include "link/steps.hpp"
#include "stage/accesses.hpp"
#include "support/failure.hpp"
#include "support/stack.hpp"

namespace sinter::linker {
namespace {

using namespace ir;

/// A type as GLSL would spell it. Equivalent types of two modules have the same spelling.
class Spelling {
 public:
  Spelling(const ir::Module& module, Value type) : module_(module) { add(type); }

  const std::string& text() const { return text_; }
  /// False if that cannot be known yet.
  bool differs_from(const Spelling& other) const {
    return is_sized_ && other.is_sized_ && text_ != other.text_;
  }

 private:
  /// Structs that share members could take exponential space.
  static constexpr size_t kMaxLength = 1000;

  void add(Value type) {
    if (stack_is_low()) return on_fresh_stack([&] { add(type); });
    std::string dimensions;
    for (; module_[type].op == Op::TypeArray; type = module_[type].operand(0)) {
      const std::optional<uint32_t> length = member_count(module_, type);
      is_sized_ &= length.has_value();
      dimensions.append("[").append(length ? std::to_string(*length) : "?").append("]");
    }
    module_[type].op == Op::TypeStruct ? add_struct(module_[type]) : add_numbers(type);
    text_ += dimensions;
  }

  void add_struct(const Inst& type) {
    text_ += "struct { ";
    for (const Value member : type.operands()) {
      if (text_.size() > kMaxLength) {
        text_ += "... ";
        break;
      }
      add(member);
      text_ += "; ";
    }
    text_ += "}";
  }

  void add_numbers(Value type) {
    const Inst& inst = module_[type];
    const bool is_matrix = inst.op == Op::TypeMatrix;
    const TypeFacts numbers = facts(module_, is_matrix ? inst.operand(0) : type);
    const std::string_view scalar = numbers.kind == ScalarKind::None    ? "opaque"
                                    : numbers.kind == ScalarKind::Bool  ? "bool"
                                    : numbers.kind == ScalarKind::Float ? "float"
                                    : numbers.is_signed                 ? "int"
                                                                        : "uint";
    const std::string width =
        numbers.width == 32 || numbers.width <= 1 ? "" : std::to_string(numbers.width);
    if (!numbers.is_vector()) {
      text_.append(scalar).append(width).append(width.empty() ? "" : "_t");
      return;
    }
    text_.append(scalar.substr(0, scalar == "float" && width.empty() ? 0 : 1)).append(width);
    text_.append(is_matrix ? "mat" : "vec");
    if (is_matrix && inst.literal(0) != numbers.lanes) {
      text_.append(std::to_string(inst.literal(0))).append("x");
    }
    text_ += std::to_string(numbers.lanes);
  }

  const ir::Module& module_;
  std::string text_;
  bool is_sized_ = true;
};

/// A leaf, and the first leaf of its shape.
struct Site {
  const Port* port = nullptr;
  const Leaf* first = nullptr;
  const Leaf* leaf = nullptr;
};

template <class Visit>
void for_each_site(const Port& port, Visit visit) {
  Site site = {&port};
  for (const Leaf& leaf : port.leaves) {
    if (leaf.starts_shape) site.first = &leaf;
    site.leaf = &leaf;
    visit(site);
  }
}

/// Such as "patch ivec2[2] cells at Location 3".
std::string declaration_of(const Stage& stage, const Site& site) {
  const Leaf& leaf = *site.first;
  std::string text = leaf.qualifiers.has(Qualifier::Patch)          ? "patch "
                     : leaf.qualifiers.has(Qualifier::PerPrimitive) ? "perprimitiveEXT "
                     : site.port->vertices != 0                     ? "per-vertex "
                                                                    : "";
  text += Spelling(stage.module(), leaf.shape).text();
  const std::string name = leaf.name.substr(0, leaf.name.find('['));
  if (!name.empty()) text.append(" ").append(printable(name));
  text.append(" at Location ").append(std::to_string(leaf.location()));
  if (leaf.component() != 0) text.append(", Component ").append(std::to_string(leaf.component()));
  return text;
}

bool feeds(const Boundary& boundary, const Site& writer, const Site& reader) {
  const Leaf& input = *reader.leaf;
  const Leaf* output = writer.leaf;
  if (output == nullptr || output->slot != input.slot || output->number != input.number ||
      output->lanes < input.lanes || writer.first->slot != reader.first->slot ||
      output->qualifiers.has(Qualifier::PerPrimitive) !=
          input.qualifiers.has(Qualifier::PerPrimitive)) {
    return false;
  }
  const ir::Module& producer = boundary.producer.module();
  const ir::Module& consumer = boundary.consumer.module();
  const bool are_vectors =
      facts(producer, output->shape).lanes != 0 && facts(consumer, input.shape).lanes != 0;
  return are_vectors || !input.starts_shape ||
         !Spelling(producer, output->shape).differs_from(Spelling(consumer, input.shape));
}

void check_varyings(const Boundary& boundary) {
  // For each slot, an index into `writers`, whose first stands for none.
  std::vector<uint16_t> numbers(kSlotCount);
  std::vector<Site> writers(1);
  // An output of unknown size may write any slot from its first on.
  uint32_t first_unknown = kSlotCount;
  for (const Port& port : boundary.outputs) {
    if (port.is_unsized) first_unknown = std::min(first_unknown, port.leaves.front().slot);
    for_each_site(port, [&](const Site& site) {
      std::fill(numbers.begin() + site.leaf->slot, numbers.begin() + site.leaf->end_slot(),
                static_cast<uint16_t>(writers.size()));
      writers.push_back(site);
    });
  }
  std::optional<Accesses> accesses;
  for (uint32_t index = 0; index < boundary.inputs.size(); ++index) {
    if (boundary.inputs[index].is_unsized) continue;
    for_each_site(boundary.inputs[index], [&](const Site& reader) {
      const uint32_t slot = reader.leaf->slot;
      if (slot >= first_unknown || feeds(boundary, writers[numbers[slot]], reader)) return;
      if (!accesses) accesses.emplace(boundary.consumer.module(), boundary.inputs);
      if (!accesses->usage(index).is_used) return;
      // Failing all else, one side may have forgotten Patch.
      const Site& writer =
          writers[numbers[numbers[slot] != 0 ? slot : (slot + kFirstPatchSlot) % kSlotCount]];
      invalid(boundary.consumer.title(), " reads ", declaration_of(boundary.consumer, reader),
              ", but ", boundary.producer.title(),
              writer.leaf != nullptr ? " writes " + declaration_of(boundary.producer, writer)
                                     : " has no output there");
    });
  }
}

/// Null if it has none.
Value payload_of(const Stage& stage) {
  const std::vector<Value> found = stage.variables(grammar::StorageClass::TaskPayloadWorkgroupEXT);
  return found.empty() ? Value() : found.front();
}

void check_payload(const Stage& task, const Stage& mesh) {
  const Value wanted = payload_of(mesh);
  if (!wanted || analysis::count_uses(mesh.module()).get(wanted) == 0) return;
  const Spelling read(mesh.module(), pointee_of(mesh.module(), wanted));
  const Value given = payload_of(task);
  const std::string start = mesh.title() + " reads a payload of " + read.text() + ", but ";
  if (!given) invalid(start, task.title(), " has none");
  const Spelling written(task.module(), pointee_of(task.module(), given));
  if (read.differs_from(written)) invalid(start, task.title(), " writes ", written.text());
}

}  // namespace

void check_match(const Boundary& boundary) {
  check_varyings(boundary);
  if (boundary.producer.kind() == ShaderStage::Task) {
    check_payload(boundary.producer, boundary.consumer);
  }
}

}  // namespace sinter::linker
