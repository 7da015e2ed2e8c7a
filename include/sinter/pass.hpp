// Passes of your own. docs/custom-passes.md is the guide, and c/pass.h describes each operation.
#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <initializer_list>
#include <optional>
#include <span>
#include <string>

#include "sinter/sinter.h"
#include "sinter/stage.hpp"

namespace sinter {

/// Builds in front of the instruction that is being visited. After a mistake or `fail` it does
/// nothing and gives 0, and the call that ran the pass returns the error.
class Editor {
 public:
  using Value = SinterValue;
  using Words = std::initializer_list<std::uint32_t>;
  enum class Scalar : std::uint32_t {
    Bool = SINTER_TYPE_BOOL,
    Int = SINTER_TYPE_INT,
    Uint = SINTER_TYPE_UINT,
    Float = SINTER_TYPE_FLOAT,
  };

  explicit Editor(SinterEditor* handle) : handle_(handle) {}
  SinterEditor* handle() const { return handle_; }

  SinterInstruction inspect(Value value) const { return sinter_inspect(handle_, value); }
  std::optional<std::uint32_t> find_decoration(Value value, std::uint32_t decoration) const {
    const SinterOptional found = sinter_find_decoration(handle_, value, decoration);
    return found.has_value ? std::optional(found.value) : std::nullopt;
  }

  Value build(const SinterInstruction& instruction) { return sinter_build(handle_, &instruction); }
  Value build(std::uint32_t opcode, Value type, Words operands, Words literals = {}) {
    return build(
        {opcode, 0, type, operands.begin(), operands.size(), literals.begin(), literals.size()});
  }
  Value build_glsl(std::uint32_t glsl_opcode, Value type, Words operands) {
    constexpr std::uint32_t kOpExtInst = 12;
    return build({kOpExtInst, glsl_opcode, type, operands.begin(), operands.size(), nullptr, 0});
  }
  Value type(Scalar scalar, std::uint32_t lanes = 1) {
    return sinter_build_type(handle_, static_cast<std::uint32_t>(scalar), lanes);
  }
  Value constant(Value type, double number) { return sinter_build_constant(handle_, type, number); }
  Value load(Value pointer) {
    constexpr std::uint32_t kOpLoad = 61;
    const SinterInstruction type = inspect(inspect(pointer).type);
    return build(kOpLoad, type.operand_count != 0 ? type.operands[0] : 0, {pointer});
  }
  void store(Value pointer, Value value) {
    constexpr std::uint32_t kOpStore = 62;
    build(kOpStore, 0, {pointer, value});
  }

  template <class Then>
  void build_if(Value condition, Then then) {
    sinter_begin_if(handle_, condition);
    then();
    sinter_end_if(handle_, 0);
  }
  /// Each arm returns its result, or 0.
  template <class Then, class Otherwise>
  Value build_if(Value condition, Then then, Otherwise otherwise) {
    sinter_begin_if(handle_, condition);
    sinter_begin_else(handle_, then());
    return sinter_end_if(handle_, otherwise());
  }
  /// `body` takes the variables, calls `break_if`, and returns them for the next trip. The result
  /// is what they were in the trip that broke.
  template <std::size_t kCount, class Body>
  std::array<Value, kCount> build_loop(std::array<Value, kCount> variables, Body body) {
    sinter_begin_loop(handle_, variables.data(), kCount);
    variables = body(variables);
    sinter_end_loop(handle_, variables.data(), kCount);
    return variables;
  }
  void break_if(Value condition) { sinter_break_if(handle_, condition); }

  Value encode(std::uint32_t format, Value color, std::uint32_t view_format = 0) {
    return sinter_encode(handle_, format, view_format, color);
  }
  Value decode(std::uint32_t format, Value bits, std::uint32_t view_format = 0) {
    return sinter_decode(handle_, format, view_format, bits);
  }

  ShaderStage stage() const { return ShaderStage{sinter_stage(handle_)}; }
  bool is_exit() const { return sinter_is_exit(handle_); }
  Value declare_input(std::uint32_t location, Value type, const char* name = nullptr,
                      bool flat = false) {
    return sinter_declare_input(handle_, location, type, name, flat);
  }
  Value declare_output(std::uint32_t location, Value type, const char* name = nullptr) {
    return sinter_declare_output(handle_, location, type, name);
  }
  Value declare_built_in(std::uint32_t storage_class, std::uint32_t built_in, Value type) {
    return sinter_declare_built_in(handle_, storage_class, built_in, type);
  }
  Value declare_push_constant(std::uint32_t offset, Value type, const char* name = nullptr) {
    return sinter_declare_push_constant(handle_, offset, type, name);
  }
  Value declare_uniform(std::uint32_t set, std::uint32_t binding, std::uint32_t offset, Value type,
                        const char* name = nullptr) {
    return sinter_declare_uniform(handle_, set, binding, offset, type, name);
  }
  Value declare_storage(std::uint32_t set, std::uint32_t binding, std::uint32_t offset, Value type,
                        const char* name = nullptr) {
    return sinter_declare_storage(handle_, set, binding, offset, type, name);
  }
  Value declare_binding(std::uint32_t set, std::uint32_t binding, Value type,
                        const char* name = nullptr) {
    return sinter_declare_binding(handle_, set, binding, type, name);
  }
  Value declare_constant(std::uint32_t id, Value type, double default_value,
                         const char* name = nullptr) {
    return sinter_declare_constant(handle_, id, type, default_value, name);
  }

  void replace(Value value) { sinter_replace(handle_, value); }
  void require(std::uint32_t capability, const char* extension = nullptr) {
    sinter_require(handle_, capability, extension);
  }
  void fail(const std::string& message) { sinter_fail(handle_, message.c_str()); }

 private:
  SinterEditor* handle_;
};

struct CustomPass {
  enum class Place : std::uint32_t {
    /// Once calls are inlined and variables are values, and before most optimisation.
    Middle = SINTER_PLACE_MIDDLE,
    /// Before any optimisation, but after specialisation.
    First = SINTER_PLACE_FIRST,
    /// After all optimisation but a last tidying.
    Last = SINTER_PLACE_LAST,
  };

  std::string name;
  /// Called for each instruction of each function, in order, but for branches and phis.
  std::function<void(Editor&, Editor::Value instruction)> visit;
  Place place = Place::Middle;
};

}  // namespace sinter
