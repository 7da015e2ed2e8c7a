#pragma once

#include "ir/builder.hpp"

namespace sinter::avoid {

/// Makes and uses local variables for values of any type. From SPIR-V 1.5 a local may not have an
/// explicit layout, so it holds a copy that has none.
class Scratch {
 public:
  explicit Scratch(ir::Builder& builder) : builder_(builder), module_(builder.module()) {}

  ir::Value variable(ir::Value type) { return builder_.variable(plain_type(type)); }
  void store(ir::Value variable, ir::Value value);
  ir::Value load(ir::Value variable, ir::Value type, ir::Flags flags = {});

 private:
  ir::Value plain_type(ir::Value type);
  ir::Value convert(ir::Value value, ir::Value type);

  ir::Builder& builder_;
  ir::Module& module_;
  IdMap<ir::Value, ir::Value> plain_types_;
};

}  // namespace sinter::avoid
