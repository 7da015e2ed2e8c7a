// What the blend state of one attachment comes to. Fixed state and state that comes at run time go
// through the same steps, so baking the one leaves the code of the other.
#pragma once

#include <array>
#include <string>
#include <string_view>

#include "lower/color/enumerants.hpp"
#include "lower/formats.hpp"
#include "lower/setting.hpp"
#include "lower/shader.hpp"
#include "lower/values.hpp"
#include "sinter/state.hpp"

namespace sinter::lowering {

struct Equation {
  Setting source_factor;
  Setting destination_factor;
  Setting op;
  bool is_alpha = false;

  /// Whether `factor`, which is one of the two, is such that `test` holds for it.
  template <bool (*kTest)(Factor)>
  Condition is(const Setting& factor) const {
    constexpr uint32_t kInColor = factors_where(kTest, false);
    constexpr uint32_t kInAlpha = factors_where(kTest, true);
    return factor.is_among(is_alpha ? kInAlpha : kInColor);
  }

 private:
  static constexpr uint32_t factors_where(bool (*test)(Factor), bool for_alpha) {
    uint32_t set = 0;
    for (uint32_t i = 0; i < kBlendFactorCount; ++i) {
      if (test(for_alpha ? in_alpha(kFactors[i]) : kFactors[i])) set |= 1U << i;
    }
    return set;
  }
};

constexpr bool is_one(Factor factor) { return factor == kOneFactor; }
/// What is no VkBlendFactor passes no test, and so counts as ZERO.
constexpr bool is_not_zero(Factor factor) { return factor != kZeroFactor; }

struct Effect {
  /// VkColorComponentFlags: the components that may change.
  Setting written;
  /// Each of these is false where the result is the source anyway, or is not written.
  Condition uses_logic_op = false;
  Condition blends_color = false;
  Condition blends_alpha = false;

  Setting logic_op;
  Equation color;
  Equation alpha;
};

/// The integers that decide an `Effect`.
class BlendState {
 public:
  enum Field : uint8_t {
    // clang-format off
    SourceColor, DestinationColor, ColorOp, SourceAlpha, DestinationAlpha, AlphaOp,
    BlendEnable, WriteMask, LogicOpEnable, LogicOp, FieldCount,
    // clang-format on
  };
  /// The first fields are those of the two equations.
  static constexpr uint32_t kEquationFields = BlendEnable;
  /// Such as "colorBlendOp".
  static std::string_view name_of(uint32_t field);

  /// Refuses what Vulkan would. `key` is the attachment's.
  BlendState(const state::ColorOutput& state, const state::Attachment& attachment,
             const std::string& key);

  const state::Integer& operator[](uint32_t field) const { return integers_[field]; }
  /// The first that comes at run time, or FieldCount.
  uint32_t first_dynamic() const;
  bool is_dynamic() const { return first_dynamic() != FieldCount; }

  /// Fixes those that make no difference to an attachment of `format`, so that none is loaded.
  void settle(const Format& format);
  /// On an attachment that holds `components`. Only dynamic state needs the shader.
  Effect effect(uint32_t components, Shader* shader, const std::string& key) const;

 private:
  void check_equations(const std::string& key) const;

  std::array<state::Integer, FieldCount> integers_;
};

/// The JSON key of a field of the attachment whose key is `key`.
std::string key_of(uint32_t field, const std::string& key);

/// Of a member of the state and of the one that may take its place, the one that counts.
inline state::Integer either(uint32_t plain, const std::optional<state::Integer>& dynamic) {
  return dynamic ? *dynamic : state::Integer{.value = plain};
}

inline state::Integer logic_op_enable_of(const state::ColorOutput& state) {
  return either(state.logic_op_enable ? 1 : 0, state.dynamic_logic_op_enable);
}

inline bool may_be_on(const state::Integer& flag) { return !is_fixed(flag) || flag.value != 0; }

/// Refuses an integer that cannot be loaded, or whose value or default is not below `count`.
void check_enumerant(const state::Integer& integer, std::string_view key, uint32_t count,
                     std::string_view type);

}  // namespace sinter::lowering
