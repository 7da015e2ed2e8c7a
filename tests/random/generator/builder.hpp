// The module-level half of emitting SPIR-V: ids, types, constants and sections.
#pragma once

#include <cstdint>
#include <deque>
#include <map>
#include <set>
#include <spirv/unified1/spirv.hpp>
#include <string_view>
#include <vector>

#include "program.hpp"

namespace sinter::random {

using Id = Word;

enum class Kind { Void, Bool, Int, Float, Vector, Matrix, Array, Struct, Pointer };

struct TypeInfo;
/// Interned: equal types are the same pointer.
using Type = const TypeInfo*;

struct TypeInfo {
  Kind kind = Kind::Void;
  Word width = 0;
  bool is_signed = false;
  /// A composite's lanes, columns, elements or members; a pointer's pointee.
  std::vector<Type> parts = {};
  spv::StorageClass storage = spv::StorageClassFunction;

  bool operator==(const TypeInfo&) const = default;

  Word count() const { return static_cast<Word>(parts.size()); }
  Word lanes() const { return kind == Kind::Vector ? count() : 1; }
  Type scalar() const { return kind == Kind::Vector ? parts[0] : this; }
  /// Whether this is a scalar or a vector of `scalar_kind`.
  bool of(Kind scalar_kind) const { return scalar()->kind == scalar_kind; }
  bool contains(Type other) const;
  std::uint64_t mask() const { return ~std::uint64_t{0} >> (64 - scalar()->width); }
};

struct Value {
  Id id = 0;
  Type type = nullptr;
  /// The node that made it, once it is in scope.
  Key key = 0;

  /// Lets a value stand in a list of operands.
  operator Id() const { return id; }
};

void append(Words& section, spv::Op op, const Words& operands);
Words concat(Words first, const Words& second);
Words literal_string(std::string_view text);
/// The one or two words of a number of a scalar type.
Words literal(Type type, std::uint64_t bits);

/// Declares types, constants and capabilities at first use, so a shrunk program has no leftovers.
class Builder {
 public:
  Id fresh() { return bound_++; }

  Type void_type() { return intern({.kind = Kind::Void}); }
  Type boolean() { return intern({.kind = Kind::Bool}); }
  Type integer(Word width, bool is_signed) { return intern({Kind::Int, width, is_signed}); }
  Type word() { return integer(32, false); }
  Type real(Word width) { return intern({Kind::Float, width}); }
  /// One lane gives the scalar itself.
  Type vector(Type scalar, Word lanes);
  Type matrix(Type column, Word columns) { return repeated(Kind::Matrix, column, columns); }
  Type array(Type element, Word length) { return repeated(Kind::Array, element, length); }
  Type structure(std::vector<Type> members);
  Type pointer(spv::StorageClass storage, Type pointee);
  Id id(Type type);

  /// A vector gets `bits` in every lane.
  Value constant(Type type, std::uint64_t bits);
  Value constant(Word value) { return constant(word(), value); }
  Value real_constant(Type type, double value);
  /// Interns an OpConstantComposite, OpConstantNull or OpUndef.
  Value constant(spv::Op op, Type type, const Words& operands);

  /// Interns a declaration that has no result type.
  Id declare(spv::Op op, const Words& operands);
  /// An array of 32-bit elements laid out for the buffer, which is a type of its own. A length of
  /// zero gives a runtime array.
  Id buffer_array(Type element, Word length);
  /// Adds a declaration that is distinct from every other.
  Id define(spv::Op op, Id type, const Words& operands);
  Id global_variable(Id pointer_type, spv::StorageClass storage, Id initialiser = 0);
  void decorate(Id target, spv::Decoration decoration, const Words& operands = {});
  void set_offset(Id block, Word member, Word bytes);
  void name(Id target, std::string_view text);
  void require(spv::Capability capability) { capabilities_.insert(capability); }
  Id glsl();
  Id source_file();
  void add_function(const Words& code);

  Words finish(Id main, Word invocations, Word minor_version) const;

 private:
  Type intern(TypeInfo info);
  Type repeated(Kind kind, Type part, Word count);

  Id bound_ = 1;
  Id glsl_ = 0;
  Id source_file_ = 0;
  std::deque<TypeInfo> types_;
  std::map<Words, Id> interned_;
  std::set<spv::Capability> capabilities_ = {spv::CapabilityShader};
  Words inputs_;
  Words other_globals_;
  Words names_;
  Words decorations_;
  Words declarations_;
  Words functions_;
};

}  // namespace sinter::random
