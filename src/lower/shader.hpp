// A stage that state is being compiled into, which knows the others of its pipeline, and what
// the application has been asked to do.
#pragma once

#include <map>
#include <span>
#include <string_view>
#include <vector>

#include "ir/duties.hpp"
#include "stage/bindings.hpp"
#include "stage/ports.hpp"
#include "support/failure.hpp"

namespace sinter::lowering {

using namespace stage;

/// Refuses the state. The message starts with the JSON key that is at fault.
template <class... Parts>
[[noreturn]] void bad_state(std::string_view key, Parts... parts) {
  fail(ErrorKind::InvalidOption, key, ": ", parts...);  // NOLINT(performance-*)
}

class Shader : public Stage {
 public:
  explicit Shader(Stage stage)
      : Stage(std::move(stage)), earlier_duties_(ir::duties_of(module())) {}

  /// All the stages that are being lowered together, this one among them.
  const std::vector<Shader>* pipeline = nullptr;
  /// Where each value of the state was last found, by its key and its first float.
  std::map<std::pair<std::string, uint32_t>, std::vector<Place>> value_places;
  /// A specialisation constant that was added for integers, and the bits that they have taken.
  struct SharedConstant {
    ir::Value constant;
    uint32_t taken_bits = 0;
  };
  std::map<uint32_t, SharedConstant> integer_constants;

  /// These fail, naming `key`, if the binding is taken.
  void check_free(std::string_view key, Binding binding) const;
  ir::Value add_binding(std::string_view key, grammar::StorageClass storage, ir::Value type,
                        Binding binding);
  /// The inputs or outputs at `location`. Refuses, naming `key`, any that is not a plain float.
  std::vector<Leaf> floats_at(std::string_view key, grammar::StorageClass storage,
                              uint32_t location) const;

  /// Fails if it is about state that an earlier lowering compiled in, which would then apply twice.
  void add_duty(const ir::Duty& duty);
  /// Declares `capability`, and asks for the device feature behind it.
  void require_feature(grammar::Capability capability, std::string feature);

 private:
  std::vector<ir::Duty> earlier_duties_;
};

/// In pipeline order.
using Shaders = std::span<Shader>;

}  // namespace sinter::lowering
