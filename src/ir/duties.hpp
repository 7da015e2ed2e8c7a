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

/// Takes a topic and its members. It adds nothing if the module has that duty already.
void add_duty(Module& module, const Duty& duty);
/// Gives such a duty its kind, subject and action.
Duty with_words(Duty duty);
/// In place of all that it has.
void set_duties(Module& module, const std::vector<Duty>& duties);
std::vector<Duty> duties_of(const Module& module);

/// A whole C string.
std::string_view topic_name(Topic topic);

}  // namespace sinter::ir
