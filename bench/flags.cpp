// Runs spirv-opt's flags through both tools, and compares what they leave.
#include <fmt/core.h>
#include <sys/mman.h>
#include <unistd.h>

#include <cstdio>
#include <memory>
#include <new>
#include <spirv-tools/optimizer.hpp>
#include <stdexcept>

#include "bench/interface.hpp"
#include "bench/shared.hpp"
#include "dropin/process.hpp"

namespace sinter::bench {
namespace {

constexpr unsigned kSecondsForAModule = 20;

/// The same flags, for either tool. Neither validates. Each gives no words on failure.
class BothTools {
 public:
  /// A flag's value may have spaces in it, so only one before a dash ends the flag.
  explicit BothTools(std::string_view text) {
    while (!text.empty()) {
      const std::size_t end = std::min(text.find(" -"), text.size());
      or_throw(dropin::add_flag(request_, flags_.emplace_back(text.substr(0, end))));
      text.remove_prefix(std::min(end + 1, text.size()));
    }
  }

  Result<Words> ours(const Words& input) const { return run(input, request_); }
  Words theirs(const Words& input) const {
    return run_peer(input, [&](spvtools::Optimizer& optimizer) {
      return optimizer.RegisterPassesFromFlags(flags_);
    });
  }

  /// What Sinter gives if no pass changes anything.
  static Result<Words> rewritten(const Words& input) {
    return run(input, {.steps = {{dropin::find_flag("--compact-ids")}}});
  }

 private:
  static Result<Words> run(const Words& input, const dropin::Request& request) {
    Result<Words> output =
        dropin::process(test::as_bytes(input), request, {.warn = [](const std::string&) {}});
    return output && output->empty() ? input : output;
  }

  std::vector<std::string> flags_;
  dropin::Request request_;
};

struct Work {
  double seconds = 0;
  std::size_t instructions = 0;
};

/// Shared with the process that does the work, which either tool or the validator may bring down.
struct Tally {
  std::size_t next = 0;
  /// A literal, which has one address in both processes.
  const char* doing = "";
  /// Set when the last process died of spirv-opt, on the module `next`.
  bool peer_dies = false;

