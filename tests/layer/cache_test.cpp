// The layer's cache: what it finds, what it must not find, and what it leaves on disk.
#include <gmock/gmock.h>

#include <regex>

#include "tests/layer/samples.hpp"

namespace sinter::test {
namespace {

namespace fs = std::filesystem;
using testing::AllOf;
using testing::Each;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;
using testing::SizeIs;

const auto kAfresh = AllOf(HasSubstr(R"("result":"compiled")"), Not(HasSubstr(R"("cache")")));
const auto kFromMemory = HasSubstr(R"("cache":"memory")");
const auto kFromDisk = HasSubstr(R"("cache":"disk")");

class LayerCache : public testing::Test {
 protected:
  using Environment = std::map<std::string, std::string>;

  test::Setup with(Environment environment = {}) const {
    environment.insert({"SINTER_CACHE_DIR", folder.path()});
    return {.environment = environment, .validation = false};
  }

  /// Runs a program that draws with `count` equal pipelines, and gives its report.
  std::vector<std::string> run(const Environment& environment = {}, int count = 1) const {
    Program program(with(environment));
    for (int i = 0; i < count; ++i) EXPECT_THAT(program.draw(tint_pipeline(program)), Each(kTint));
    return program.report();
  }

  std::vector<fs::path> entries() const { return find_files(folder.path(), ".sinter-cache"); }

