// A program of its own, so that the `thread` preset has little to build.
#include <gmock/gmock.h>

#include <atomic>
#include <future>
#include <thread>
#include <utility>

#include "tests/layer/baked.hpp"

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

TEST(Layer, BakesWhileManyThreadsRecord) {
  Program program({.environment = {{"SINTER_BAKE", "1"}}, .validation = false});
  Summer shared(program);
  std::atomic<bool> is_done = false;
  const auto work = [&](std::uint32_t step) {
    const VkCommandBufferAllocateInfo info = {
        VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO, nullptr,
        program.make(vkCreateCommandPool, vkDestroyCommandPool,
                     {VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO}),
        VK_COMMAND_BUFFER_LEVEL_PRIMARY, 1};
    const VkCommandBufferBeginInfo begin = {VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO};
    do {
      // It is destroyed while the layer may be at work on it.
      const Summer own(program);
      for (std::uint32_t frame = 0; frame < 40; ++frame) {
        VkCommandBuffer commands{};
        check(vkAllocateCommandBuffers(program.device(), &info, &commands));
        check(vkBeginCommandBuffer(commands, &begin));
        for (const Summer* summer : {&std::as_const(shared), &own}) {
          summer->bind(commands);
          summer->push(commands, {3, step, frame});
          dispatch(commands);
        }
        check(vkEndCommandBuffer(commands));
        vkFreeCommandBuffers(program.device(), info.commandPool, 1, &commands);
        std::this_thread::sleep_for(std::chrono::milliseconds(1));
      }
    } while (!is_done);
  };
  std::array<std::future<void>, 3> threads;
  for (std::uint32_t i = 0; i < threads.size(); ++i) {
    threads[i] = std::async(std::launch::async, work, i + 1);
  }
  std::uint32_t frame = 0;
  EXPECT_TRUE(soon([&] {
    ++frame;
    EXPECT_EQ(shared.run({3, 2, frame}), (Summer::Result{6, static_cast<float>(frame)}));
    return variants_of(program).size() >= 6;
  }));
  is_done = true;
  for (auto& thread : threads) thread.get();
}

TEST(Layer, SharesACacheFolderWithOtherPrograms) {
  const TempDir folder;
  const test::Setup setup = {.environment = {{"SINTER_CACHE_DIR", folder.path()}},
                             .validation = false};
  std::vector<Words> shaders;
  for (int i = 0; i < 6; ++i)
    shaders.push_back(compute_shader("", "data.x = " + std::to_string(i) + ";"));
  {
    std::array<Program, 3> programs = {Program(setup), Program(setup), Program(setup)};
    std::vector<std::future<void>> threads;
    for (Program& program : programs) {
      threads.push_back(std::async(std::launch::async, [&] {
        for (std::size_t i = 0; i < shaders.size(); ++i) {
          EXPECT_EQ(compute(program, shaders[i]).front(), static_cast<float>(i));
        }
      }));
    }
    for (auto& thread : threads) thread.get();
  }
  EXPECT_THAT(find_files(folder.path(), ".sinter-cache"), SizeIs(shaders.size()));
}

}  // namespace
}  // namespace sinter::test
