// An application keeps each index into a bindless array on a descriptor of the right type.
// Generated data cannot, so every side gets the same two changes, after which any index is right.
#pragma once

#include <cstdint>

#include "verify/constants.hpp"
#include "verify/program.hpp"

namespace sinter::device {

/// The length that a run-time array of descriptors gets.
inline constexpr std::uint32_t kRuntimeDescriptors = 16;

/// Whether one descriptor can serve both declarations.
bool may_share_descriptor(const Reflection& first_module, const reflection::Binding& first,
                          const Reflection& second_module, const reflection::Binding& second);

/// Where BEFORE sees one binding as resources that no one descriptor suits, each gets a binding of
/// its own, which the preamble does not use.
void separate_bindings(Sides& sides, const Binary* preamble = nullptr);

/// Makes each index into an array of descriptors wrap round at its end.
void wrap_descriptor_indices(Binary& binary);

}  // namespace sinter::device
