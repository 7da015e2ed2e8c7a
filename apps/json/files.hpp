// The files of `--state` and `--layout`. An error names the key at fault.
#pragma once

#include <string>
#include <string_view>

#include "sinter/link.hpp"
#include "sinter/state.hpp"

namespace sinter::json {

Result<PipelineState> parse_state(std::string_view text);
Result<PipelineLayout> parse_layout(std::string_view text);

std::string print(PipelineState state);
std::string print(PipelineLayout layout);

}  // namespace sinter::json
