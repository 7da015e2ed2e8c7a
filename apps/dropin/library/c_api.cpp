// The optimiser's functions in libspirv.h, where that has them.

#include <algorithm>
#include <spirv-tools/optimizer.hpp>
#include <string>
#include <vector>

#if SINTER_HAS_C_API

struct spv_optimizer_t : spvtools::Optimizer {
  using Optimizer::Optimizer;
};

spv_optimizer_t* spvOptimizerCreate(spv_target_env env) { return new spv_optimizer_t(env); }

void spvOptimizerDestroy(spv_optimizer_t* optimizer) { delete optimizer; }

void spvOptimizerSetMessageConsumer(spv_optimizer_t* optimizer, spv_message_consumer consumer) {
  optimizer->SetMessageConsumer([consumer](spv_message_level_t level, const char* source,
                                           const spv_position_t& position, const char* message) {
    if (consumer != nullptr) consumer(level, source, &position, message);
  });
}

void spvOptimizerRegisterLegalizationPasses(spv_optimizer_t* optimizer) {
  optimizer->RegisterLegalizationPasses();
}

void spvOptimizerRegisterPerformancePasses(spv_optimizer_t* optimizer) {
  optimizer->RegisterPerformancePasses();
}

void spvOptimizerRegisterSizePasses(spv_optimizer_t* optimizer) { optimizer->RegisterSizePasses(); }

bool spvOptimizerRegisterPassFromFlag(spv_optimizer_t* optimizer, const char* flag) {
  return optimizer->RegisterPassFromFlag(flag);
}

bool spvOptimizerRegisterPassesFromFlags(spv_optimizer_t* optimizer, const char** flags,
                                         const size_t flag_count) {
  return optimizer->RegisterPassesFromFlags(std::vector<std::string>(flags, flags + flag_count));
}

#if SINTER_HAS_PRESERVING_FLAGS
extern "C" bool spvOptimizerRegisterPassesFromFlagsWhilePreservingTheInterface(
    spv_optimizer_t* optimizer, const char** flags, const size_t flag_count) {
  return optimizer->RegisterPassesFromFlags(std::vector<std::string>(flags, flags + flag_count),
                                            true);
}
#endif

spv_result_t spvOptimizerRun(spv_optimizer_t* optimizer, const uint32_t* binary,
                             const size_t word_count, spv_binary* optimized_binary,
                             const spv_optimizer_options options) {
  std::vector<uint32_t> words;
  const bool is_done = options != nullptr ? optimizer->Run(binary, word_count, &words, options)
                                          : optimizer->Run(binary, word_count, &words);
  if (!is_done) return SPV_ERROR_INTERNAL;
  // As spvBinaryDestroy frees it.
  *optimized_binary = new spv_binary_t{new uint32_t[words.size()], words.size()};
  std::ranges::copy(words, (*optimized_binary)->code);
  return SPV_SUCCESS;
}

#endif
