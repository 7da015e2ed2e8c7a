// Each stage reads some of its inputs into two pools, of floats and of integers, and makes its
// outputs from those, from constants and from uniforms. Floats stay small and meet no step, so
// rounding is never magnified; integers never come from floats, so they compare exactly.

#include "tests/link/stage_writer.hpp"

#include <algorithm>
#include <array>
#include <span>

namespace sinter::test::pipelines {
namespace {

using std::to_string;

constexpr const char* kPayload = "taskPayloadSharedEXT vec2 payload;\n";

class StageWriter {
 public:
  StageWriter(Dice& dice, std::string stage, const Variables& inputs, const Variables& outputs,
              Extras extras)
      : dice_(dice),
        stage_(std::move(stage)),
        inputs_(inputs),
        outputs_(outputs),
        extras_(extras) {}

  std::string run() {
    const bool has_vertices = stage_ == "tesc" || stage_ == "tese" || stage_ == "geom";
    for (const Variable& input : inputs_) {
      if (input.is_read || dice_.one_in(2))
        head_ += input.declaration(false, has_vertices ? "[]" : "");
    }
    for (const Variable& output : outputs_) {
      head_ += output.declaration(true, stage_ == "tesc" || stage_ == "mesh" ? "[]" : "");
    }
    if (stage_ == "vert") vertex();
    if (stage_ == "tesc") control();
    if (stage_ == "tese") evaluation();
    if (stage_ == "geom") geometry();
    if (stage_ == "task") task();
    if (stage_ == "mesh") mesh();
    if (stage_ == "frag") fragment();
    return head_ + "void main() {\n" + body_ + "}\n";
  }

 private:
  void line(const Text& text) { body_ += "  " + text.text + "\n"; }
  std::string lane(int lanes) { return {'.', "xyzw"[dice_.below(lanes)]}; }
  static std::string first_lanes(int lanes) { return "." + std::string("xyzw", lanes); }
  std::string constant() { return to_string((dice_.below(15) - 5.5) / 8); }
  std::string uniform() { return Text{dice_.pick({"u.a", "u.b", "p.c", "u.m[1]"}), lane(4)}; }
  std::string steady() { return dice_.one_in(2) ? constant() : uniform(); }
  std::string index(int count) { return Text{dice_.pick(integers_), " % ", to_string(count), "u"}; }

  std::string name(const std::string& type, const Text& value) {
    std::string local = "t" + to_string(locals_++);
    line({type, " ", local, " = ", value, ";"});
    return local;
  }

  // Reading.

  std::string element(const std::string& base, const Field& field, int at) {
    if (field.count == 0) return base + field.path;
    return Text{base, field.path, "[", dice_.one_in(10) ? index(field.count) : to_string(at), "]"};
  }

  /// Most in a stage are alike. A few have other weights, or weights that do not add up to one.
  std::string weighted_sum(std::array<std::string, 3> v) {
    if (dice_.one_in(8)) std::swap(v[0], v[1]);
    const auto mix = [](const std::string& a, const std::string& b, const std::string& axis) {
      return "mix(" + a + ", " + b + ", gl_TessCoord." + axis + ")";
    };
    if (dice_.one_in(8)) return mix(v[0], v[1], dice_.pick({"x", "y"}));
    if (has_quads_ != dice_.one_in(8)) return mix(mix(v[0], v[1], "x"), mix(v[2], v[1], "x"), "y");
    return Text{"(",
                v[0],
                " * gl_TessCoord.x + gl_TessCoord.y * ",
                v[1],
                " + ",
                v[2],
                " * gl_TessCoord.",
                dice_.one_in(10) ? "x" : "z",
                ")"};
  }

