// The float formats' part of conversion.hpp. NaNs and infinities are told by their bits, as a
// driver may assume that float instructions never meet one.
#pragma once

#include "lower/formats.hpp"
#include "stage/term.hpp"

namespace sinter::lowering {

using namespace stage;

/// Gives only the channels that the format has.
Term decode_floats(const Format& format, const Term& codes);
Term encode_floats(const Format& format, const Term& color);

Term is_nan(const Term& floats);

}  // namespace sinter::lowering
