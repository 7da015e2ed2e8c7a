// The image through which a fragment shader reaches what an attachment holds.
#pragma once

#include <optional>
#include <string>

#include "lower/formats.hpp"
#include "lower/shader.hpp"
#include "sinter/state.hpp"

namespace sinter::lowering {

class Destination {
 public:
  /// `format` is the image's own. An input attachment must have its index.
  Destination(Shader& shader, uint32_t attachment, const state::Destination& state,
              const Format& format, uint32_t samples)
      : shader_(shader),
        attachment_(attachment),
        state_(state),
        format_(format),
        samples_(samples) {}

  /// This sample's texel, in four lanes. The first use declares the image.
  Term read();
  /// Of a storage image.
  void write(const Term& texel);
  Term position();
  bool was_read() const { return texel_.has_value(); }
  bool is_used() const { return bool(variable_); }

 private:
  ir::Value access(ir::Op op, ir::Value type, std::optional<Term> texel);
  void declare();
  void note_duties(bool is_read);
  grammar::ImageFormat storage_format();

  Shader& shader_;
  uint32_t attachment_;
  state::Destination state_;
  Format format_;
  uint32_t samples_;
  ir::Value variable_;
  std::optional<Term> texel_;
};

/// Makes the shader run for each sample.
Term sample_id(Shader& shader);

/// Brackets code that uses storage images, so that overlapping fragments run it in primitive order.
void begin_interlock(Shader& shader, uint32_t samples);
void end_interlock(Shader& shader);

}  // namespace sinter::lowering
