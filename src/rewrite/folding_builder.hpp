// A builder that makes an instruction only as a last resort: it first tries to fold it, and then
// looks for an equal one in scope.
#pragma once

#include "ir/builder.hpp"
#include "ir/value_table.hpp"

namespace sinter::rewrite {

class FoldingBuilder final : public ir::Builder {
 public:
  using Builder::build;
  using Builder::Builder;

  ir::Value build(const ir::InstSpec& spec) override;

  /// Returns something better that equals `value`, an instruction in a region, or null if `value`
  /// should stay. In that case later instructions can be merged with it.
  ir::Value improve(ir::Value value);

  size_t open_scope() override { return available_.size(); }
  void close_scope(size_t token) override { available_.truncate(token); }

 private:
  ir::Value fold(const ir::InstSpec& spec);

  ir::ValueTable available_;
};

}  // namespace sinter::rewrite
