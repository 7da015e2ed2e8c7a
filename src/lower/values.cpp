// An entry point may use only one block of push constants, so a value that lies outside the
// shader's own block extends it, and one that lies inside is read from the member that is there. A
// uniform buffer is treated alike.

#include "lower/values.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

#include "analysis/layout.hpp"
#include "ir/constants.hpp"
#include "ir/decorations.hpp"
#include "stage/members.hpp"
#include "stage/spec_constants.hpp"

namespace sinter::lowering {
namespace {

using namespace ir;
using grammar::StorageClass;
using From = state::Value::From;

/// Above any device's limit on the part of a uniform buffer that a shader may see.
constexpr uint32_t kMaxOffset = uint32_t{1} << 30;
constexpr uint32_t kIntegerBits = 32;

/// What every value and every integer has.
struct Source {
  From from;
  uint32_t constant_id;
  Binding binding;
  uint32_t offset;
};

Source source_of(const auto& value) {
  return {value.from, value.constant_id, {value.set, value.binding}, value.offset};
}

void check_source(const Source& source, std::string_view key, uint32_t alignment) {
  if (source.from > From::UniformBuffer) bad_state(key, "comes from nowhere known");
  if (source.from < From::PushConstant) return;
  if (source.offset % alignment != 0 || source.offset > kMaxOffset)
    bad_state(key, "the offset must be a multiple of ", alignment, ", below ", kMaxOffset);
}

uint32_t bit_count_of(const state::Integer& integer) {
  return integer.bit_count != 0 ? integer.bit_count : kIntegerBits - integer.first_bit;
}

uint32_t highest_value_of(const state::Integer& integer) {
  return UINT32_MAX >> (kIntegerBits - bit_count_of(integer));
}

/// A driver may load just 16 bits of a member that has RelaxedPrecision, as an `int` has by default
/// in a fragment shader of GLSL ES. The shader's own loads keep their decorations.
void keep_every_bit(ir::Module& module, const Place& place) {
  Value type = pointee_of(module, place.variable);
  for (const uint32_t index : place.path) {
    filter_decorations(module, type, [&](const Inst& note) {
      return !is_on_member(note.op) || note.literal(0) != index ||
             decoration_of(note.spec()) != grammar::Decoration::RelaxedPrecision;
    });
    type = member_type(module, type, index);
  }
}

class ValueLoader {
 public:
  /// `number` is kFloat or kUint.
  ValueLoader(Shader& shader, const Source& source, std::string_view key, Number number)
      : shader_(shader), module_(shader.module()), source_(source), key_(key), number_(number) {}

  Term load_floats(std::span<const float> literals, uint32_t first, uint32_t count) {
    check_source(source_, key_, count == 1 ? analysis::kWordBytes : analysis::kVectorBytes);
    const auto literal = [&](uint32_t index) {
      const float number = index < literals.size() ? literals[index] : 0;
      if (!std::isfinite(number)) bad_state(key_, "every number must be finite");
      return number;
    };
    InlineVector<Term, kMaxLanes> lanes;
    if (source_.from == From::Literal) {
      for (uint32_t i = first; i < first + count; ++i) {
        lanes.push_back(constant(shader_.builder(), kFloat, {literal(i)}));
      }
      return join(lanes);
    }
    return load(first, [&] {
      note(first, {.topic = Topic::Floats,
                   .first = first != 0 ? std::optional(first) : std::nullopt,
                   .count = count});
      if (source_.from != From::SpecializationConstant) return find_in_block(first, count);
      std::vector<Place> constants;
      for (uint32_t i = first; i < first + count; ++i)
        constants.push_back({add_constant(i, std::bit_cast<uint32_t>(literal(i)))});
      return constants;
    });
  }

  Term load_word(const state::Integer& integer) {
    return load(0, [&] {
      note(0,
           {.topic = Topic::Integer, .first = integer.first_bit, .count = bit_count_of(integer)});
      if (source_.from != From::SpecializationConstant) return find_in_block(0, 1);
      return std::vector<Place>{{share_constant(integer)}};
    });
  }

 private:
  /// A geometry stage asks at each emit, and finding a place takes a walk over the module.
  template <class Find>
  Term load(uint32_t first, Find find_places) {
    const std::pair id(std::string(key_), first);
    if (!shader_.value_places.contains(id)) shader_.value_places.emplace(id, find_places());
    InlineVector<Term, kMaxLanes> lanes;
    for (const Place& place : shader_.value_places.at(id)) {
      const bool is_constant = source_.from == From::SpecializationConstant;
      lanes.push_back(is_constant ? Term(shader_.builder(), place.variable)
                                  : shader_.load(place).bitcast(number_));
    }
    return join(lanes);
  }

  /// Adds to `duty` where the word at index `first` is.
  void note(uint32_t first, Duty duty) {
    duty.name = key_;
    if (source_.from == From::SpecializationConstant) {
      duty.constant_id = source_.constant_id + first;
      return shader_.add_duty(duty);
    }
    duty.offset = source_.offset + analysis::kWordBytes * first;
    duty.stage_flags = static_cast<uint32_t>(shader_.kind());
    if (source_.from == From::PushConstant) return shader_.add_duty(duty);
    duty.set = source_.binding.set;
    duty.binding = source_.binding.binding;
    shader_.add_duty(duty);
    shader_.add_duty({.topic = Topic::UniformBuffer,
                      .set = duty.set,
                      .binding = duty.binding,
                      .stage_flags = duty.stage_flags});
  }

