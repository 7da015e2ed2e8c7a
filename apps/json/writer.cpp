#include <algorithm>
#include <nlohmann/json.hpp>

#include "json/fields.hpp"
#include "json/files.hpp"

namespace sinter::json {
namespace {

/// It leaves out what is absent, off or empty.
class Writer final : public Fields {
 public:
  using Json = nlohmann::ordered_json;

  static Json write(const Describe& describe) {
    Writer writer;
    describe(writer);
    return std::move(writer.object_);
  }

  void flag(Key key, bool& value) override { put_if(value, key, true); }
  void flags(Key key, std::vector<bool>& values) override { put_if(!values.empty(), key, values); }
  void number(Key key, const Member<std::uint32_t>& member) override {
    if (member.value) object_[key.name] = *member.value;
  }
  void numbers(Key key, std::vector<std::uint32_t>& values) override {
    put_if(!values.empty(), key, values);
  }
  void text(Key key, std::string& value) override { put_if(!value.empty(), key, value); }
  void enumerant(Key key, const Enumeration& names, const Member<std::uint32_t>& member) override {
    number(key, member);
    for (const auto& [name, value] : names.enumerants) put_if(value == member.value, key, name);
  }
  void enumerants(Key key, const Enumeration& /*names*/,
                  std::vector<std::uint32_t>& values) override {
    numbers(key, values);
  }
  void channels(Key key, std::uint32_t& mask) override { number(key, mask); }
  void stages(Key key, std::uint32_t& flags) override { number(key, flags); }
  void literals(Key key, std::uint32_t count, std::vector<float>& values) override {
    if (values.empty()) return;
    Json rows;
    for (std::size_t i = 0; i < std::min<std::size_t>(count, (values.size() + 3) / 4 * 4); ++i) {
      rows[i / 4][i % 4] = i < values.size() ? values[i] : 0;
    }
    object_[key.name] = count == 1 ? rows[0][0] : count == 4 ? rows[0] : rows;
  }
  void floats(Key key, std::uint32_t count, const Member<state::Value>& member) override {
    state::Value value = member.value.value_or(state::Value());
    object(key, member.value.has_value(), [&](Fields& inner) { describe(inner, value, count); });
  }
  void integer(Key key, const DescribeFixed& fixed, const Member<state::Integer>& member) override {
    if (!member.value) return;
    state::Integer integer = *member.value;
    if (integer.from == state::Value::From::Literal) return fixed(*this, key, integer.value);
    object(key, /*is_there=*/true, [&](Fields& inner) { describe(inner, integer, fixed); });
  }
  void swizzle(Key key, state::Swizzle& swizzle) override {
    object(key, swizzle != state::Swizzle{},
           [&](Fields& inner) { describe_components(inner, swizzle); });
  }
  void unused(Key /*key*/) override {}
  void null(Key /*key*/) override {}
  void object(Key key, bool is_there, const Describe& describe) override {
    if (is_there) object_[key.name] = write(describe);
  }
  void objects(Key key, std::size_t /*most*/, const std::vector<bool>& are_there,
               const DescribeElement& describe) override {
    for (std::size_t i = 0; i < are_there.size(); ++i) {
      if (are_there[i]) object_[key.name][i] = write([&](Fields& inner) { describe(inner, i); });
    }
  }

 private:
  void put_if(bool is_wanted, Key key, const Json& value) {
    if (is_wanted) object_[key.name] = value;
  }

  Json object_ = Json::object();
};

std::string print_fields(auto& value) {
  return Writer::write([&](Fields& fields) { describe(fields, value); }).dump(2) + "\n";
}

}  // namespace

std::string print(PipelineState state) { return print_fields(state); }
std::string print(PipelineLayout layout) { return print_fields(layout); }

}  // namespace sinter::json
