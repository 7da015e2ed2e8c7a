// Read, optimise and write SPIR-V.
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

#include "sinter/result.hpp"
#include "sinter/specialization.hpp"

namespace sinter {

class Module;

/// Larger input is refused.
inline constexpr std::size_t kMaxModuleBytes = std::size_t{64} << 20;

enum class Level {
  /// Run no optimisation.
  None,
  Speed,
  /// The module that is then written is never larger than the one read, unless another option
  /// calls for it.
  Size,
};

/// What OpKill means. A driver may choose either.
enum class Discard {
  AsWritten,
  /// The invocation goes on as a helper, so derivatives stay defined.
  Demote,
  Terminate,
};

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
  /// Check the IR after every pass, and fail with the name of the pass that broke it.
  bool verify_each = false;
  /// Names from `pass_names()`.
  std::vector<std::string> disabled_passes;
  /// Stop after this many calls of `after_pass` would have been made, to find a faulty pass.
  std::size_t pass_limit = std::numeric_limits<std::size_t>::max();
  std::function<void(const PassReport&, const Module&)> after_pass;
  /// Told the name of each rewrite rule that fires. The text lasts for ever, but releases differ.
  std::function<void(std::string_view)> after_rule;
};

/// A shader module in Sinter's IR.
class Module {
 public:
  /// Reads a SPIR-V binary of either byte order.
  static Result<Module> read(std::span<const std::byte> spirv);
  /// Reads the text that `print` gives.
  static Result<Module> parse(std::string_view text);

  Module(Module&& other) noexcept;
  Module& operator=(Module&& other) noexcept;
  ~Module();

  /// For making variants: read and optimise a shader once, and then, on any number of threads,
  /// copy it, optimise the copy with `specializations`, and write that.
  Result<Module> copy() const;

  /// After an error the module must be discarded.
  Result<void> optimize(const Options& options = {});
  /// Not const: exits that SPIR-V cannot spell are first rewritten in place.
  Result<std::vector<std::uint32_t>> write();
  std::string print() const;

  /// The IR, which only the library can see into.
  struct Impl;
  const Impl& impl() const { return *impl_; }
  Impl& impl() { return *impl_; }

 private:
  explicit Module(std::unique_ptr<Impl> impl);

  std::unique_ptr<Impl> impl_;
};

/// Reads, optimises and writes.
Result<std::vector<std::uint32_t>> optimize(std::span<const std::byte> spirv,
                                            const Options& options = {});

/// Every pass, once, in the order in which they first run.
std::vector<std::string_view> pass_names();

std::string_view version();

}  // namespace sinter
