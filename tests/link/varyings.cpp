#include "tests/link/varyings.hpp"

#include <algorithm>
#include <array>
#include <tuple>

namespace sinter::test::pipelines {
namespace {

using std::to_string;

/// Well within what any device offers, with room for built-ins.
constexpr int kLocations = 14;

int locations_of(const Field& field) {
  return std::max(field.count, 1) * (field.kind == Kind::Double && field.lanes > 2 ? 2 : 1);
}

class InterfaceMaker {
 public:
  InterfaceMaker(Dice& dice, const InterfaceRules& rules) : dice_(dice), rules_(rules) {}

  std::vector<Variable> run() {
    for (int count = 2 + dice_.below(6); count > 0; --count) {
      Variable variable = make_variable();
      int size = 0;
      for (const Field& field : variable.fields) size += locations_of(field);
      location_ += dice_.one_in(6) ? 1 : 0;
      if (location_ + size > kLocations) continue;
      variable.layout = "location = " + to_string(location_);
      variables_.push_back(variable);
      if (variable.fields[0].path.empty() && variable.fields[0].count == 0) add_neighbour(variable);
      location_ += size;
    }
    return variables_;
  }

 private:
  Field make_field(const std::string& path) {
    Field field{path, Kind::Float, 1 + dice_.below(4)};
    if (dice_.one_in(4)) field.kind = dice_.one_in(2) ? Kind::Int : Kind::Uint;
    if (rules_.is_outer) return field;
    // Lavapipe gets 64-bit varyings wrong in a mesh pipeline that has not been linked.
    if (dice_.one_in(24) && !rules_.has_primitives) field.kind = Kind::Double;
    if (rules_.has_16_bits && dice_.one_in(2)) {
      field.kind = dice_.one_in(3) ? Kind::Short : Kind::Half;
    }
    if (dice_.one_in(6)) field.count = 2 + dice_.below(2);
    return field;
  }

  /// The type, and the dimensions that follow the name.
  std::pair<std::string, std::string> spell(const Field& field) {
    if (field.count == 0) return {type_name(field.kind, field.lanes), ""};
    if (field.kind == Kind::Float && field.lanes > 1 && dice_.one_in(2)) {
      return {"mat" + to_string(field.count) + "x" + to_string(field.lanes), ""};
    }
    return {type_name(field.kind, field.lanes), "[" + to_string(field.count) + "]"};
  }

  std::string interpolation(bool is_flat) {
    if (!rules_.is_interpolated) return "";
    if (is_flat) return "flat ";
    return dice_.pick({"", "", "", "", "", "", "", "noperspective ", "centroid ", "sample ",
                       "noperspective centroid "});
  }

  static bool must_be_flat(const Field& field) {
    return field.kind != Kind::Float && field.kind != Kind::Half;
  }

  Variable make_variable() {
    Variable variable{.name = rules_.prefix + to_string(variables_.size())};
    variable.is_patch = rules_.has_patches && dice_.one_in(3);
    variable.is_per_primitive = rules_.has_primitives && dice_.one_in(3);
    variable.is_read = rules_.is_outer || !dice_.one_in(6);
    variable.is_flat = variable.is_per_primitive || dice_.one_in(6);
    variable.qualifiers = variable.is_patch           ? "patch "
                          : variable.is_per_primitive ? "perprimitiveEXT "
                                                      : "";
    if (!rules_.is_outer && dice_.one_in(5)) {
      add_members(variable);
      return variable;
    }
    const Field field = make_field("");
    variable.fields = {field};
    std::tie(variable.type, variable.dimensions) = spell(field);
    variable.is_flat |= must_be_flat(field);
    variable.qualifiers += interpolation(variable.is_flat);
    if (field.kind <= Kind::Uint) {
      variable.capture_size = 4 * field.lanes * std::max(field.count, 1);
      if (field.kind == Kind::Float && dice_.one_in(12)) variable.qualifiers += "mediump ";
    }
    if (dice_.one_in(30)) variable.output_qualifiers = "invariant ";
    return variable;
  }

  /// A block's members have qualifiers of their own, and a struct's share those of the variable.
  void add_members(Variable& variable) {
    const bool is_block = variable.is_per_primitive || dice_.one_in(2);
    variable.type = "T" + variable.name;
    std::string members = variable.type + " { ";
    for (int i = 2 + dice_.below(2); i > 0; --i) {
      const std::string name = "m" + to_string(i);
      const Field& field = variable.fields.emplace_back(make_field("." + name));
      const auto [type, dimensions] = spell(field);
      const bool is_flat = must_be_flat(field) || (is_block && dice_.one_in(5));
      variable.is_flat |= is_flat;
      if (is_block && field.kind <= Kind::Uint && !dice_.one_in(3)) {
        variable.captured_member = members.size();
        variable.capture_size = 4 * field.lanes * std::max(field.count, 1);
      }
      members += Text{is_block ? interpolation(is_flat) : "", type, " ", name, dimensions, "; "};
    }
    if (is_block) {
      variable.type = members + "}";
    } else {
      variable.definition = "struct " + members + "};\n";
      variable.qualifiers += interpolation(variable.is_flat);
    }
  }

  /// Another variable in the rest of the same Location.
  void add_neighbour(Variable variable) {
    Field& field = variable.fields[0];
    if (field.lanes == 4 || field.kind > Kind::Uint || rules_.is_outer || !dice_.one_in(4)) return;
    variable.name += "b";
    variable.layout += ", component = " + to_string(field.lanes);
    field.lanes = 1 + dice_.below(4 - field.lanes);
    variable.type = type_name(field.kind, field.lanes);
    variable.capture_size = 4 * field.lanes;
    variables_.push_back(variable);
  }

  Dice& dice_;
  const InterfaceRules& rules_;
  std::vector<Variable> variables_;
  int location_ = 0;
};

}  // namespace

std::string type_name(Kind kind, int lanes) {
  constexpr std::array kScalars = {"float", "int", "uint", "double", "float16_t", "int16_t"};
  constexpr std::array kVectors = {"vec", "ivec", "uvec", "dvec", "f16vec", "i16vec"};
  const auto index = static_cast<std::size_t>(kind);
  return lanes == 1 ? kScalars[index] : kVectors[index] + to_string(lanes);
}

void Variable::capture(int buffer, int offset) {
  output_layout = ", xfb_buffer = " + to_string(buffer);
  if (captured_member == 0) {
    output_layout += ", xfb_offset = " + to_string(offset);
  } else {
    output_member_layout = "layout(xfb_offset = " + to_string(offset) + ") ";
  }
}

std::string Variable::declaration(bool is_output, const std::string& vertices) const {
  std::string spelt = type;
  if (is_output) spelt.insert(captured_member, output_member_layout);
  return Text{definition, "layout(",
              layout,     is_output ? output_layout : "",
              ") ",       is_output ? output_qualifiers : "",
              qualifiers, is_output ? "out " : "in ",
              spelt,      " ",
              name,       is_patch ? "" : vertices,
              dimensions, ";\n"};
}

std::vector<Variable> make_interface(Dice& dice, const InterfaceRules& rules) {
  return InterfaceMaker(dice, rules).run();
}

}  // namespace sinter::test::pipelines
