// The keys of state and layout files, stated once. The reader, the writer and the schema are all
// made from them. If a member has no key, tests/api/members_test.py names it.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "json/enumerations.hpp"
#include "sinter/link.hpp"
#include "sinter/state.hpp"

namespace sinter::json {

struct Key {
  const char* name;
  const char* help;
  bool is_required = false;
  /// Of a list of objects: an element may be null.
  bool has_gaps = false;
  /// Of a list: Vulkan's names for it and for its length, which a file may use too.
  const char* pointer = nullptr;
  const char* count = nullptr;
};

/// A member that is a `T`, an enumeration over it, or an optional one.
template <class T>
struct Member {
  template <class Target>
  Member(Target& target)
      : value(static_cast<T>(target)),
        set([&target](const T& given) { target = static_cast<Target>(given); }) {}
  Member(std::optional<T>& target)
      : value(target), set([&target](const T& given) { target = given; }) {}

  std::optional<T> value;
  std::function<void(const T&)> set;
};

/// Is told of each key of one object, and of the member that it stands for.
class Fields {
 public:
  /// Called only for an object that is there.
  using Describe = std::function<void(Fields&)>;
  using DescribeElement = std::function<void(Fields&, std::size_t index)>;
  /// Describes an integer that is fixed, as one of the other kinds of key.
  using DescribeFixed = std::function<void(Fields&, Key, std::uint32_t&)>;

  Fields() = default;
  Fields(const Fields&) = delete;
  Fields& operator=(const Fields&) = delete;
  virtual ~Fields() = default;

  virtual void flag(Key key, bool& value) = 0;
  virtual void flags(Key key, std::vector<bool>& values) = 0;
  virtual void number(Key key, const Member<std::uint32_t>& member) = 0;
  virtual void numbers(Key key, std::vector<std::uint32_t>& values) = 0;
  virtual void text(Key key, std::string& value) = 0;
  virtual void enumerant(Key key, const Enumeration& names,
                         const Member<std::uint32_t>& member) = 0;
  virtual void enumerants(Key key, const Enumeration& names,
                          std::vector<std::uint32_t>& values) = 0;
  /// VkColorComponentFlags.
  virtual void channels(Key key, std::uint32_t& mask) = 0;
  /// VkShaderStageFlags.
  virtual void stages(Key key, std::uint32_t& flags) = 0;
  /// One float, four, or up to `count` in rows of four.
  virtual void literals(Key key, std::uint32_t count, std::vector<float>& values) = 0;
  /// Those literals, or an object that says where the floats are.
  virtual void floats(Key key, std::uint32_t count, const Member<state::Value>& member) = 0;
  /// What `fixed` describes, or an object that says where the integer is.
  virtual void integer(Key key, const DescribeFixed& fixed,
                       const Member<state::Integer>& member) = 0;
  /// Four letters such as "BGR1", or the object form of a VkComponentMapping.
  virtual void swizzle(Key key, state::Swizzle& swizzle) = 0;
  /// A key that Vulkan's structure has, and whose value cannot change the result.
  virtual void unused(Key key) = 0;
  /// A key that Vulkan's structure has, and that may only be null.
  virtual void null(Key key) = 0;
  /// `is_there` and `are_there` say what the member holds now.
  virtual void object(Key key, bool is_there, const Describe& describe) = 0;
  virtual void objects(Key key, std::size_t most, const std::vector<bool>& are_there,
                       const DescribeElement& describe) = 0;
};

void describe(Fields& fields, PipelineState& state);
void describe(Fields& fields, PipelineLayout& layout);
/// The object form of `Fields::floats`, whose keys depend on `from`.
void describe(Fields& fields, state::Value& value, std::uint32_t count);
/// Likewise of `Fields::integer` and `Fields::swizzle`.
void describe(Fields& fields, state::Integer& integer, const Fields::DescribeFixed& fixed);
void describe_components(Fields& fields, state::Swizzle& swizzle);

}  // namespace sinter::json
