// Hoists from the stages of a pipeline into one block, a stage at a time.
#pragma once

#include <vector>

#include "preamble/division.hpp"
#include "preamble/draft.hpp"
#include "preamble/twins.hpp"

namespace sinter::preamble {

class Hoister {
 public:
  /// A stage that has feeds follows its producer. `shader` is empty.
  /// Fails if the binding is taken.
  Hoister(std::vector<Donor> stages, const PreambleOptions& options, ir::Module& shader);

  /// The indices of the stages, those that run most often first.
  std::vector<size_t> order() const;
  /// Takes what is worth most, of the space that is left. Returns whether the stage now reads the
  /// block; if so, passes may then run on it.
  bool hoist_from(size_t index, bool gives_names);

  const std::vector<Preamble::Word>& layout() const { return layout_; }
  uint32_t stage_flags() const { return stage_flags_; }
  uint32_t storage_binding() const { return storage_binding_; }

  /// Ends the shader, which then has much dead code, and settles the block's size in each stage.
  void store_block();
  /// Once that is gone.
  std::vector<Preamble::Read> settle_reads();

 private:
  void survey();
  std::vector<Twins> mirror_stages(Draft& draft);

  std::vector<Donor> stages_;
  PreambleOptions options_;
  uint32_t storage_binding_;
  Draft draft_;
  Extents extents_;
  std::vector<Twins> twins_;
  std::vector<Originals> divisions_;

  std::vector<ir::Value> words_;
  IdSet<ir::Value> stored_;
  IdMap<ir::Value, uint32_t> indices_;
  std::vector<Preamble::Word> layout_;
  uint32_t stage_flags_ = 0;
};

}  // namespace sinter::preamble
