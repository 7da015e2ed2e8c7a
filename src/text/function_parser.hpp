#pragma once

#include "text/statement_parser.hpp"

namespace sinter::text {

/// Parses what follows `fn`, and declares the function.
void parse_function(StatementParser& statements);

}  // namespace sinter::text