  std::size_t unchanged = 0;
  std::size_t theirs_valid = 0;
  std::size_t both_valid = 0;
  std::size_t same_interface = 0;
  /// Of valid modules for which spirv-opt fails, or gives an invalid one.
  std::size_t theirs_bad = 0;
  std::size_t only_ours_valid = 0;
  std::size_t refused = 0;
  /// Where both are valid.
  Work ours;
  Work theirs;
};

constexpr std::string_view kInPeer = "spirv-opt";

std::string first_line(const std::string& text) { return text.substr(0, text.find('\n')); }

void compare_module(const Shader& shader, const BothTools& tools, Tally& tally) {
  const auto report = [&](std::string_view kind, const std::string& detail) {
    fmt::print("{}: {}: {}\n", kind, shader.path.string(), detail);
    std::fflush(stdout);
  };
  Words theirs;
  Result<Words> ours = Words();
  tally.doing = kInPeer.data();
  const double their_time =
      tally.peer_dies ? 0 : cpu_seconds([&] { theirs = tools.theirs(shader.words); });
  tally.doing = "Sinter";
  const double our_time = cpu_seconds([&] { ours = tools.ours(shader.words); });
  if (ours && theirs == shader.words) {
    if (const Result<Words> plain = BothTools::rewritten(shader.words); plain && *plain == *ours) {
      ++tally.unchanged;
      return;
    }
  }

  tally.doing = "the validator";
  const std::optional<std::string> their_env = theirs.empty() ? std::nullopt : valid_env(theirs);
  if (!their_env && !ours && ours.error().kind == ErrorKind::InvalidOption) {
    // The flags do not suit the module, so there is nothing to validate.
    ++tally.refused;
    return;
  }
  const std::optional<std::string> env = their_env ? their_env : valid_env(shader.words);
  if (!env) return;
  const std::string fault =
      first_line(ours ? test::validation_error(*ours, *env) : ours.error().message);
  ++(their_env ? tally.theirs_valid : tally.theirs_bad);
  if (!fault.empty()) return report(their_env ? "only spirv-opt's is valid" : "neither is", fault);
  ++(their_env ? tally.both_valid : tally.only_ours_valid);
  if (!their_env) return;

  tally.doing = "Sinter";
  tally.ours.seconds += our_time;
  tally.theirs.seconds += their_time;
  tally.ours.instructions += measure(*ours).instructions;
  tally.theirs.instructions += measure(theirs).instructions;
  const std::string difference = compare_interfaces(*ours, theirs);
  if (!difference.empty()) return report("the interfaces differ", difference);
  ++tally.same_interface;
}

Tally compare_set(const std::vector<Shader>& shaders, const BothTools& tools) {
  void* const memory =
      mmap(nullptr, sizeof(Tally), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  if (memory == MAP_FAILED) throw std::bad_alloc();
  Tally& tally = *new (memory) Tally;
  while (tally.next < shaders.size()) {
    const test::Finished finished = test::run_forked([&] {
      for (; tally.next < shaders.size(); ++tally.next, tally.peer_dies = false) {
        alarm(kSecondsForAModule);
        compare_module(shaders[tally.next], tools, tally);
      }
      return 0;
    });
    fmt::print("{}", finished.out);
    if (finished.status == 0) break;
    fmt::print("{} crashes or hangs: {}\n", tally.doing, shaders[tally.next].path.string());
    tally.peer_dies = tally.doing == kInPeer && !tally.peer_dies;
    if (!tally.peer_dies) ++tally.next;
  }
  const Tally result = tally;
  munmap(memory, sizeof(Tally));
  return result;
}

void print_tally(const Tally& tally) {
  fmt::print("  {} changed by neither tool, and {} refused by Sinter where spirv-opt fails too\n",
             tally.unchanged, tally.refused);
  fmt::print("  {} valid from spirv-opt: {} valid from Sinter, {} with the same interface\n",
             tally.theirs_valid, tally.both_valid, tally.same_interface);
  fmt::print("  {} valid, but not after spirv-opt: {} valid from Sinter\n", tally.theirs_bad,
             tally.only_ours_valid);
  fmt::print("  where both are valid: {} instructions against {}, in {:.3f} s against {:.3f}\n\n",
             tally.ours.instructions, tally.theirs.instructions, tally.ours.seconds,
             tally.theirs.seconds);
  std::fflush(stdout);
}

struct FlagsRequest {
  std::vector<std::string> folders;
  std::vector<std::string> runs;
  std::uint32_t every = 1;
};

cli::Action declare_flags(cli::Arguments& arguments) {
  const auto request = std::make_shared<FlagsRequest>();
  arguments.list("DIR", "", request->folders, "Each is one set: the .spv files below it");
  arguments.repeated("--run", "FLAGS", request->runs, "The flags of one comparison, after an =");
  arguments.number("--every", request->every, "Take only every Nth module", 1);
  return [request] {
    if (request->runs.empty()) throw std::runtime_error("give some flags, as in --run=-O");
    for (const std::string& folder : request->folders) {
      std::vector<Shader> shaders;
      std::size_t seen = 0;
      for (Shader& shader : load_shaders(folder)) {
        if (seen++ % request->every == 0) shaders.push_back(std::move(shader));
      }
      for (const std::string& flags : request->runs) {
        fmt::print("{} on {}: {} modules\n", flags, folder, shaders.size());
        print_tally(compare_set(shaders, BothTools(flags)));
      }
    }
    return cli::kSuccess;
  };
}

}  // namespace

cli::Command flags_command() {
  return {"flags", "Whether sinter-opt's flags give valid modules with spirv-opt's interface",
          "  ./dev bench flags --run=--upgrade-memory-model shaders/\n"
          "  ./dev bench flags --run='-O --eliminate-dead-members' --every 10 shaders/",
          declare_flags};
}

}  // namespace sinter::bench
