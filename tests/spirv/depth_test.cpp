// Deep shaders take little stack, and give output in proportion to their size.
#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <pthread.h>

#include <functional>
#include <future>
#include <thread>

#include "device/device.hpp"
#include "sinter/link.hpp"
#include "sinter/preamble.hpp"
#include "sinter/reflection.hpp"
#include "sinter/state.hpp"
#include "tests/spirv/binary.hpp"
#include "tests/spirv/deep_shaders.hpp"
#include "tests/support/result.hpp"

namespace sinter::test {
namespace {

constexpr int kNestingLimit = 1023, kTypeLimit = 255;

/// A stack that overflows ends the test program.
void on_small_stack(const std::function<void()>& work) {
  std::packaged_task<void()> task(work);
  const auto start = [](void* given) -> void* {
    (*static_cast<std::packaged_task<void()>*>(given))();
    return nullptr;
  };
  pthread_attr_t attributes;
  pthread_t thread;
  ASSERT_EQ(pthread_attr_init(&attributes), 0);
  ASSERT_EQ(pthread_attr_setstacksize(&attributes, 256 << 10), 0);
  ASSERT_EQ(pthread_create(&thread, &attributes, start, &task), 0);
  pthread_join(thread, nullptr);
  pthread_attr_destroy(&attributes);
  task.get_future().get();
}

Module module_of(const Words& words) { return or_throw(Module::read(as_bytes(words))); }

/// Sinter's reader and verifier judge it, as spirv-val takes minutes at this depth.
void expect_sound(Module& module) {
  Module again = module_of(or_throw(module.write()));
  or_throw(again.optimize({.level = Level::None, .strip_debug = true, .verify_each = true}));
  EXPECT_THAT(again.print(), testing::HasSubstr("Store"));
}

struct DeepShape {
  const char* name;
  /// At the limit, divided by this.
  DeepCode (*make)(int divisor);
};

constexpr DeepShape kDeepShapes[] = {
    {"Ifs", [](int by) { return nested_constructs("i", kNestingLimit / by); }},
    {"Loops", [](int by) { return nested_constructs("l", kNestingLimit / by); }},
    {"Switches", [](int by) { return nested_constructs("s", kNestingLimit / by); }},
    {"Mixture", [](int by) { return nested_constructs("ilsis", kNestingLimit / by); }},
    {"Calls", [](int by) { return nested_calls(2 * kNestingLimit / by); }},
    {"Types", [](int by) { return nested_types(kTypeLimit / by); }},
    {"Expressions", [](int by) { return expression_chain(5000 / by); }},
};

class Deep : public testing::TestWithParam<DeepShape> {};

TEST_P(Deep, IsOptimisedOnASmallStack) {
  const Words input = as_stage(GetParam().make(1), "Fragment");
  on_small_stack([&] {
    const Module original = or_throw(Module::parse(module_of(input).print()));
    EXPECT_EQ(or_throw(reflect(original)).bindings.size(), 1);
    for (const Level level : {Level::Speed, Level::Size}) {
      Module module = or_throw(original.copy());
      or_throw(module.optimize(
          {.level = level, .discard = Discard::Demote, .freeze_specialization = true}));
      expect_sound(module);
    }
    Module module = or_throw(original.copy());
    constexpr std::string_view kRequested[] = {
        "merge-returns",     "legalize-hlsl",   "relax-floats",       "relaxed-to-half",
        "remove-duplicates", "trim-interfaces", "strip-non-semantic", "vectorize-uniforms"};
    or_throw(run_passes(module, kRequested));
    PipelineState state;
    state.color_output.attachments[0] = {
        .format = 37, .color_write_mask = 2, .destination = state::Destination{.set = 1}};
    EXPECT_NE(or_throw(lower({&module, 1}, state)).changed_stages, 0);
    expect_sound(module);
  });
}

TEST_P(Deep, IsLinkedAndHoistedOnASmallStack) {
  const DeepCode code = GetParam().make(1);
  const Words vertex = as_stage(code, "Vertex"), fragment = as_stage(code, "Fragment");
  on_small_stack([&] {
    Module stages[] = {module_of(vertex), module_of(fragment)};
    LinkedWithPreamble linked = or_throw(link(stages, {}, {.set = 1, .for_cpu = true}));
    EXPECT_EQ(linked.interfaces.size(), 1);
    if (linked.preamble) expect_sound(linked.preamble->shader);
    for (Module& stage : stages) expect_sound(stage);
  });
}

TEST_P(Deep, KeepsItsResult) {
  static const device::Device device = *device::Device::open();
  const Words input = as_compute(GetParam().make(40));
  const Words output = optimized(input);
  EXPECT_EQ(validation_error(output), "");
  const Words data = {60, 3, 0};
  EXPECT_EQ(or_throw(device.run_compute(output, data)), or_throw(device.run_compute(input, data)));
}

INSTANTIATE_TEST_SUITE_P(Shapes, Deep, testing::ValuesIn(kDeepShapes),
                         [](const auto& shape) { return shape.param.name; });

TEST(Depth, AnErrorAtTheBottomReachesTheCaller) {
  const Words input = as_compute(nested_constructs("i", kNestingLimit + 1));
  on_small_stack([&] {
    const Result<Module> module = Module::read(as_bytes(input));
    ASSERT_FALSE(module);
    EXPECT_EQ(module.error().message, "constructs nest more than 1023 deep; try --structurize");
  });
}

TEST(Depth, CallbacksStayOnTheCallingThread) {
  DeepCode code = nested_constructs("i", kNestingLimit);
  const std::string innermost = "OpStore %sum %new1022";
  code.body.replace(code.body.find(innermost), innermost.size(),
                    "%same = OpIAdd %uint %x %zero  OpStore %sum %same");
  std::vector<std::thread::id> rules, visits;
  Options options = {
      .after_rule = [&](std::string_view) { rules.push_back(std::this_thread::get_id()); }};
  options.custom_passes.push_back({.name = "look", .visit = [&](Editor&, Editor::Value) {
                                     visits.push_back(std::this_thread::get_id());
                                   }});
  or_throw(optimize(as_bytes(as_compute(code)), options));
  for (const auto& threads : {rules, visits}) {
    EXPECT_FALSE(threads.empty());
    EXPECT_THAT(threads, testing::Each(std::this_thread::get_id()));
  }
}

TEST(Growth, ValuesThatLeaveManyLoopsStayInProportion) {
  const Words input = as_compute(far_values(2000, 400));
  const auto mentions = [](const Module& module) {
    return std::ranges::count(module.print(), '%');
  };
  for (const Level level : {Level::None, Level::Speed}) {
    Module module = module_of(input);
    const auto check = [&](const PassReport& pass, const Module& now) {
      if (pass.name == "promote") {
        EXPECT_LT(mentions(now), 2 * input.size());
      }
    };
    or_throw(module.optimize({.level = level, .after_pass = check}));
    EXPECT_LT(mentions(module), 2 * input.size());
    EXPECT_LT(or_throw(module.write()).size(), 2 * input.size());
  }
}

TEST(Growth, ValuesThatLeaveManyLoopsArrive) {
  static const device::Device device = *device::Device::open();
  const Words input = as_compute(far_values(3, 20));
  for (const Level level : {Level::None, Level::Speed}) {
    const Words output = optimized(input, {.level = level});
    EXPECT_EQ(validation_error(output), "");
    // The innermost loop runs twice, and leaves 20, 25 and 30.
    EXPECT_EQ(or_throw(device.run_compute(output, Words{16, 5, 0}))[2], 30 + 20 + 25 + 30);
  }
}

}  // namespace
}  // namespace sinter::test