  std::string input_value(const Variable& input, const Field& field, int at) {
    const auto at_vertex = [&](const std::string& vertex) {
      return element(input.name + (input.is_patch || vertex.empty() ? "" : "[" + vertex + "]"),
                     field, at);
    };
    if (field.kind == Kind::Float && stage_ == "tese" && !input.is_patch && !dice_.one_in(4)) {
      return weighted_sum({at_vertex("0"), at_vertex("1"), at_vertex("2")});
    }
    std::string value = at_vertex(dice_.pick(vertices_));
    if (field.kind != Kind::Float || stage_ != "frag" || !dice_.one_in(input.is_flat ? 40 : 8)) {
      return value;
    }
    if (dice_.one_in(3)) return "interpolateAtCentroid(" + value + ")";
    return dice_.one_in(2) ? "interpolateAtSample(" + value + ", 0)"
                           : "interpolateAtOffset(" + value + ", vec2(0.25, -0.375))";
  }

  void read(const std::string& source, const Field& field) {
    const bool is_whole = is_integer(field.kind);
    const std::string type = type_name(is_whole ? Kind::Uint : Kind::Float, field.lanes);
    std::string value = type + "(" + source + ")";
    if (dice_.one_in(3)) {
      value = is_whole          ? Text{"(", value, " * 3u) ^ ", dice_.pick({"5u", "u.n.y"})}
              : dice_.one_in(4) ? Text{"sin(", value, ")"}
                                : Text{value, " * ", steady(), " + ", steady()};
    }
    const std::string local = name(type, {value});
    std::vector<std::string>& pool = is_whole ? integers_ : floats_;
    if (field.lanes > 1 && dice_.one_in(16))
      return pool.push_back(Text{local, "[", index(field.lanes), "]"});
    for (int i = 0; i < field.lanes; ++i) {
      if (!dice_.one_in(4)) pool.push_back(local + '.' + "xyzw"[i]);
    }
  }

  void read_inputs() {
    if (extras_.has_point_size && stage_ != "frag" && dice_.one_in(2)) {
      floats_.push_back(Text{"gl_in[", dice_.pick(vertices_), "].gl_PointSize"});
    }
    for (const Variable& input : inputs_) {
      for (const Field& field : input.fields) {
        for (int at = 0; input.is_read && at < std::max(field.count, 1); ++at) {
          if (!dice_.one_in(6)) read(input_value(input, field, at), field);
        }
      }
    }
    for (int count = dice_.below(3); count > 0 && floats_.size() > 2; --count) combine();
  }

  /// Replaces two floats by one, so that their inputs may have no other use.
  void combine() {
    const auto take = [&] {
      std::swap(floats_[dice_.below(floats_.size())], floats_.back());
      std::string last = floats_.back();
      floats_.pop_back();
      return last;
    };
    floats_.push_back(name(
        "float", dice_.one_in(3) ? Text{"mix(", take(), ", ", take(), ", ", steady(), ")"}
                                 : Text{take(), dice_.pick({" + ", " - ", " * 0.5 * "}), take()}));
  }

  // Writing.

  std::string float_value() {
    switch (dice_.below(9)) {
      case 0: return constant();
      case 1: return uniform();
      case 2: return Text{"(", uniform(), " * ", steady(), " + ", steady(), ")"};
      case 3: return Text{"(", uniform(), " + float(", shared_integer_, " & 3) * 0.25)"};
      case 4: return Text{"float(", dice_.pick(integers_), " & 7u) * 0.125"};
      case 5: return dice_.pick(floats_);
      default:
        return Text{"(",   dice_.pick(floats_), " * ",    constant(),
                    " + ", dice_.pick(floats_), " * 0.5)"};
    }
  }

  std::string integer_value() {
    switch (dice_.below(5)) {
      case 0: return to_string(dice_.below(1000)) + "u";
      case 1: return Text{"(u.n", lane(4), " + 7u)"};
      case 2: return dice_.pick(integers_);
      default: return Text{"(", dice_.pick(integers_), " * 5u + ", dice_.pick(integers_), ")"};
    }
  }

  std::string scalar_value(Kind kind) {
    std::vector<std::string>& earlier = is_integer(kind) ? stored_integers_ : stored_floats_;
    const bool repeats = !earlier.empty() && dice_.one_in(5);
    earlier.push_back(repeats            ? dice_.pick(earlier)
                      : is_integer(kind) ? integer_value()
                                         : float_value());
    return type_name(kind, 1) + "(" + earlier.back() + ")";
  }

