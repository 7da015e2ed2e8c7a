// What a transformation asks of the application, kept in the module so that reflection can tell of
// it later. Each duty is an OpSourceExtension, which every version has and no driver heeds:
//
//     sinter state: pAttachments[0].blendEnable = VK_FALSE
#pragma once

#include <string_view>
#include <vector>

#include "ir/module.hpp"
#include "sinter/duty.hpp"

namespace sinter::ir {

using reflection::Duty;
using Topic = Duty::Topic;

/// The most `words` of one duty, as its text is of limited length.
inline constexpr size_t kMaxDutyWords = 256;

/// Takes a topic and its members, and returns them with their kind and their words. It adds nothing
/// if the module has that duty already.
Duty add_duty(Module& module, Duty duty);
std::vector<Duty> duties_of(const Module& module);

/// A whole C string.
std::string_view topic_name(Topic topic);

}  // namespace sinter::ir
