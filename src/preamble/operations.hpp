// Which instructions the preamble can run, and how it runs them.
#pragma once

#include "preamble/draft.hpp"
#include "preamble/twins.hpp"

namespace sinter::preamble {

class Operations {
 public:
  Operations(const Donor& stage, Draft& draft, Twins& twins, Extents& extents, bool reads_images)
      : stage_(stage),
        source_(*stage.module),
        draft_(draft),
        twins_(twins),
        extents_(extents),
        reads_images_(reads_images) {}

  /// The twins of an instruction that is not a construct; empty, or null, where there are none.
  Lanes copy(ir::Value value, Path path);
  /// Those of a constant or an Undef.
  Lanes copy_constant(ir::Value value);

 private:
  Lanes copy_lanewise(const ir::Inst& inst, Path path);
  Lanes copy_whole(const ir::Inst& inst);
  Lanes copy_load(ir::Value value, Path path);
  Lanes copy_length(const ir::Inst& inst, Path path);
  Lanes copy_table_entry(const ir::Inst& load);
  ir::Value pick(ir::Value index, ir::Values choices);
  ir::Value joined(ir::Value value);
  Lanes split(ir::Value whole);

  // In images.cpp.
  Lanes copy_image_access(const ir::Inst& inst, Path path);
  bool can_copy_handle(ir::Value handle, bool reads_texels, int depth) const;
  ir::Value copy_handle(ir::Value handle);

  const Donor& stage_;
  const ir::Module& source_;
  Draft& draft_;
  Twins& twins_;
  Extents& extents_;
  bool reads_images_;
  Addresses addresses_{source_};
};

/// Gives the preamble those of a stage's capabilities that images may need.
void copy_image_capabilities(const ir::Module& stage, ir::Module& preamble);

}  // namespace sinter::preamble