  TempDir folder;
};

TEST_F(LayerCache, FindsAPipelineInMemoryAndOnDisk) {
  EXPECT_THAT(run({}, 2), ElementsAre(kAfresh, kFromMemory));
  EXPECT_THAT(entries(), SizeIs(1));
  EXPECT_THAT(run({}, 2), ElementsAre(kFromDisk, kFromMemory));
}

TEST_F(LayerCache, ReportsAndDumpsTheSameOnAHit) {
  std::vector<std::vector<std::string>> seen;
  for (const auto& source : std::vector<testing::Matcher<std::string>>{kAfresh, kFromDisk}) {
    Program program(with({{"SINTER_LOWER", "blend"}}));
    Graphics graphics(program.layout(), program.render_pass());
    graphics.add_stage(VK_SHADER_STAGE_VERTEX_BIT, program.module(tint_vertex()));
    graphics.add_stage(VK_SHADER_STAGE_FRAGMENT_BIT, program.module(tint_fragment()));
    graphics.attachment.blendEnable = VK_TRUE;
    graphics.attachment.colorBlendOp = graphics.attachment.alphaBlendOp = VK_BLEND_OP_MAX;
    EXPECT_THAT(program.draw(program.pipeline(graphics.info)), Each(Pixel{255, 102, 153, 255}));
    ASSERT_THAT(program.report(), ElementsAre(source));
    const std::regex varying(R"re(,"(microseconds|cache|dump)":[^,}]*)re");
    seen.push_back({std::regex_replace(program.report().front(), varying, "")});
    for (const char* extension : {".spv", ".json"}) {
      for (const auto& file : find_files(program.dump(), extension)) {
        seen.back().push_back(read_file(file));
      }
    }
  }
  EXPECT_THAT(seen.front(), SizeIs(9));
  EXPECT_EQ(seen.front(), seen.back());
}

TEST_F(LayerCache, TellsSettingsApart) {
  for (const Environment& environment : {Environment{},
                                         {{"SINTER_EXACT", "1"}},
                                         {{"SINTER_DISABLE", "link"}},
                                         {{"SINTER_DISABLE", "unroll"}},
                                         {{"SINTER_DISABLE", "hoist"}},
                                         {{"SINTER_DISABLE", "vectorize-uniforms"}}}) {
    EXPECT_THAT(run(environment), ElementsAre(kAfresh));
  }
}

TEST_F(LayerCache, TellsConstantsApartButNotTheBytesBetweenThem) {
  Program program(with());
  const Words code =
      compute_shader("layout(constant_id = 4) const float kScale = 1;", "data.x *= kScale;");
  const auto scaled = [&](std::uint32_t id, std::array<float, 2> values) {
    const VkSpecializationMapEntry entry = {id, 4, 4};
    const VkSpecializationInfo constants = {1, &entry, sizeof values, values.data()};
    return compute(program, code, &constants).front();
  };
  EXPECT_EQ(scaled(4, {0, 2}), 2);
  EXPECT_EQ(scaled(4, {0, 3}), 3);
  EXPECT_EQ(scaled(5, {0, 3}), 1);
  EXPECT_EQ(scaled(4, {9, 3}), 3);
  EXPECT_THAT(program.report(), ElementsAre(kAfresh, kAfresh, kAfresh, kFromMemory));
}

TEST_F(LayerCache, TellsStateAndLayoutsApart) {
  Program program(with({{"SINTER_LOWER", "blend"}}));
  Graphics graphics(program.layout(), program.render_pass());
  graphics.add_stage(VK_SHADER_STAGE_VERTEX_BIT, program.module(tint_vertex()));
  graphics.add_stage(VK_SHADER_STAGE_FRAGMENT_BIT, program.module(tint_fragment()));
  const auto draw = [&] { return program.draw(program.pipeline(graphics.info)).front(); };
  EXPECT_EQ(draw(), kTint);
  graphics.attachment.blendEnable = VK_TRUE;
  graphics.attachment.colorBlendOp = graphics.attachment.alphaBlendOp = VK_BLEND_OP_MAX;
  EXPECT_EQ(draw(), (Pixel{255, 102, 153, 255}));
  graphics.attachment.colorBlendOp = VK_BLEND_OP_MIN;
  EXPECT_EQ(draw(), (Pixel{51, 51, 0, 255}));
  graphics.info.layout = program.layout({}, {{VK_SHADER_STAGE_ALL, 0, 16}});
  draw();
  EXPECT_THAT(program.report(), AllOf(SizeIs(4), Each(kAfresh)));
}

TEST_F(LayerCache, PassesOnABinaryShaderThatNamesNoEntryPoint) {
  test::Setup setup = with();
  setup.extensions = {"VK_KHR_dynamic_rendering", "VK_EXT_shader_object"};
  Program program(setup);
  if (!program.offers("VK_EXT_shader_object")) GTEST_SKIP() << "needs VK_EXT_shader_object";
  // The code's type is left at 0, which is binary. No driver made this, so each must refuse it.
  alignas(16) const std::array<std::byte, 256> code{};
  const VkShaderCreateInfoEXT info = {.sType = VK_STRUCTURE_TYPE_SHADER_CREATE_INFO_EXT,
                                      .stage = VK_SHADER_STAGE_COMPUTE_BIT,
                                      .codeSize = code.size(),
                                      .pCode = code.data()};
  VkShaderEXT shader{};
  EXPECT_NE(program.function<PFN_vkCreateShadersEXT>("vkCreateShadersEXT")(program.device(), 1,
                                                                           &info, nullptr, &shader),
            VK_SUCCESS);
  EXPECT_THAT(program.report(), ElementsAre(HasSubstr("it is not given as SPIR-V")));
}

TEST_F(LayerCache, IgnoresAndReplacesADamagedEntry) {
  run({{"SINTER_DISABLE", "link"}});
  const std::string another = read_file(entries().at(0));
  fs::remove(entries().at(0));
  run();
  const fs::path file = entries().at(0);
  const std::string whole = read_file(file);
  std::string flipped = whole;
  flipped[whole.size() / 2] ^= 1;
  for (const std::string& damaged : {std::string(), whole.substr(0, whole.size() - 1), flipped,
                                     std::string(whole.size(), '\0'), another}) {
    write_file(file, damaged);
    EXPECT_THAT(run(), ElementsAre(kAfresh));
    EXPECT_EQ(read_file(file), whole);
  }
}

TEST_F(LayerCache, RemovesTheOldestFilesOfItsOwnToStayWithinItsSize) {
  run();
  const fs::path entry = entries().at(0);
  fs::remove(entry);
  // A subfolder has room for four small files. The second is what a killed process leaves.
  const std::array<std::string, 6> by_age = {"a.sinter-cache", "b.123.sinter-cache",
                                             "c.sinter-cache", "d.123.sinter-cache",
                                             "e.sinter-cache", "notes.txt"};
  auto time = fs::file_time_type::clock::now();
  for (const std::string& name : by_age) {
    write_file(entry.parent_path() / name, "x");
    fs::last_write_time(entry.parent_path() / name, time -= std::chrono::hours(1));
  }
  run({{"SINTER_CACHE_MIB", "1"}});
  std::vector<std::string> left;
  for (const auto& file : fs::directory_iterator(entry.parent_path())) {
    left.push_back(file.path().filename());
  }
  EXPECT_THAT(left, testing::UnorderedElementsAre(entry.filename(), by_age[0], by_age[1], by_age[2],
                                                  by_age[5]));

  fs::last_write_time(entry, time);
  EXPECT_THAT(run(), ElementsAre(kFromDisk));
  EXPECT_GT(fs::last_write_time(entry), time);
}

TEST_F(LayerCache, ForgetsWhatWasUsedLongestAgo) {
  Program program(with({{"SINTER_CACHE_MIB", "1"}}));
  // Each is a little over 400 kB, and too large for the folder.
  const auto use = [&](char letter) {
    std::string strings;
    for (char part = '0'; part < '4'; ++part) {
      strings += "OpSourceExtension \"" + std::string(100'000, letter) + part + "\"\n";
    }
    compute(program, assemble(R"(OpCapability Shader
                                 OpMemoryModel Logical GLSL450
                                 OpEntryPoint GLCompute %main "main"
                                 OpExecutionMode %main LocalSize 1 1 1
                                 )" +
                                  strings + R"(
                                 %void = OpTypeVoid
                                 %type = OpTypeFunction %void
                                 %main = OpFunction %void None %type
                                 %entry = OpLabel
                                 OpReturn
                                 OpFunctionEnd)",
                              "vulkan1.1"));
  };
  for (const char letter : {'a', 'b', 'a', 'c', 'a', 'b'}) use(letter);
  EXPECT_THAT(program.report(),
              ElementsAre(kAfresh, kAfresh, kFromMemory, kAfresh, kFromMemory, kAfresh));
}

TEST_F(LayerCache, CanBeTurnedOff) {
  EXPECT_THAT(run({{"SINTER_CACHE", "0"}}, 2), Each(kAfresh));
  EXPECT_THAT(entries(), IsEmpty());
  run();
  EXPECT_THAT(run({{"SINTER_CACHE", "0"}}), Each(kAfresh));
}

TEST_F(LayerCache, WarnsOnceOfAFolderThatItCannotWrite) {
  write_file(folder / "file", "");
  testing::internal::CaptureStderr();
  {
    Program program(with({{"SINTER_CACHE_DIR", folder / "file/cache"}}));
    tint_pipeline(program);
    tint_pipeline(program);
    compute(program, compute_shader("", ""));
    EXPECT_THAT(program.report(), ElementsAre(kAfresh, kFromMemory, kAfresh));
  }
  EXPECT_THAT(testing::internal::GetCapturedStderr(),
              testing::MatchesRegex("sinter: cannot write the cache in [^\n]*file/cache[^\n]*\n"));
}

TEST_F(LayerCache, UsesTheUsersCacheFolder) {
  const auto run_as = [&](const std::string& xdg) {
    run({{"SINTER_CACHE_DIR", ""},
         {"XDG_CACHE_HOME", xdg},
         {"LOCALAPPDATA", ""},
         {"HOME", folder / "höme"}});
  };
  run_as(folder / "x d g");
  EXPECT_THAT(find_files(folder / "x d g/sinter", ".sinter-cache"), SizeIs(1));
  EXPECT_EQ(fs::status(folder / "x d g/sinter").permissions(), fs::perms::owner_all);
  // Such a path is to be ignored.
  run_as("relative");
  EXPECT_THAT(find_files(folder / "höme/.cache/sinter", ".sinter-cache"), SizeIs(1));
}

}  // namespace
}  // namespace sinter::test
