#pragma once

#include "ir/module.hpp"

namespace sinter::opt {

/// Turns scalar operations whose results only make a vector into one vector operation, and a vector
/// operation of which only a part is read into a narrower one.
void join_scalars(ir::Module& module);

}  // namespace sinter::opt
