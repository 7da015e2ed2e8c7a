// What a blended variant costs, beside the first compile of its shader.
#include "sinter/state.hpp"

#include <fmt/core.h>

#include <limits>
#include <memory>

#include "bench/shared.hpp"
#include "sinter/reflection.hpp"

namespace sinter::bench {
namespace {

struct StateRequest {
  std::string folder;
  std::uint32_t rounds = 9;
};

bool has_float_color(const Reflection& module) {
  if (module.entry_points.size() != 1) return false;
  const reflection::EntryPoint& entry = module.entry_points.front();
  if (reflection::execution_model_name(entry.execution_model) != "Fragment") return false;
  return std::ranges::any_of(entry.outputs, [&](const reflection::Variable& output) {
    const reflection::Type* type = &module.types[output.type];
    while (type->length != 0) type = &module.types[type->element];
    return output.slot.location == 0U && type->kind == reflection::TypeKind::Float;
  });
}

template <class Work>
double best_seconds(std::uint32_t rounds, Work work) {
  double best = std::numeric_limits<double>::infinity();
  for (std::uint32_t round = 0; round < rounds; ++round) best = std::min(best, cpu_seconds(work));
  return best;
}

int run(const StateRequest& request) {
  const PipelineState state = alpha_over();
  std::size_t count = 0;
  std::size_t invalid = 0;
  double first_seconds = 0;
  double variant_seconds = 0;
  for (const Shader& shader : load_shaders(request.folder)) {
    const std::optional<std::string> env = valid_env(shader.words);
    const auto bytes = test::as_bytes(shader.words);
    Result<Module> base = Module::read(bytes);
    if (!env || !base || !has_float_color(or_throw(reflect(*base)))) continue;
    or_throw(base->optimize());
    Words output;
    first_seconds += best_seconds(request.rounds, [&] { output = or_throw(optimize(bytes)); });
    variant_seconds += best_seconds(request.rounds, [&] {
      Module variant = or_throw(base->copy());
      or_throw(lower({&variant, 1}, state));
      output = or_throw(variant.write());
    });
    ++count;
    if (const std::string error = test::validation_error(output, *env); !error.empty()) {
      fmt::print("{}: {}\n", shader.path.string(), error);
      ++invalid;
    }
  }
  fmt::print("{} fragment shaders with a float colour, {} invalid once lowered\n", count, invalid);
  fmt::print("first compile {:.2f} ms, variant {:.2f} ms, ratio {:.3f}\n", 1e3 * first_seconds,
             1e3 * variant_seconds, variant_seconds / first_seconds);
  return count != 0 && invalid == 0 ? cli::kSuccess : cli::kFailure;
}

cli::Action declare_state(cli::Arguments& arguments) {
  const auto request = std::make_shared<StateRequest>();
  arguments.required_text("DIR", "", request->folder, "A folder of .spv files");
  arguments.number("--rounds", request->rounds, "Take the best of N rounds; by default 9", 1);
  return [request] { return run(*request); };
}

}  // namespace

cli::Command state_command() {
  return {"state", "Time of a variant with blending, beside the first compile",
          "  ./dev bench state shaders/", declare_state};
}

}  // namespace sinter::bench
