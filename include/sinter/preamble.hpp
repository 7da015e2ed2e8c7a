// Compute once what is the same for a whole draw or dispatch, and let the shaders load it from a
// new uniform block.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "sinter/link.hpp"
#include "sinter/sinter.hpp"

namespace sinter {

/// Every device can bind a uniform buffer of this size.
inline constexpr std::uint32_t kMaxPreambleBytes = 16384;

struct PreambleOptions {
  /// Where the stages find the new block. None of them may declare this binding already.
  std::uint32_t set = 0;
  std::uint32_t binding = 0;
  std::uint32_t max_bytes = 1024;
  /// Hoist nothing that reads an image or its size, so that the CPU can run the preamble.
  bool for_cpu = false;
};

/// Runs a preamble on the CPU. Threads may share one.
class PreambleEvaluator {
 public:
  /// What the draw will see at one binding, from the start of the descriptor's range.
  struct Buffer {
    std::uint32_t set = 0;
    std::uint32_t binding = 0;
    std::span<const std::byte> bytes;
  };

  /// Takes a preamble's compute shader. One that reads an image is `Unsupported`.
  static Result<PreambleEvaluator> create(const Module& shader);

  std::uint32_t block_bytes() const;

  /// Fills `block`. `push_constants` starts at offset 0. It is an error if `block` is too short, or
  /// if the preamble reads a fixed offset that is not given; an index past the end reads zero.
  Result<void> evaluate(std::span<const Buffer> buffers, std::span<const std::byte> push_constants,
                        std::span<std::byte> block) const;

 private:
  explicit PreambleEvaluator(SinterEvaluator* handle) : handle_(handle, sinter_evaluator_destroy) {}

  std::shared_ptr<SinterEvaluator> handle_;
};

struct Preamble {
  /// One word of the block. A boolean is 0 or 1.
  enum class Word : std::uint32_t {
    Float = SINTER_WORD_FLOAT,
    Int = SINTER_WORD_INT,
    Uint = SINTER_WORD_UINT,
    Bool = SINTER_WORD_BOOL,
  };

  /// To run the shader, add VK_SHADER_STAGE_COMPUTE_BIT to the stage flags of each of these.
  struct Read {
    /// An image stands for a sampler or a texel buffer too.
    enum class Kind : std::uint32_t {
      PushConstants = SINTER_SOURCE_PUSH_CONSTANTS,
      UniformBuffer = SINTER_SOURCE_UNIFORM_BUFFER,
      StorageBuffer = SINTER_SOURCE_STORAGE_BUFFER,
      Image = SINTER_SOURCE_IMAGE,
    };

    Kind kind = Kind::PushConstants;
    std::uint32_t set = 0;
    std::uint32_t binding = 0;
    /// It reads nothing outside the `bytes` that start at `offset`. Both are 0 for an image, and
    /// `bytes` is 0 where a run-time array decides the end.
    std::uint32_t offset = 0;
    std::uint32_t bytes = 0;
  };

  std::vector<Word> layout;
  /// VkShaderStageFlags of the stages that read the block, as a uniform buffer.
  std::uint32_t stage_flags = 0;
  /// The shader writes the block as a storage buffer, at this binding of the same set: the next
  /// that no stage declares. So one pipeline layout can serve the dispatch and the draw.
  std::uint32_t storage_binding = 0;
  std::vector<Read> reads;
  /// A compute shader, of which one workgroup fills the block.
  Module shader;
  /// Absent if the preamble reads an image.
  std::optional<PreambleEvaluator> evaluator;

  std::uint32_t block_bytes() const { return static_cast<std::uint32_t>(4 * layout.size()); }
};

/// Hoists from a shader, or from stages of one pipeline, which then share the preamble. Optimise
/// or link them first, and give the same `optimizer` again.
///
/// Gives nothing if nothing is worth hoisting. A taken binding is an `InvalidOption`. After an
/// error, discard the modules.
Result<std::optional<Preamble>> hoist_preamble(std::span<Module> stages,
                                               const PreambleOptions& options,
                                               const Options& optimizer = {});

struct LinkedWithPreamble {
  std::vector<LinkedInterface> interfaces;
  std::optional<Preamble> preamble;
};

/// As `link` and then `hoist_preamble`, but a varying that is the same for the whole draw may go
/// into the block too.
Result<LinkedWithPreamble> link(std::span<Module> stages, const LinkOptions& options,
                                const PreambleOptions& preamble);

}  // namespace sinter

#include "sinter/detail/preamble.hpp"
