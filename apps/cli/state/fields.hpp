// The keys of a state file, stated once. The reader and the schema are both made from them.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "sinter/state.hpp"

namespace sinter::cli {

struct Enumeration {
  struct Enumerant {
    std::string name;
    std::uint32_t value;
  };

  /// Such as "VkBlendOp" and "VK_BLEND_OP_". Sinter's own have no prefix, and cannot be numbers.
  std::string_view type;
  std::string_view prefix;
  std::vector<Enumerant> enumerants;
};

struct Key {
  const char* name;
  const char* help;
  bool is_required = false;
  /// Of a list of objects: an element may be null.
  bool has_gaps = false;
};

/// Is told of each key of one object, and of where its value goes.
class Fields {
 public:
  /// Called only for an object that is there.
  using Describe = std::function<void(Fields&)>;
  using DescribeElement = std::function<void(Fields&, std::size_t index)>;
  template <class T>
  using Set = std::function<void(T)>;

  Fields() = default;
  Fields(const Fields&) = delete;
  Fields& operator=(const Fields&) = delete;
  virtual ~Fields() = default;

  virtual void flag(Key key, bool& value) = 0;
  virtual void flags(Key key, std::vector<bool>& values) = 0;
  virtual void number(Key key, const Set<std::uint32_t>& set) = 0;
  virtual void numbers(Key key, std::vector<std::uint32_t>& values) = 0;
  virtual void text(Key key, std::string& value) = 0;
  virtual void enumerant(Key key, const Enumeration& names, const Set<std::uint32_t>& set) = 0;
  /// VkColorComponentFlags.
  virtual void channels(Key key, std::uint32_t& mask) = 0;
  /// One float, four, or up to `count` in rows of four.
  virtual void literals(Key key, std::uint32_t count, std::vector<float>& values) = 0;
  /// Those literals, or an object that says where the floats are.
  virtual void floats(Key key, std::uint32_t count, const Set<state::Value>& set) = 0;
  virtual void object(Key key, const Describe& describe) = 0;
  virtual void objects(Key key, std::size_t most, const DescribeElement& describe) = 0;
};

void describe(Fields& fields, PipelineState& state);
/// The object form of `Fields::floats`, whose keys depend on `from`.
void describe(Fields& fields, state::Value& value, std::uint32_t count);

}  // namespace sinter::cli
