// Optimises screen.frag once, and bakes a variant from the struct that an engine pushes:
//     bake < screen.spv > variant.spv
#include <cstddef>
#include <cstdlib>
#include <iostream>
#include <iterator>
#include <sinter/sinter.hpp>

template <class T>
T check(sinter::Result<T> result) {
  if (!result) {
    std::cerr << result.error().message << '\n';
    std::exit(EXIT_FAILURE);
  }
  if constexpr (!std::is_void_v<T>) return *std::move(result);
}

struct Settings {
  float curvature = 0;
  float scanlines = 0.3F;
  float gamma = 2;
  std::int32_t glow_taps = 2;
  float texel[2] = {1.0F / 320, 1.0F / 240};
  float time = 0;
};

int main() {
  const std::string input(std::istreambuf_iterator<char>(std::cin), {});
  sinter::Module base = check(sinter::Module::read(std::as_bytes(std::span(input))));
  check(base.optimize());

  const Settings settings;
  const auto steady = std::as_bytes(std::span(&settings, 1)).first(offsetof(Settings, time));
  sinter::Module variant = check(base.copy());  // on any thread
  check(variant.optimize(
      {.uniforms = {sinter::UniformValue::of_bytes({.push_constants = true}, steady)}}));
  const std::vector<std::uint32_t> words = check(variant.write());

  std::cout.write(reinterpret_cast<const char*>(words.data()), 4 * std::ssize(words));
}
