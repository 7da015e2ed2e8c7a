// Builds the conversions between a colour and the bits of a format.
//
//     colour --encode--> codes --repack--> the codes of a view format
//            <--decode--       <--repack--
//
// A colour has four lanes of the format's `number()`. Codes are unsigned, with one lane for each
// channel that the format has, and no bits beyond the channel's own.
#pragma once

#include "lower/formats.hpp"
#include "stage/term.hpp"

namespace sinter::lowering {

/// Missing channels are (0, 0, 0, 1).
Term decode(const Format& format, const Term& codes);
/// Clamps to the format's range, and rounds to nearest. A NaN becomes 0 unless the format has one.
Term encode(const Format& format, const Term& color);
/// As `encode`, for a colour that was read from a format of fixed point.
Term encode_in_range(const Format& format, const Term& color);
/// The same bits in another layout. Those beyond the end of `from` are 0.
Term repack(const Format& from, const Format& to, const Term& codes);

/// The codes whose every bit is set.
Term full_codes(ir::Builder& builder, const Format& format);
/// Makes a colour of channels that start at `first`.
Term pad_color(const Term& channels, uint32_t first = 0);

}  // namespace sinter::lowering
