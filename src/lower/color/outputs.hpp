// However a fragment shader writes its colours, a lowering sees each as one value at the exit.
#pragma once

#include <optional>
#include <vector>

#include "lower/shader.hpp"

namespace sinter::lowering {

/// Bit i stands for Location i.
using LocationSet = uint64_t;

struct OutputColor {
  uint32_t location = 0;
  /// 1 for the second source.
  uint32_t index = 0;
  /// Four 32-bit lanes. Those that the shader has no output for are (0, 0, 0, 1), and those that it
  /// does not write are 0.
  Term value;
  /// How many of them to write.
  uint32_t lanes = 0;
  /// The names for its variable.
  ir::Value names;
};

class ColorOutputs {
 public:
  explicit ColorOutputs(Shader& shader);

  LocationSet locations() const;
  /// Of the colour at `location`, if there is one.
  std::optional<Number> number_at(uint32_t location) const;
  bool has_second_source(uint32_t location) const;

  /// Removes the outputs at these Locations, and any that share an array with them.
  void take(LocationSet locations);
  /// At the exit: the colours that were taken. Whatever is not written back is gone.
  std::vector<OutputColor> load();
  void write(const OutputColor& color);

 private:
  void find_final_values(ir::Values variables);

  Shader& shader_;
  std::vector<Leaf> leaves_;
  /// For each variable that was taken, the value that it ends with, or the variable that has it.
  IdMap<ir::Value, ir::Value> final_values_;
  IdMap<ir::Value, ir::Value> shadows_;
};

}  // namespace sinter::lowering