  std::string vector_value(const Field& field) {
    if (field.kind == Kind::Float && dice_.one_in(4)) {
      const std::string varied = "vec4(" + dice_.pick(floats_) + ")";
      return Text{"(", dice_.one_in(2) ? varied : dice_.pick({"u.a", "p.c"}),
                  dice_.pick({" * u.b", " + vec4(0.5, 0.25, 0.5, 1)", " * u.m", " * 0.5"}), ")",
                  first_lanes(field.lanes)};
    }
    std::string text = type_name(field.kind, field.lanes) + "(";
    for (int i = 0; i < field.lanes; ++i) text += (i == 0 ? "" : ", ") + scalar_value(field.kind);
    return text + ")";
  }

  /// `guard` makes the start of a statement that only one invocation runs.
  template <class Guard>
  void write(const std::string& target, const Field& field, Guard guard) {
    if (field.lanes > 1 && dice_.one_in(5)) {
      for (int i = field.lanes; i-- > 0;) {
        line({guard(), target, {'.', "xyzw"[i]}, " = ", scalar_value(field.kind), ";"});
      }
      return;
    }
    const std::string only = guard();
    line({only, target, " = ", vector_value(field), ";"});
    if (!dice_.one_in(8)) return;
    const std::string condition = dice_.one_in(2) ? "u.n.x % 2u" : index(2);
    line({only, "if (", condition, " == 0u) ", target, " = ", vector_value(field), ";"});
  }

  void write_variable(const Variable& output, const std::string& vertex) {
    if (!output.is_read && dice_.one_in(4)) return;
    const std::string base = output.name + (output.is_patch ? "" : vertex);
    const auto guard = [&]() -> std::string {
      if (!output.is_patch || has_one_writer_) return "";
      return "if (gl_InvocationID == " + to_string(dice_.below(3)) + ") ";
    };
    for (const Field& field : output.fields) {
      for (int at = 0; at < std::max(field.count, 1); ++at) {
        write(base + field.path + (field.count == 0 ? "" : "[" + to_string(at) + "]"), field,
              guard);
      }
      if (field.count == 0 || output.is_patch || !dice_.one_in(4)) continue;
      line({base, field.path, "[", index(field.count), "] = ", vector_value(field), ";"});
    }
  }

  void write_outputs(const std::string& vertex = "") {
    for (const Variable& output : outputs_) write_variable(output, vertex);
  }

  void write_point_size(const std::string& vertex) {
    if (extras_.has_point_size) line({vertex, "gl_PointSize = 2.0 + sin(", float_value(), ");"});
  }

  /// Sometimes returns early, and writes one output again if it does not.
  void finish() {
    if (outputs_.empty() || !dice_.one_in(6)) return;
    line({"if (", index(3), " == 0u) return;"});
    write_variable(dice_.pick(outputs_), "");
  }

  // The stages.

  void vertex() {
    head_ += "layout(location = 0) in vec4 position;\nlayout(location = 1) in vec4 colour;\n";
    if (dice_.one_in(20)) head_ += "invariant gl_Position;\n";
    floats_ = {"colour.x", "colour.y", "colour.z", "colour.w", "position.x", "position.y"};
    integers_ = {"uint(gl_VertexIndex)", "uint(gl_VertexIndex / 2 + 1)"};
    shared_integer_ = "gl_InstanceIndex";
    line({"gl_Position = position;"});
    write_point_size("");
    write_outputs();
    finish();
  }

