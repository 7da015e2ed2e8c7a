// Vulkan's names for the values in a state file.
#pragma once

#include "cli/state/fields.hpp"

namespace sinter::cli {

const Enumeration& formats();
const Enumeration& blend_factors();
const Enumeration& blend_ops();
const Enumeration& blend_overlaps();
const Enumeration& logic_ops();
const Enumeration& compare_ops();
const Enumeration& sample_counts();
const Enumeration& destination_reads();
const Enumeration& value_sources();

}  // namespace sinter::cli
