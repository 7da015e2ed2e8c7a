// Vulkan's functions, looked up at run time, and the helpers that every caller of them needs.
#pragma once

#include <functional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

#define VK_NO_PROTOTYPES
#include <vulkan/vulkan_core.h>

#include "sinter/result.hpp"

namespace sinter::device {

/// Null where neither the loader nor a driver has the function.
struct Functions {
#define SINTER_VULKAN_FUNCTION(name) PFN_vk##name name = nullptr;
#include <vulkan_functions.inc>
#undef SINTER_VULKAN_FUNCTION
};

/// How a device creates and destroys the object that an `Info` describes.
template <class Info>
struct Object;
#define SINTER_VULKAN_OBJECT(name, type)                        \
  template <>                                                   \
  struct Object<Vk##name##CreateInfo> {                         \
    static constexpr VkStructureType kType = type;              \
    static constexpr auto kCreate = &Functions::Create##name;   \
    static constexpr auto kDestroy = &Functions::Destroy##name; \
    static constexpr const char* kName = "a Vk" #name;          \
  };
#include <vulkan_objects.inc>
#undef SINTER_VULKAN_OBJECT

/// Something that the device, or this code, cannot do. It leaves this folder as an `Error`.
class Unsupported : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// Throws `Unsupported` unless `result` is a success.
void check(VkResult result, std::string_view action);

template <class Body>
Result<std::invoke_result_t<Body>> catch_unsupported(Body&& body) {
  try {
    return body();
  } catch (const Unsupported& failure) {
    return Error{ErrorKind::Unsupported, failure.what()};
  }
}

/// The way back: an error is thrown, with `lead` in front of its message.
template <class T>
T or_unsupported(Result<T> result, const std::string& lead = {}) {
  if (!result) throw Unsupported(lead + result.error().message);
  if constexpr (!std::is_void_v<T>) return *std::move(result);
}

/// Owns Vulkan objects, and destroys them in the reverse order of their creation.
class Scope {
 public:
  Scope() = default;
  Scope(const Scope&) = delete;
  Scope& operator=(const Scope&) = delete;
  ~Scope() {
    for (; !actions_.empty(); actions_.pop_back()) actions_.back()();
  }

  void defer(std::function<void()> action) { actions_.push_back(std::move(action)); }

  template <class Owner, class Info, class Handle>
  Handle create(Owner owner,
                VkResult (*make)(Owner, const Info*, const VkAllocationCallbacks*, Handle*),
                void (*destroy)(Owner, Handle, const VkAllocationCallbacks*), const Info& info,
                std::string_view what) {
    Handle handle{};
    check(make(owner, &info, nullptr, &handle), "create " + std::string(what));
    defer([=] { destroy(owner, handle, nullptr); });
    return handle;
  }

 private:
  std::vector<std::function<void()>> actions_;
};

/// Makes the two calls by which Vulkan returns a list. Each item starts as `blank`.
template <class T, class Query, class... Arguments>
std::vector<T> enumerate_as(const T& blank, Query query, Arguments... arguments) {
  std::uint32_t count = 0;
  query(arguments..., &count, nullptr);
  std::vector<T> items(count, blank);
  query(arguments..., &count, items.data());
  items.resize(count);
  return items;
}

template <class T, class Query, class... Arguments>
std::vector<T> enumerate(Query query, Arguments... arguments) {
  return enumerate_as(T{}, query, arguments...);
}

template <class Container>
std::uint32_t count_of(const Container& items) {
  return static_cast<std::uint32_t>(items.size());
}

}  // namespace sinter::device
