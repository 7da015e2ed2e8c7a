#include "layer/baking/variants.hpp"

#include "layer/declarations.hpp"

namespace sinter::layer {
namespace {

/// Unless a variant fixes the length of a loop, it must save this many of the stage's operations,
/// and this share of them.
constexpr std::size_t kLeastSaving = 8;
constexpr std::size_t kLeastSavingPercent = 5;

WordSet words_of(const UniformUse& use) {
  WordSet words;
  const std::uint64_t end = std::uint64_t{use.place.offset} + use.bytes;
  for (std::uint64_t i = use.place.offset / 4; 4 * i < end && i < kPushWords; ++i) words.set(i);
  return words;
}

/// The stage has been through the layer's own passes.
Settings settings_for_variants(const Baker& baker) {
  Settings settings = baker.device.instance->settings;
  settings.compiler.vectorize_uniforms = false;
  return settings;
}

}  // namespace

VkPipeline Variants::choose(const PushWords& words, std::uint64_t recording) {
  std::call_once(first_use_, [&] { schedule(&Variants::study); });
  for (auto [index, end] = learn(words, recording); index != end; ++index) {
    schedule([index = index](Variants& self) { self.bake(index); });
  }
  const std::lock_guard lock(mutex_);
  const Variant* best = nullptr;
  for (const Variant& variant : variants_) {
    if (!variant.pipeline.get() || !words.matches(variant.pattern)) continue;
    if (best == nullptr || variant.pattern.known.count() > best->pattern.known.count()) {
      best = &variant;
    }
  }
  return best != nullptr ? best->pipeline.get() : VkPipeline{};
}

bool Variants::bakes_at_once() const {
  return baker_.device.instance->settings.bake == Bake::Always;
}

void Variants::schedule(std::function<void(Variants&)> task) {
  if (bakes_at_once()) return task(*this);
  baker_.compiler.post([task = std::move(task), weak = weak_from_this()] {
    if (const std::shared_ptr<Variants> self = weak.lock()) task(*self);
  });
}

std::pair<std::size_t, std::size_t> Variants::learn(const PushWords& words,
                                                    std::uint64_t recording) {
  const std::lock_guard lock(mutex_);
  const std::size_t first = variants_.size();
  if ((useful_ & words.known).none() || first == kMostOfAPipeline) return {};
  for (const PushWords& pattern : bakes_at_once() ? std::vector{words.only(useful_)}
                                                  : learner_.observe(words, useful_, recording)) {
    if (std::ranges::count(variants_, pattern, &Variant::pattern) != 0) continue;
    if (variants_.size() == kMostOfAPipeline || baker_.variant_count >= kMostOfADevice) break;
    variants_.push_back({pattern});
    ++baker_.variant_count;
  }
  return {first, variants_.size()};
}

void Variants::study() {
  // Compiled as a variant would be, so that what a second compile saves is not put down to baking.
  const Outcome general =
      baker_.device.instance->cache.compile(recipe_.job(), settings_for_variants(baker_));
  if (!general.is_compiled()) return;
  const Result<Module> module = Module::read(std::as_bytes(std::span(general.code.front())));
  Result<std::vector<UniformUse>> uses = module ? rank_uniforms(*module) : module.error();
  if (!uses) return;
  uses_ = *std::move(uses);
  std::erase_if(uses_, [](const UniformUse& use) { return !use.place.push_constants; });
  operations_ = count_operations(general.code.front());
  const std::lock_guard lock(mutex_);
  for (const UniformUse& use : uses_) useful_ |= words_of(use);
}

void Variants::bake(std::size_t index) {
  std::unique_lock lock(mutex_);
  const PushWords pattern = variants_[index].pattern;
  lock.unlock();

  Job job = recipe_.job();
  for (std::uint32_t i = 0; i < kPushWords; ++i) {
    if (!pattern.known[i]) continue;
    const auto use =
        std::ranges::find_if(uses_, [&](const UniformUse& each) { return words_of(each).test(i); });
    job.baked.push_back({4 * i, pattern.values[i], use->name});
  }
  Instance& instance = *baker_.device.instance;
  Outcome outcome = instance.cache.compile(job, settings_for_variants(baker_));
  const auto drop = [&](const char* reason) {
    outcome.code.clear();
    outcome.reason = reason;
  };
  if (outcome.is_compiled() && !bakes_at_once() && !saves_enough(pattern, outcome.code.front())) {
    drop("it saves too little");
  }
  try {
    if (outcome.is_compiled()) {
      Owned<VkPipeline> pipeline = recipe_.create(baker_, outcome.code.front());
      const std::lock_guard ready(mutex_);
      variants_[index].pipeline = std::move(pipeline);
    }
  } catch (const CallFailed&) {
    drop("the driver could not create it");
  }
  instance.record(job, outcome);
}

bool Variants::saves_enough(const PushWords& pattern, const Words& code) const {
  const auto fixes_a_loop = [&](const UniformUse& use) {
    return use.loops != 0 && (words_of(use) & ~pattern.known).none();
  };
  const std::size_t least = std::max(kLeastSaving, operations_ * kLeastSavingPercent / 100);
  return std::ranges::any_of(uses_, fixes_a_loop) || count_operations(code) + least <= operations_;
}

}  // namespace sinter::layer
