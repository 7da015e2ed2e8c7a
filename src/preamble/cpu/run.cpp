#include <algorithm>
#include <bit>
#include <cstring>

#include "eval/environment.hpp"
#include "preamble/cpu/program.hpp"
#include "support/failure.hpp"

namespace sinter::preamble::cpu {
namespace {

using Bytes = std::span<const std::byte>;

void compute(const Signature& signature, const uint32_t* arguments, std::span<uint32_t> registers,
             uint32_t result) {
  InlineVector<eval::Numbers, 4> operands;
  for (const eval::Shape& shape : signature.operands) {
    operands.push_back({shape});
    for (uint32_t column = 0; column < shape.columns; ++column) {
      for (uint32_t lane = 0; lane < shape.lanes; ++lane) {
        operands[operands.size() - 1].columns[column][lane] = registers[*arguments++];
      }
    }
  }
  const std::optional<eval::Computed> computed =
      eval::compute_in_default_environment(signature.op, signature.result, operands);
  for (uint32_t column = 0; column < signature.result.columns; ++column) {
    for (uint32_t lane = 0; lane < signature.result.lanes; ++lane) {
      registers[result++] = computed ? static_cast<uint32_t>(computed->columns[column][lane])
                                     : usual_result(signature.op, operands);
    }
  }
}

std::optional<uint32_t> word_at(Bytes bytes, uint64_t offset) {
  if (offset + 4 > bytes.size()) return std::nullopt;
  uint32_t word = 0;
  std::memcpy(&word, &bytes[offset], 4);
  return word;
}

[[noreturn]] void fail_short(Resource buffer, size_t size, uint32_t offset) {
  const std::string name = buffer.kind == ReadKind::PushConstants
                               ? "the push constants"
                               : "set " + std::to_string(buffer.slot.set) + " binding " +
                                     std::to_string(buffer.slot.binding);
  fail(ErrorKind::InvalidInput, "the preamble reads byte ", offset + 3, " of ", name, ", but ",
       size, " bytes are given");
}

}  // namespace

void run(const Program& program, std::span<const PreambleEvaluator::Buffer> buffers,
         Bytes push_constants, std::span<std::byte> block) {
  if (block.size() < program.block_bytes) {
    invalid("the preamble's block has ", program.block_bytes, " bytes, not ", block.size());
  }
  std::vector<Bytes> memory;
  memory.reserve(program.buffers.size());
  for (const Resource& wanted : program.buffers) {
    const auto given = std::ranges::find_if(buffers, [&](const PreambleEvaluator::Buffer& buffer) {
      return Binding{buffer.set, buffer.binding} == wanted.slot;
    });
    const Bytes bytes = given == buffers.end() ? Bytes() : given->bytes;
    memory.push_back(wanted.kind == ReadKind::PushConstants ? push_constants : bytes);
  }

  const eval::DefaultFloatEnvironment environment;
  std::vector<uint32_t> r = program.registers;
  const auto real = [&](uint32_t index) { return std::bit_cast<float>(r[index]); };
  const auto bits = [](float value) { return std::bit_cast<uint32_t>(value); };
  for (size_t at = 0; at < program.steps.size();) {
    const auto [kind, result, a, b, c] = program.steps[at++];
    switch (kind) {
      using enum Step::Kind;
      case Add: r[result] = bits(real(a) + real(b)); break;
      case Subtract: r[result] = bits(real(a) - real(b)); break;
      case Multiply: r[result] = bits(real(a) * real(b)); break;
      case Divide: r[result] = bits(real(a) / real(b)); break;
      case Select: r[result] = r[r[a] != 0 ? b : c]; break;
      case Copy: r[result] = r[a]; break;
      case Compute: compute(program.signatures[a], &program.arguments[b], r, result); break;
      case Load: {
        const std::optional<uint32_t> word = word_at(memory[a], b);
        if (!word) fail_short(program.buffers[a], memory[a].size(), b);
        r[result] = *word;
        break;
      }
      case LoadIndexed: r[result] = word_at(memory[a], uint64_t{b} + r[c]).value_or(0); break;
      case Length:
        r[result] = static_cast<uint32_t>((std::max<size_t>(memory[a].size(), b) - b) / c);
        break;
      case Index:
        r[result] = static_cast<uint32_t>(std::min<uint64_t>(r[a] + uint64_t{r[b]} * c, ~0U));
        break;
      case Store: std::memcpy(&block[b], &r[a], 4); break;
      case Jump: at = result; break;
      case JumpUnless: at = r[a] == 0 ? result : at; break;
    }
  }
}

}  // namespace sinter::preamble::cpu
