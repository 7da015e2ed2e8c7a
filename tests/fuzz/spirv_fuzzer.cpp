// Random bytes rarely get past an instruction's word count, so most mutations here keep the stream
// of instructions whole, and many keep the module valid.
#define SPV_ENABLE_UTILITY_CODE
#include <algorithm>
#include <cstring>
#include <random>
#include <spirv/unified1/spirv.hpp>
#include <vector>

#include "libfuzzer.hpp"
#include "targets.hpp"

namespace sinter::fuzz {
namespace {

using Word = std::uint32_t;
using Words = std::vector<Word>;

constexpr std::size_t kHeaderWords = 5;
constexpr std::size_t kBoundWord = 3;

struct Instruction {
  Word op;
  Words operands;

  /// The index of the result among the operands, which is 1 if it has a type, or -1 for none.
  int result_index() const {
    bool has_result = false;
    bool has_type = false;
    spv::HasResultAndType(static_cast<spv::Op>(op), &has_result, &has_type);
    const int index = has_type ? 1 : 0;
    return has_result && index < static_cast<int>(operands.size()) ? index : -1;
  }
  Word result() const { return result_index() < 0 ? 0 : operands[result_index()]; }
  Word type() const { return result_index() == 1 ? operands[0] : 0; }
};

class Mutator {
 public:
  Mutator(const std::uint8_t* data, std::size_t size, unsigned seed) : random_(seed) {
    Words words(size / sizeof(Word));
    if (words.size() <= kHeaderWords) return;
    std::memcpy(words.data(), data, words.size() * sizeof(Word));
    header_.assign(words.data(), words.data() + kHeaderWords);
    for (std::size_t at = kHeaderWords; at < words.size();) {
      const std::size_t count =
          std::clamp<std::size_t>(words[at] >> spv::WordCountShift, 1, words.size() - at);
      code_.push_back({words[at] & spv::OpCodeMask, {&words[at] + 1, &words[at] + count}});
      at += count;
    }
  }

  bool empty() const { return code_.empty(); }

  void mutate() {
    const std::size_t at = below(code_.size());
    Instruction& chosen = code_[at];
    Words& operands = chosen.operands;
    const auto position = code_.begin() + static_cast<std::ptrdiff_t>(at);
    switch (below(12)) {
      case 0: chosen.op = below(2) ? chosen.op + below(7) - 3 : any().op; break;
      case 1: chosen.op = below(4) ? below(420) : 4400 + below(2200); break;
      case 2:
        if (code_.size() > 1) code_.erase(position);
        break;
      case 3: std::swap(chosen, below(2) ? any() : code_[below_near(at)]); break;
      case 4: {
        Instruction copy = below(2) ? any() : code_[below_near(at)];
        if (copy.result() != 0) copy.operands[copy.result_index()] = header_[kBoundWord]++;
        code_.insert(position, std::move(copy));
        break;
      }
      case 5:
        operands.resize(operands.empty() || below(2) ? operands.size() + 1 : operands.size() - 1,
                        any_word());
        break;
      case 6:
      case 7:
        if (!operands.empty()) operands[below(operands.size())] = any_word();
        break;
      default:
        if (!operands.empty()) replace_with_kin(operands[below(operands.size())], at);
    }
  }

  std::size_t write(std::uint8_t* data, std::size_t capacity) const {
    Words words = header_;
    for (const auto& [op, operands] : code_) {
      words.push_back(static_cast<Word>(operands.size() + 1) << spv::WordCountShift |
                      (op & spv::OpCodeMask));
      words.insert(words.end(), operands.begin(), operands.end());
    }
    const std::size_t size = std::min(words.size() * sizeof(Word), capacity);
    std::memcpy(data, words.data(), size);
    return size;
  }

 private:
  Word below(std::size_t bound) { return static_cast<Word>(random_() % bound); }
  std::size_t below_near(std::size_t at) { return at - below(std::min<std::size_t>(at, 12) + 1); }
  Instruction& any() { return code_[below(code_.size())]; }

  Word any_word() {
    const Word choices[] = {below(4),       below(70),       any().result(),
                            any().result(), 1U << below(32), 0U - below(3)};
    return choices[below(std::size(choices))];
  }

  /// Another label for a label, type for a type, or earlier value of the same type for a value.
  void replace_with_kin(Word& id, std::size_t at) {
    const auto defines = [&](const Instruction& each) { return each.result() == id; };
    const auto old = std::find_if(code_.begin(), code_.end(), defines);
    if (old == code_.end()) return;
    Words kin;
    for (std::size_t i = 0; i < (old->op == spv::OpLabel ? code_.size() : at); ++i) {
      const Instruction& each = code_[i];
      const bool alike = old->type() != 0 ? each.type() == old->type() : each.op == old->op;
      if (alike && each.result() != 0) kin.push_back(each.result());
    }
    if (!kin.empty()) id = kin[below(kin.size())];
  }

  std::mt19937 random_;
  Words header_;
  std::vector<Instruction> code_;
};

}  // namespace
}  // namespace sinter::fuzz

extern "C" std::size_t LLVMFuzzerCustomMutator(std::uint8_t* data, std::size_t size,
                                               std::size_t capacity, unsigned seed) {
  sinter::fuzz::Mutator mutator(data, size, seed);
  if (mutator.empty() || seed % 8 == 0) return LLVMFuzzerMutate(data, size, capacity);
  mutator.mutate();
  return mutator.write(data, capacity);
}

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace sinter::fuzz;
  // One set of options for each input lets more inputs run.
  const sinter::Options& options = option_sets()[size / sizeof(Word) % option_sets().size()];
  return report(check_spirv(std::as_bytes(std::span(data, size)), options));
}
