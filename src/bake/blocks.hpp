// A module's uniform buffers and push constants, and where each part of them lies.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "analysis/layout.hpp"
#include "analysis/memory.hpp"
#include "ir/module.hpp"
#include "sinter/uniforms.hpp"
#include "support/small_vector.hpp"

namespace sinter::bake {

/// Such as "0:1+16", "0:1[2]+16" or "push+16", which may stand for a name.
std::string address_of(const UniformPlace& place);
std::optional<UniformPlace> parse_address(std::string_view text);
/// Takes a number off the start of `text`, and then `end`.
std::optional<uint32_t> take_number(std::string_view& text, std::string_view end);

/// An array of blocks, a block, or anything in one.
struct Part {
  ir::Value type;
  UniformPlace place;
  /// Of the nearest member that holds it.
  analysis::MemberLayout layout;
};

inline bool may_be_uniform(const ir::Module& module, ir::Value pointer) {
  const grammar::StorageClass storage = analysis::storage_of(module, pointer);
  return storage == grammar::StorageClass::Uniform ||
         storage == grammar::StorageClass::PushConstant;
}

/// What a pointer leads to.
struct Path {
  ir::Value variable;
  SmallVector<ir::Value> indices;
};

class Blocks {
 public:
  explicit Blocks(const ir::Module& module);

  const ir::Module& module() const { return module_; }
  /// In the module's order. Several may share a binding.
  const std::vector<ir::Value>& variables() const { return variables_; }
  const Part& whole(ir::Value variable) const { return wholes_.at(variable); }
  /// Returns whether `pointer` is known to lead into one of `variables`. `path` must be new.
  bool follow(ir::Value pointer, Path& path) const;

  bool is_array_of_blocks(const Part& part) const;
  /// A member, an element, a column or a lane. One that no buffer could hold is at the last offset.
  Part part_of(const Part& whole, uint64_t index);
  /// From its first byte to the end of its last stride.
  uint64_t extent_of(const Part& part) const;

  /// Empty if it has none.
  const std::string& member_name(ir::Value type, uint32_t member);
  std::optional<uint32_t> member_named(ir::Value type, std::string_view name);
  /// That of the variable, or else that of its block.
  std::string name_of(ir::Value variable) const;
  /// What `part_of(whole, index)` adds to a name, such as ".color" or "[2]".
  std::string suffix_of(const Part& whole, uint64_t index);

 private:
  struct Names {
    std::vector<std::string> by_member;
    std::map<std::string, uint32_t, std::less<>> members;
  };

  const Names& names_of(ir::Value type);

  const ir::Module& module_;
  std::vector<ir::Value> variables_;
  std::map<ir::Value, Part> wholes_;
  std::map<ir::Value, std::vector<analysis::MemberLayout>> layouts_;
  std::map<ir::Value, Names> names_;
};

}  // namespace sinter::bake