  void control() {
    head_ += "layout(vertices = 3) out;\n";
    floats_ = {"gl_in[gl_InvocationID].gl_Position.x"};
    integers_ = {"uint(gl_InvocationID + 3 * gl_PrimitiveID)"};
    shared_integer_ = "gl_PrimitiveID";
    vertices_ = {"gl_InvocationID", "gl_InvocationID", "(gl_InvocationID + 1) % 3", "2"};
    line({"gl_out[gl_InvocationID].gl_Position = gl_in[gl_InvocationID].gl_Position;"});
    write_levels("gl_TessLevelOuter", 4);
    write_levels("gl_TessLevelInner", 2);
    read_inputs();
    write_point_size("gl_out[gl_InvocationID].");
    has_one_writer_ = dice_.one_in(2);
    // Those after the barrier may depend on what other invocations wrote before it.
    const std::size_t early = dice_.one_in(2) ? outputs_.size() : dice_.below(outputs_.size() + 1);
    write_control_outputs(std::span(outputs_).first(early));
    if (early == outputs_.size()) return;
    line({"barrier();"});
    if (dice_.one_in(4)) read_level();
    for (const Variable& output : std::span(outputs_).first(early)) {
      if (!output.is_read || dice_.one_in(2)) continue;
      const std::string base =
          output.name + (output.is_patch ? "" : "[" + dice_.pick(vertices_) + "]");
      read(element(base, output.fields[0], 0), output.fields[0]);
    }
    write_control_outputs(std::span(outputs_).subspan(early));
  }

  /// Every level has one writer, and a whole number, which no rounding can change.
  void write_levels(const std::string& levels, int count) {
    const auto value = [&] {
      return dice_.pick({"2.0", "2.0", "1.0", "float(1u + (u.n.x & 1u))",
                         "float(1 + (gl_InvocationID + gl_PrimitiveID) % 2)"});
    };
    const auto guard = [&] { return "if (gl_InvocationID == " + to_string(dice_.below(3)) + ") "; };
    if (dice_.one_in(3)) {
      line({"for (int i = gl_InvocationID; i < ", to_string(count), "; i += 3) ", levels,
            "[i] = ", value(), ";"});
    } else if (dice_.one_in(3)) {
      std::string values = value();
      for (int i = 1; i < count; ++i) values += ", " + value();
      line({guard(), levels, " = float[](", values, ");"});
    } else {
      for (int i = 0; i < count; ++i)
        line({guard(), levels, "[", to_string(i), "] = ", value(), ";"});
    }
  }

  void read_level() {
    const int count = dice_.one_in(3) ? 2 : 4;
    std::string levels = count == 2 ? "gl_TessLevelInner" : "gl_TessLevelOuter";
    if (dice_.one_in(5)) levels = name("float[" + to_string(count) + "]", {levels});
    const std::string at = dice_.one_in(2) ? index(count) : to_string(dice_.below(count));
    floats_.push_back(name("float", {levels, "[", at, "] * 0.25"}));
  }

  void write_control_outputs(std::span<const Variable> outputs) {
    for (const bool is_patch : {false, true}) {
      line({is_patch && has_one_writer_ ? "if (gl_InvocationID == 0) {" : "{"});
      for (const Variable& output : outputs) {
        if (output.is_patch == is_patch) write_variable(output, "[gl_InvocationID]");
      }
      line({"}"});
    }
  }

  void evaluation() {
    has_quads_ = dice_.one_in(3);
    head_ += has_quads_ ? "layout(quads) in;\n" : "layout(triangles) in;\n";
    floats_ = {"gl_TessCoord.x", "gl_TessCoord.y"};
    integers_ = {"uint(gl_PrimitiveID)"};
    shared_integer_ = "gl_PrimitiveID";
    vertices_ = {"0", "1", "2", "gl_PrimitiveID % 3"};
    line({"gl_Position = mat3x4(gl_in[0].gl_Position, gl_in[1].gl_Position, gl_in[2].gl_Position)",
          " * vec3(gl_TessCoord.xy, 1.0 - gl_TessCoord.x - gl_TessCoord.y);"});
    while (dice_.one_in(2)) read_level();
    read_inputs();
    write_point_size("");
    write_outputs();
    finish();
  }

  /// A loop over the vertices, or their code one after another: alike, or each its own.
  template <class Body>
  void for_each_vertex(Body body) {
    const bool is_loop = dice_.one_in(2);
    const bool are_alike = !dice_.one_in(3);
    const Dice start = dice_;
    for (int vertex = 0; vertex < (is_loop ? 1 : 3); ++vertex) {
      if (are_alike) dice_ = start;
      line({is_loop ? "for (int i = 0; i < 3; ++i) {"
                    : "{ const int i = " + to_string(vertex) + ";"});
      stored_floats_.clear();
      stored_integers_.clear();
      floats_ = {"(float(i) * 0.5)"};
      integers_ = {"uint(i + " + shared_integer_ + ")"};
      body();
      line({"}"});
    }
  }

