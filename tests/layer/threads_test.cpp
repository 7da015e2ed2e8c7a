// A program of its own, so that the `thread` preset has little to build.
#include <gmock/gmock.h>

#include <future>

#include "tests/layer/program.hpp"

namespace sinter::test {
namespace {

using testing::AllOf;
using testing::Each;
using testing::HasSubstr;
using testing::SizeIs;

TEST(Layer, CreatesPipelinesOnManyThreads) {
  Program program({.environment = {{"SINTER_LOWER", "blend,logic-op,clip"}}, .validation = false});
  const Words vertex = vertex_shader("layout(location = 3) out vec4 tint;",
                                     "tint = vec4(1, 0.2, 0, 0.4); gl_ClipDistance[0] = 1;");
  const Words fragment = fragment_shader("layout(location = 3) in vec4 tint;", "color = tint;");
  const VkShaderModule shared = program.module(vertex);
  const auto work = [&] {
    Graphics graphics(program.layout(), program.render_pass());
    graphics.add_stage(VK_SHADER_STAGE_VERTEX_BIT, shared);
    graphics.add_stage(VK_SHADER_STAGE_FRAGMENT_BIT, program.module(fragment));
    graphics.attachment.blendEnable = VK_TRUE;
    graphics.attachment.colorBlendOp = graphics.attachment.alphaBlendOp = VK_BLEND_OP_MAX;
    VkPipeline last{};
    for (int i = 0; i < 8; ++i) last = program.pipeline(graphics.info);
    return last;
  };
  std::array<std::future<VkPipeline>, 4> threads;
  for (auto& thread : threads) thread = std::async(std::launch::async, work);
  for (auto& thread : threads) thread.wait();
  for (auto& thread : threads) {
    EXPECT_THAT(program.draw(thread.get()), Each(Pixel{255, 102, 153, 255}));
  }
  EXPECT_THAT(program.report(),
              AllOf(SizeIs(32), Each(HasSubstr(R"("lowered":["blend","clip"])"))));
}

}  // namespace
}  // namespace sinter::test
