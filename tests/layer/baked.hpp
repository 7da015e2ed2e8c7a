// What the tests of baking share.
#pragma once

#include "tests/layer/samples.hpp"

namespace sinter::test {

/// Above the spy, a shader reads zero unless the value is baked.
inline Setup baking(const std::string& mode, bool spy = true) {
  return {.environment = {{"SINTER_BAKE", mode}}, .spy = spy};
}

/// A compute pipeline that adds `step` to a sum `count` times, and copies `frame`.
class Summer {
 public:
  struct Values {
    std::uint32_t count;
    std::uint32_t step;
    std::uint32_t frame;
  };
  struct Result {
    float sum = 0;
    float frame = 0;

    bool operator==(const Result&) const = default;
  };

  static Words code(const std::string& statements);

  explicit Summer(Program& program,
                  const std::string& statements =
                      "for (uint i = 0; i < count; ++i) data.x += step; data.y = frame;");
  Summer(const Summer&) = delete;
  /// Destroys the pipeline and its layout.
  ~Summer();

  void bind(VkCommandBuffer commands) const;
  void push(VkCommandBuffer commands, const Values& values) const;
  /// Clears the result, binds the pipeline, and runs the commands.
  Result record(const Program::Record& commands);
  Result run(const Values& values);

  VkDescriptorSetLayout set_layout{};
  VkPipelineLayout layout{};

 private:
  Program& program_;
  Program::Buffer buffer_;
  VkDescriptorSet set_{};
  VkPipeline pipeline_{};
};

/// One workgroup, which ends before the next starts.
void dispatch(VkCommandBuffer commands);
void wait_for_dispatch(VkCommandBuffer commands);

/// Tries until `is_done`, for far longer than a background compile could take.
bool soon(const std::function<bool()>& is_done);

/// The lines of the report that are of variants.
std::vector<std::string> variants_of(const Program& program);

}  // namespace sinter::test
