#include <random>
#include <string>
#include <string_view>

#include "libfuzzer.hpp"
#include "targets.hpp"

namespace sinter::fuzz {
namespace {

/// A random run of `text` that holds none of the separators.
std::string_view any_piece(std::string_view text, const char* separators, std::mt19937& random) {
  const std::size_t inside = random() % text.size();
  const std::size_t start = text.find_last_of(separators, inside) + 1;
  return text.substr(start, text.find_first_of(separators, start) - start);
}

/// Replaces one token or line with another, or with nothing, or adds the other before it.
std::string mutate(std::string_view text, unsigned seed) {
  std::mt19937 random(seed);
  const bool lines = random() % 3 == 0;
  const char* separators = lines ? "\n" : " \n,:()[]{}<>";
  const std::string_view old = any_piece(text, separators, random);
  std::string replacement(random() % 6 == 0 ? "" : any_piece(text, separators, random));
  if (random() % 4 == 0) replacement.append(lines ? "\n" : ", ").append(old);
  return std::string(text).replace(old.data() - text.data(), old.size(), replacement);
}

}  // namespace
}  // namespace sinter::fuzz

extern "C" std::size_t LLVMFuzzerCustomMutator(std::uint8_t* data, std::size_t size,
                                               std::size_t capacity, unsigned seed) {
  if (size == 0 || seed % 2 == 0) return LLVMFuzzerMutate(data, size, capacity);
  const std::string text = sinter::fuzz::mutate({reinterpret_cast<const char*>(data), size}, seed);
  return text.copy(reinterpret_cast<char*>(data), capacity);
}

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  return sinter::fuzz::report(
      sinter::fuzz::check_text({reinterpret_cast<const char*>(data), size}));
}
