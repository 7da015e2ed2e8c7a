#pragma once

#include "ir/module.hpp"
#include "sinter/sinter.hpp"

namespace sinter {

struct Module::Impl {
  ir::Module ir;
};

}  // namespace sinter
