// Generated shaders that complete a pipeline, or prepare its resources. Bindings are in set 0.
#pragma once

#include <cstdint>

#include "device/layout.hpp"
#include "verify/field.hpp"
#include "verify/program.hpp"

namespace sinter::device {

/// A stage, and the storage buffer through which it takes or gives one element for each vertex.
struct Partner {
  Shader shader;
  Contents vertex;
};

/// A vertex stage that reads its position, and every input of `consumer`, from the buffer.
Partner make_feeder(const Stage& consumer, std::uint32_t binding);

/// A geometry stage that takes points, and writes every output that `producer` uses to the buffer.
/// Unlike a fragment stage it sees each value exactly, wherever the position lands.
Partner make_recorder(const Stage& producer, std::uint32_t binding);

inline constexpr std::uint32_t kPainterColours = 4;

/// A fragment stage that spreads the outputs of `producer` over `kPainterColours` attachments.
Shader make_painter(const Stage& producer);

/// A compute shader that copies a buffer of RGBA32 texels to a multisampled storage image, which no
/// transfer command can. Dispatch one workgroup for each x, y and layer.
Shader make_sample_filler(const ImageShape& shape, Encoding encoding, std::uint32_t buffer_binding,
                          std::uint32_t image_binding);

}  // namespace sinter::device
