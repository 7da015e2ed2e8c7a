#include "preamble/duties.hpp"

#include <algorithm>
#include <array>
#include <string>

namespace sinter::preamble {
namespace {

using ir::Duty;
using std::to_string;

constexpr const char* kBlock = "the preamble block";

std::string place(uint32_t set, uint32_t binding) {
  return "set " + to_string(set) + " binding " + to_string(binding);
}

std::string spell_stages(uint32_t flags) {
  constexpr std::array<std::string_view, 8> kNames = {"VERTEX_BIT",
                                                      "TESSELLATION_CONTROL_BIT",
                                                      "TESSELLATION_EVALUATION_BIT",
                                                      "GEOMETRY_BIT",
                                                      "FRAGMENT_BIT",
                                                      "COMPUTE_BIT",
                                                      "TASK_BIT_EXT",
                                                      "MESH_BIT_EXT"};
  std::string text;
  for (size_t i = 0; i < kNames.size(); ++i) {
    if ((flags >> i & 1) == 0) continue;
    text.append(text.empty() ? "" : " | ").append("VK_SHADER_STAGE_").append(kNames[i]);
  }
  return text;
}

/// Such as "3 float, 1 bool".
std::string spell_words(std::span<const Preamble::Word> words) {
  constexpr std::array<std::string_view, 4> kNames = {"float", "int", "uint", "bool"};
  std::string text;
  for (size_t first = 0, end = 0; first < words.size(); first = end) {
    while (end < words.size() && words[end] == words[first]) ++end;
    text.append(text.empty() ? "" : ", ").append(to_string(end - first)).append(" ");
    text.append(kNames[static_cast<size_t>(words[first])]);
  }
  return text;
}

std::string spell_range(const Preamble::Read& read) {
  if (read.bytes != 0) return to_string(read.bytes) + " bytes at offset " + to_string(read.offset);
  return read.offset == 0 ? "it" : "it from offset " + to_string(read.offset);
}

Duty duty_for(const Preamble::Read& read) {
  const std::string action =
      "the preamble reads " + spell_range(read) + ": add VK_SHADER_STAGE_COMPUTE_BIT to ";
  if (read.kind == Preamble::Read::Kind::PushConstants) {
    return {Duty::Kind::Data, "the push constant block", action + "a range that has them"};
  }
  return {Duty::Kind::Descriptor, place(read.set, read.binding), action + "stageFlags"};
}

}  // namespace

std::vector<Duty> list_duties(const Preamble& preamble, const PreambleOptions& options) {
  std::vector<Duty> duties = {
      {Duty::Kind::Descriptor, place(options.set, options.binding),
       "the preamble block: a uniform buffer of " + to_string(preamble.block_bytes()) +
           " bytes with VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT, for " +
           spell_stages(preamble.stage_flags)},
      {Duty::Kind::Descriptor, place(options.set, preamble.storage_binding),
       "the same bytes, for the preamble to write: a storage buffer with "
       "VK_BUFFER_USAGE_STORAGE_BUFFER_BIT, for VK_SHADER_STAGE_COMPUTE_BIT"},
      {Duty::Kind::Data, kBlock,
       preamble.evaluator ? "fill it first, by one workgroup of the preamble or on the CPU"
                          : "fill it first, by one workgroup of the preamble"}};
  // A duty's text is of limited length.
  constexpr size_t kWordsPerDuty = 256;
  for (size_t first = 0; first < preamble.layout.size(); first += kWordsPerDuty) {
    const size_t count = std::min(kWordsPerDuty, preamble.layout.size() - first);
    duties.push_back({Duty::Kind::Data, "the preamble block from byte " + to_string(4 * first),
                      spell_words(std::span(preamble.layout).subspan(first, count))});
  }
  for (const Preamble::Read& read : preamble.reads) duties.push_back(duty_for(read));
  return duties;
}

bool has_preamble(const ir::Module& module) {
  return std::ranges::count(ir::duties_of(module), kBlock, &Duty::subject) != 0;
}

}  // namespace sinter::preamble