  Value add_constant(uint32_t index, uint32_t bits) {
    const uint32_t id = source_.constant_id + index;
    if (find_spec_constant(module_, id))
      bad_state(key_, "specialisation constant ", id, " is taken in ", shader_.description());
    // A word may hold the integers of several keys.
    std::string name(number_ == kFloat ? key_ : "state");
    name.append("_").append(std::to_string(number_ == kFloat ? index : id));
    return add_spec_constant(shader_, {Op::SpecConstant, type_of(module_, number_), {}, {bits}}, id,
                             name);
  }

  /// Its default is made of the defaults of all the integers in it.
  Value share_constant(const state::Integer& integer) {
    auto& [shared, taken_bits] = shader_.integer_constants[source_.constant_id];
    if (!shared) shared = add_constant(0, 0);
    const uint32_t old = module_[shared].literal(0);
    const uint32_t own_bits = highest_value_of(integer) << integer.first_bit;
    const uint32_t own = integer.value << integer.first_bit;
    if (((old ^ own) & own_bits & taken_bits) != 0) {
      bad_state(key_, "another key has another default for these bits of specialisation constant ",
                source_.constant_id);
    }
    taken_bits |= own_bits;
    module_.define(shared, {Op::SpecConstant, module_[shared].type, {}, {old | own}});
    return shared;
  }

  /// One place for each word, or one for them all.
  std::vector<Place> find_in_block(uint32_t first, uint32_t count) {
    const uint32_t offset = source_.offset + analysis::kWordBytes * first;
    const bool is_float = number_ == kFloat;
    const Value block =
        source_.from == From::PushConstant ? find_push_constants(module_) : find_uniform_buffer();
    std::vector<Place> lanes;
    if (block) shader_.use_variable(block);
    for (uint32_t i = 0; block && i < count; ++i) {
      const uint32_t byte = offset + analysis::kWordBytes * i;
      const auto occupant = analysis::occupant_of(module_, pointee_of(module_, block), byte);
      if (occupant && (is_float ? occupant->is_float : occupant->is_integer) && lanes.size() == i) {
        lanes.push_back({block, occupant->path});
        keep_every_bit(module_, lanes.back());
      } else if (occupant || !lanes.empty()) {
        bad_state(key_, "bytes ", offset, " to ", offset + analysis::kWordBytes * count - 1,
                  " must be all free or ", is_float ? "all floats" : "one integer",
                  " in the block of ", shader_.description());
      }
    }
    if (!lanes.empty()) return lanes;
    return {extend(block, type_of(module_, number_, count), offset)};
  }

  /// Null if there is none. No stage may have anything else at the binding.
  Value find_uniform_buffer() const {
    for (const Shader& stage : *shader_.pipeline) {
      const ir::Module& module = stage.module();
      const Value variable = find_binding(module, source_.binding);
      const Value type = pointee_of(module, variable);
      const bool is_buffer = module[type].op == Op::TypeStruct && facts(module, type).is_block &&
                             module[variable].storage_class() == StorageClass::Uniform;
      if (!is_buffer) stage.check_free(key_, source_.binding);
    }
    return find_binding(module_, source_.binding);
  }

  /// Replaces `block`, if there is one, by one that has a further member.
  Place extend(Value block, Value member, uint32_t offset) {
    if (!block && source_.from == From::PushConstant)
      return add_block(shader_, StorageClass::PushConstant, {member, offset});
    if (!block) {
      Place added = add_block(shader_, StorageClass::Uniform, {member, offset});
      bind_at(module_, added.variable, source_.binding);
      return added;
    }
    Place added = extend_block(shader_, block, {member, offset}, key_);
    for (auto& [id, places] : shader_.value_places) {
      for (Place& place : places) {
        if (place.variable == block) place.variable = added.variable;
      }
    }
    return added;
  }

  Shader& shader_;
  ir::Module& module_;
  Source source_;
  std::string_view key_;
  Number number_;
};

}  // namespace

Term load_value(Shader& shader, const state::Value& value, std::string_view key, uint32_t first,
                uint32_t count) {
  return ValueLoader(shader, source_of(value), key, kFloat).load_floats(value.values, first, count);
}

void check_integer(const state::Integer& integer, std::string_view key) {
  if (is_fixed(integer)) return;
  check_source(source_of(integer), key, analysis::kWordBytes);
  if (integer.first_bit >= kIntegerBits || integer.bit_count > kIntegerBits - integer.first_bit)
    bad_state(key, "firstBit and bitCount must lie within the 32 bits of a word");
  if (integer.from == From::SpecializationConstant && integer.value > highest_value_of(integer))
    bad_state(key, "the default, ", integer.value, ", needs more than ", bit_count_of(integer),
              " bits");
}

Setting load_integer(Shader& shader, const state::Integer& integer, std::string_view key) {
  if (is_fixed(integer)) return integer.value;
  check_integer(integer, key);
  const Term word = ValueLoader(shader, source_of(integer), key, kUint).load_word(integer);
  return {(word >> integer.first_bit) & highest_value_of(integer), highest_value_of(integer)};
}

}  // namespace sinter::lowering
