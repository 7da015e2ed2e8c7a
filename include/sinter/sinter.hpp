// Read, optimise and write SPIR-V. This and the headers beside it are C++20 over sinter.h, and are
// compiled into the program that uses them. A callback must not throw.
//
// The library has no mutable global state: threads may work on different modules at once, and may
// share a module through its const members.
#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <limits>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "sinter/pass.hpp"
#include "sinter/result.hpp"
#include "sinter/sinter.h"
#include "sinter/specialization.hpp"
#include "sinter/uniforms.hpp"

namespace sinter {

class Module;

/// Larger input is refused.
inline constexpr std::size_t kMaxModuleBytes = std::size_t{64} << 20;

enum class Level : std::uint32_t {
  /// Run no optimisation.
  None = SINTER_LEVEL_NONE,
  Speed = SINTER_LEVEL_SPEED,
  /// The module that is then written is never larger than the one read, debug info aside, unless
  /// another option calls for it, or it is an OpenCL kernel.
  Size = SINTER_LEVEL_SIZE,
};

/// What OpKill means. A driver may choose either.
enum class Discard : std::uint32_t {
  AsWritten = SINTER_DISCARD_AS_WRITTEN,
  /// The invocation goes on as a helper, so derivatives stay defined.
  Demote = SINTER_DISCARD_DEMOTE,
  Terminate = SINTER_DISCARD_TERMINATE,
};

/// For `Options::avoid`: valid forms that some drivers and translators get wrong. See c/optimize.h.
inline constexpr std::uint64_t kAvoidDefaultSwitch = SINTER_AVOID_DEFAULT_SWITCH;
inline constexpr std::uint64_t kAvoidUndef = SINTER_AVOID_UNDEF;
inline constexpr std::uint64_t kAvoidStructPhi = SINTER_AVOID_STRUCT_PHI;
inline constexpr std::uint64_t kAvoidMixedSign = SINTER_AVOID_MIXED_SIGN;

/// One step of a schedule that has just run. A pass may be scheduled more than once.
struct PassReport {
  std::string_view name;
  std::chrono::nanoseconds time;
  bool changed;
};

struct Options {
  Level level = Level::Speed;
  /// Drop names, source text, lines and debug records.
  bool strip_debug = false;
  /// Drop unused bindings, specialisation constants and inputs. Outputs always stay.
  bool prune_unused = false;
  /// Make no rewrite that could change a float result.
  bool exact = false;
  Discard discard = Discard::AsWritten;
  /// Specialisation constants to freeze. The last value for a constant counts.
  std::vector<Specialization> specializations;
  /// Freeze all the others at their defaults.
  bool freeze_specialization = false;
  /// Pass over a value for a constant or a uniform that the module lacks, rather than fail.
  bool ignore_missing = false;
  std::vector<CustomPass> custom_passes;
  /// Check the IR after every pass, and fail with the name of the pass that broke it.
  bool verify_each = false;
  /// Names from `pass_names()`.
  std::vector<std::string> disabled_passes;
  /// Stop after this many calls of `after_pass` would have been made, to find a faulty pass.
  std::size_t pass_limit = std::numeric_limits<std::size_t>::max();
  std::function<void(const PassReport&, const Module&)> after_pass;
  /// Told the name of each rewrite rule that fires. The text lasts for ever, but releases differ.
  std::function<void(std::string_view)> after_rule;
  /// Uniforms to bake: the shader is then right only while they hold these values. The last value
  /// for a byte counts.
  std::vector<UniformValue> uniforms;
  /// Keep the general code too, and choose when the shader runs, so that any values are right.
  bool guard_uniforms = false;
  /// `kAvoid` bits. From now on, the module and its copies are written without those forms.
  std::uint64_t avoid = 0;
  /// For reading: accept a shader that lacks merge instructions, or has any other control flow.
  bool structurize = false;
};

/// A shader module in Sinter's IR.
class Module {
 public:
  /// Reads a SPIR-V binary of either byte order.
  static Result<Module> read(std::span<const std::byte> spirv);
  /// The same, with those of `options` that are for reading.
  static Result<Module> read(std::span<const std::byte> spirv, const Options& options);
  /// Reads the text that `print` gives.
  static Result<Module> parse(std::string_view text);

  /// Takes over a module of the C API.
  explicit Module(SinterModule* handle) : handle_(handle) {}

  /// For making variants: read and optimise a shader once, and then, on any number of threads,
  /// copy it, optimise the copy with `specializations` or `uniforms`, and write that.
  Result<Module> copy() const;

  /// After an error the module must be discarded.
  Result<void> optimize(const Options& options = {});
  /// Not const: exits that SPIR-V cannot spell are first rewritten in place.
  Result<std::vector<std::uint32_t>> write();
  std::string print() const;

  SinterModule* handle() { return handle_.get(); }
  const SinterModule* handle() const { return handle_.get(); }
  /// The caller is then to destroy it.
  SinterModule* release() { return handle_.release(); }

 private:
  struct Destroy {
    void operator()(SinterModule* handle) const { sinter_module_destroy(handle); }
  };

  std::unique_ptr<SinterModule, Destroy> handle_;
};

/// Reads, optimises and writes.
Result<std::vector<std::uint32_t>> optimize(std::span<const std::byte> spirv,
                                            const Options& options = {});

/// Runs these passes alone, in this order. A name is one of `pass_names()`, or of the passes that
/// run only on request, which docs/from-spirv-opt.md lists. Each takes from `options` what concerns
/// it.
Result<void> run_passes(Module& module, std::span<const std::string_view> names,
                        const Options& options = {});

/// Removes every other entry point, with the code, inputs and outputs that only they have, as
/// `link` and `lower` require. `execution_model` is SPIR-V's value. If there is no such entry point
/// the error is `InvalidOption`, and the module is as it was.
Result<void> select_entry_point(Module& module, std::string_view name,
                                std::uint32_t execution_model);

/// Turns values into the places and bytes that they stand for in the stages of one pipeline.
Result<std::vector<UniformValue>> locate_uniforms(std::span<const Module> stages,
                                                  const std::vector<UniformValue>& values,
                                                  bool ignore_missing = false);

/// The uniforms that the code reads, those most worth baking first. Optimise the module first, as
/// values are not followed through variables or calls.
Result<std::vector<UniformUse>> rank_uniforms(const Module& module);

/// Every pass, once, in the order in which they first run.
std::vector<std::string_view> pass_names();

std::string_view version();

}  // namespace sinter

#include "sinter/detail/module.hpp"
#include "sinter/detail/uniforms.hpp"
