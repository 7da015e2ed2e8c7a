// The forms that a key of any subject may take.

#include "json/fields.hpp"

#include <array>

#include "json/describe.hpp"

namespace sinter::json {

using namespace state;

Fields::DescribeFixed one_of(const Enumeration& names) {
  return [&names](Fields& f, Key key, std::uint32_t& value) { f.enumerant(key, names, value); };
}

void describe_header(Fields& f) {
  f.unused({"sType", "As in Vulkan"});
  f.null({"pNext", "Give the keys of chained structures beside the others"});
  f.unused({"flags", "As in Vulkan"});
}

void describe(Fields& fields, Value& value, std::uint32_t count) {
  using enum Value::From;
  fields.enumerant({"from", "Where the floats are", kRequired}, enumerations().value_sources,
                   value.from);
  if (value.from == Literal || value.from == SpecializationConstant) {
    fields.literals({"values", "The floats, or their defaults"}, count, value.values);
  } else {
    fields.number({"offset", "In bytes"}, value.offset);
  }
  if (value.from == SpecializationConstant) {
    fields.number({"constantID", "Of the first float", kRequired}, value.constant_id);
  }
  if (value.from == UniformBuffer) {
    fields.number({"set", "The buffer's descriptor set"}, value.set);
    fields.number({"binding", "The buffer's binding", kRequired}, value.binding);
  }
}

void describe(Fields& fields, Integer& integer, const Fields::DescribeFixed& fixed) {
  using enum Value::From;
  fields.enumerant({"from", "Where the integer is", kRequired}, enumerations().value_sources,
                   integer.from);
  if (integer.from == Literal || integer.from == SpecializationConstant) {
    fixed(fields, {"value", "The integer, or its default"}, integer.value);
  } else {
    fields.number({"offset", "Of its 32-bit word, in bytes"}, integer.offset);
  }
  if (integer.from == Literal) return;
  if (integer.from == SpecializationConstant) {
    fields.number({"constantID", "Of its 32-bit word", kRequired}, integer.constant_id);
  }
  if (integer.from == UniformBuffer) {
    fields.number({"set", "The buffer's descriptor set"}, integer.set);
    fields.number({"binding", "The buffer's binding", kRequired}, integer.binding);
  }
  fields.number({"firstBit", "Its lowest bit in the word"}, integer.first_bit);
  fields.number({"bitCount", "By default, all from the first on"}, integer.bit_count);
}

void describe_components(Fields& fields, std::array<std::uint32_t, 4>& swizzle) {
  constexpr std::array kNames = {"r", "g", "b", "a"};
  for (std::size_t i = 0; i < kNames.size(); ++i) {
    fields.enumerant({kNames[i], "As in Vulkan"}, enumerations().component_swizzles, swizzle[i]);
  }
}

}  // namespace sinter::json
