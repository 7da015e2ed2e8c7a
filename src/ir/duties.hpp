// What a transformation asks of the application, kept in the module so that reflection can tell of
// it later. Each duty is an OpSourceExtension, which every version has and no driver heeds:
//
//     sinter state: pAttachments[0].blendEnable = VK_FALSE
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "ir/module.hpp"

namespace sinter::ir {

/// As reflection::Duty, which describes the members.
struct Duty {
  enum class Kind : uint8_t { Descriptor, Data, Feature, State };

  Kind kind = Kind::State;
  /// It has no " = ".
  std::string subject;
  std::string action;
};

/// How the action starts for a descriptor through which a shader reads its destination.
inline constexpr std::string_view kDestinationDuty = "the destination, as ";

/// Does nothing if the module has that duty already.
void add_duty(Module& module, const Duty& duty);
std::vector<Duty> duties_of(const Module& module);

}  // namespace sinter::ir
