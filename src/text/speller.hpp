// How the printer spells values, operands and attributes.
//
// A small type or constant that has nothing of its own (no name, decoration, location or equal
// twin) is spelt out wherever it is used, and the parser interns it again. Every other value is
// declared under a name. The choice never depends on the indices of values, so text is stable.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <unordered_map>

#include "ir/module.hpp"

namespace sinter::text {

std::string quote(std::string_view text);

class Speller {
 public:
  /// Chooses a spelling for every global.
  explicit Speller(const ir::Module& module);

  bool is_inline(ir::Value value) const { return weights_.get(value) != 0; }
  /// Frees the names of the last function's values.
  void begin_function();
  const std::string& name_local(ir::Value value) { return name(value, locals_); }

  std::string value(ir::Value value) const;
  /// A type such as `vec4<f32>`, or nothing if it has no such form.
  std::string type_form(const ir::Inst& type) const;

  // Each item that these give has a space in front.

  std::string values(ir::Values values) const;
  std::string operands(std::span<const grammar::Operand> layout, const ir::InstSpec& spec) const;
  /// What follows the op of an instruction.
  std::string operands(const ir::Inst& inst) const;
  /// Flags, decorations and further names, but for those of a struct's members.
  std::string attributes(ir::Value value) const;
  std::string attribute(const ir::InstSpec& annotation) const;

 private:
  struct Names {
    uint32_t numbered = 0;
    std::unordered_map<std::string, uint32_t> uses;
  };

  void choose_inline();
  bool has_inline_form(const ir::Inst& inst) const;
  std::string constant_form(const ir::Inst& constant) const;
  std::string joined(ir::Values values) const;
  const std::string& name(ir::Value value, Names& names);

  const ir::Module& module_;
  /// How many parts an inline spelling has.
  IdMap<ir::Value, uint32_t> weights_;
  IdMap<ir::Value, std::string> spellings_;
  Names globals_;
  Names locals_;
};

}  // namespace sinter::text