  void geometry() {
    const bool has_streams = dice_.one_in(8);
    head_ += Text{"layout(triangles) in;\nlayout(", has_streams ? "points" : "triangle_strip",
                  ", max_vertices = 6) out;\n"};
    if (has_streams) {
      head_ +=
          "layout(location = 15, stream = 1, xfb_buffer = 2, xfb_offset = 0) out float side;\n";
    }
    shared_integer_ = "gl_PrimitiveIDIn";
    vertices_ = {"i", "i", "0"};
    for_each_vertex([&] {
      read_inputs();
      if (has_streams)
        line({"side = ", float_value(), "; EmitStreamVertex(1); gl_PointSize = 3.0;"});
      write_outputs();
      line({"gl_Position = gl_in[i].gl_Position;"});
      line({has_streams ? "EmitStreamVertex(0);" : "EmitVertex();"});
    });
  }

  void task() {
    if (extras_.has_payload) {
      head_ += kPayload;
      line({"payload = vec2(", uniform(), ", ", constant(), ");"});
    }
    line({"EmitMeshTasksEXT(1, 1, 1);"});
  }

  void mesh() {
    if (extras_.has_payload) head_ += kPayload;
    head_ += "layout(triangles, max_vertices = 3, max_primitives = 1) out;\n";
    shared_integer_ = "int(gl_WorkGroupID.x)";
    line({"SetMeshOutputsEXT(3, 1);"});
    line({"gl_PrimitiveTriangleIndicesEXT[0] = uvec3(0, 1, 2);"});
    for_each_vertex([&] {
      line({"gl_MeshVerticesEXT[i].gl_Position = vec4(i == 1 ? 3 : -1, i == 2 ? 3 : -1, 0, 1);"});
      if (extras_.has_payload) floats_.push_back("payload" + lane(2));
      for (const Variable& output : outputs_) {
        write_variable(output, output.is_per_primitive ? "[0]" : "[i]");
      }
    });
  }

  void fragment() {
    head_ += "layout(location = 0) out vec4 sum;\nlayout(location = 1) out uvec4 hash;\n";
    integers_ = {"u.n.z"};
    vertices_ = {""};
    read_inputs();
    line({"vec4 total = vec4(1); uvec4 bits = uvec4(1);"});
    // Weights that differ show a swap, and a product keeps each term in this stage.
    for (std::size_t i = 0; i < floats_.size(); ++i) {
      line({"total[", to_string(i % 4), "] += ", floats_[i], " * (",
            to_string(0.5 + 0.03 * double(i)), " + gl_FragCoord.x / 64.0);"});
    }
    for (std::size_t i = 0; i < integers_.size(); ++i) {
      const std::string at = "bits[" + to_string(i % 4) + "]";
      line({at, " = ", at, " * 31u + ", integers_[i], " + uint(gl_FragCoord.y);"});
    }
    line({"sum = total; hash = bits;"});
  }

  Dice& dice_;
  std::string stage_;
  const Variables& inputs_;
  const Variables& outputs_;
  Extras extras_;
  std::string head_;
  std::string body_;
  int locals_ = 0;
  std::vector<std::string> floats_;
  std::vector<std::string> integers_;
  std::vector<std::string> stored_floats_;
  std::vector<std::string> stored_integers_;
  /// The same for a whole primitive.
  std::string shared_integer_;
  /// The ways to choose an input's vertex.
  std::vector<std::string> vertices_;
  bool has_one_writer_ = false;
  bool has_quads_ = false;
};

}  // namespace

std::string write_stage(Dice& dice, const std::string& stage, const Variables& inputs,
                        const Variables& outputs, Extras extras) {
  return StageWriter(dice, stage, inputs, outputs, extras).run();
}

}  // namespace sinter::test::pipelines
