// One table of sentences serves both ways: a duty's members fill the gaps of a sentence, and a note
// is matched against the sentences to give the members back. No other code looks into the words.

#include "ir/duties.hpp"

#include <algorithm>
#include <array>
#include <iterator>
#include <set>

#include "ir/declarations.hpp"
#include "ir/decorations.hpp"
#include "ir/duty_gaps.hpp"
#include "support/failure.hpp"

namespace sinter::ir {
namespace {

/// By Topic.
constexpr std::string_view kTopicNames[] = {"other",
                                            "inputAttachment",
                                            "storageDestination",
                                            "storageTarget",
                                            "sampledCopy",
                                            "uniformBuffer",
                                            "preambleBlock",
                                            "preambleStorage",
                                            "preambleRead",
                                            "runPreamble",
                                            "dispatchPreamble",
                                            "preambleWords",
                                            "floats",
                                            "feature",
                                            "orderedAccess",
                                            "switchOff",
                                            "logicOpOffForAll",
                                            "writeMask",
                                            "format",
                                            "noDepthStencilTests",
                                            "noDepthStencilWrites",
                                            "clipFragments",
                                            "flipFrontFace",
                                            "mirrorViewports",
                                            "integer",
                                            "blendFactor",
                                            "blendOp",
                                            "blendConstantOrder",
                                            "turnViewports",
                                            "lowerFragments",
                                            "fillPolygons",
                                            "identitySwizzle",
                                            "noLodBias",
                                            "blackBorder",
                                            "plainSampler",
                                            "whiteBorderSampler",
                                            "movedDescriptor",
                                            "imagePart",
                                            "samplerPart"};
static_assert(std::size(kTopicNames) == static_cast<size_t>(Topic::SamplerPart) + 1);

/// By Duty::Kind.
constexpr std::array<std::string_view, 4> kPrefixes = {
    "sinter descriptor: ", "sinter data: ", "sinter feature: ", "sinter state: "};
constexpr std::string_view kSeparator = " = ";

struct Sentence {
  Topic topic;
  std::string_view text;
};

// Users keep modules that hold these, so none may change. The first that fits counts.
// clang-format off
constexpr Sentence kSentences[] = {
    {Topic::InputAttachment, "sinter descriptor: set {set}, binding {binding} = the destination, "
        "as input attachment {index}: colour attachment {attachment}, with INPUT_ATTACHMENT usage"},
    {Topic::StorageDestination, "sinter descriptor: set {set}, binding {binding} = the "
        "destination, as a storage image that stands for colour attachment {attachment}, with "
        "STORAGE usage"},
    {Topic::StorageTarget, "sinter descriptor: set {set}, binding {binding} = a storage image that "
        "stands for colour attachment {attachment}, with STORAGE usage"},
    {Topic::SampledCopy, "sinter descriptor: set {set}, binding {binding} = the destination, as a "
        "sampled image: a copy of colour attachment {attachment}, made before primitives that "
        "overlap"},
    {Topic::UniformBuffer, "sinter descriptor: set {set}, binding {binding} = a uniform buffer, "
        "for the {stage} stage"},
    {Topic::ImagePart, "sinter descriptor: set {set}, binding {binding} = the images of {source}, "
        "each for {count} in a row"},
    {Topic::ImagePart, "sinter descriptor: set {set}, binding {binding} = the image of {source}"},
    {Topic::SamplerPart, "sinter descriptor: set {set}, binding {binding} = the samplers of "
        "{source}, starting again after {count}"},
    {Topic::SamplerPart, "sinter descriptor: set {set}, binding {binding} = the sampler of {source}"},
    {Topic::MovedDescriptor, "sinter descriptor: set {set}, binding {binding} = {source}"},
    {Topic::PreambleBlock, "sinter descriptor: set {set} binding {binding} = the preamble block: a "
        "uniform buffer of {bytes} bytes with VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT, for {stages}"},
    {Topic::PreambleStorage, "sinter descriptor: set {set} binding {binding} = the same bytes, for "
        "the preamble to write: a storage buffer with VK_BUFFER_USAGE_STORAGE_BUFFER_BIT, for "
        "VK_SHADER_STAGE_COMPUTE_BIT"},
    {Topic::PreambleRead, "sinter descriptor: set {set} binding {binding} = the preamble reads "
        "{range}: add VK_SHADER_STAGE_COMPUTE_BIT to stageFlags"},
    {Topic::PreambleRead, "sinter data: the push constant block = the preamble reads {range}: add "
        "VK_SHADER_STAGE_COMPUTE_BIT to a range that has them"},
    {Topic::RunPreamble, "sinter data: the preamble block = fill it first, by one workgroup of the "
        "preamble or on the CPU"},
    {Topic::DispatchPreamble, "sinter data: the preamble block = fill it first, by one workgroup "
        "of the preamble"},
    {Topic::PreambleWords, "sinter data: the preamble block from byte {offset} = {words}"},
    {Topic::Floats, "sinter data: {value} = {floats} in specialisation constants from id {id}, "
        "unless frozen"},
    {Topic::Floats, "sinter data: {value} = {floats} in the uniform buffer at set {set}, binding "
        "{binding}, at byte {offset}, for the {stage} stage"},
    {Topic::Floats, "sinter data: {value} = {floats} in push constants, at byte {offset}, for the "
        "{stage} stage"},
    {Topic::Integer, "sinter data: {name} = {bits} from bit {first} of the specialisation "
        "constant with id {id}, unless frozen"},
    {Topic::Integer, "sinter data: {name} = {bits} from bit {first} of the word in the "
        "uniform buffer at set {set}, binding {binding}, at byte {offset}, for the {stage} stage"},
    {Topic::Integer, "sinter data: {name} = {bits} from bit {first} of the word in push "
        "constants, at byte {offset}, for the {stage} stage"},
    {Topic::Feature, "sinter feature: {name} = VK_TRUE"},
    {Topic::OrderedAccess, "sinter feature: rasterizationOrderColorAttachmentAccess = VK_TRUE, "
        "with its flags, or else a barrier between primitives that overlap"},
    {Topic::SwitchOff, "sinter state: pAttachments[{attachment}].{name} = VK_FALSE"},
    {Topic::SwitchOff, "sinter state: {name} = VK_FALSE"},
    {Topic::LogicOpOffForAll, "sinter state: logicOpEnable = VK_FALSE, which takes it from the "
        "attachments that were not named too"},
    {Topic::WriteMask, "sinter state: pAttachments[{attachment}].colorWriteMask = {mask}"},
    {Topic::BlendFactor, "sinter state: pAttachments[{attachment}].{name} = VkBlendFactor {number}"},
    {Topic::BlendOp, "sinter state: pAttachments[{attachment}].{name} = VkBlendOp {number}"},
    {Topic::BlendConstantOrder, "sinter state: the order of blendConstants = {name}"},
    {Topic::Format, "sinter state: format of colour attachment {attachment} = VK_FORMAT_{name}"},
    {Topic::Format, "sinter state: format of the vertex attribute at Location {location} = "
        "VK_FORMAT_{name}"},
    {Topic::NoDepthStencilTests, "sinter state: depthTestEnable and stencilTestEnable = VK_FALSE, "
        "as late tests cannot undo the write to a storage image"},
    {Topic::NoDepthStencilWrites, "sinter state: depth and stencil writes = off, as clipped "
        "fragments pass through the early tests"},
    {Topic::ClipFragments, "sinter state: the fragment stage = present, and lowered with the same "
        "clipping"},
    {Topic::FlipFrontFace, "sinter state: frontFace = the opposite"},
    {Topic::MirrorViewports, "sinter state: pViewports and pScissors = mirrored about the middle "
        "of the framebuffer, with their heights as they were"},
    {Topic::TurnViewports, "sinter state: pViewports and pScissors = moved with the picture, by "
        "VK_SURFACE_TRANSFORM_{name}_BIT_KHR, after any other mirroring"},
    {Topic::LowerFragments, "sinter state: the fragment stage, for {name} = present, and lowered "
        "with the same state"},
    {Topic::FillPolygons, "sinter state: polygonMode = VK_POLYGON_MODE_FILL, as an edge or a "
        "corner alone does not show whether its triangle is culled"},
    {Topic::IdentitySwizzle, "sinter state: components of the view at set {set}, binding {binding} "
        "= IDENTITY"},
    {Topic::NoLodBias, "sinter state: mipLodBias of the sampler at set {set}, binding {binding} = 0"},
    {Topic::BlackBorder, "sinter state: borderColor of the sampler at set {set}, binding {binding} "
        "= TRANSPARENT_BLACK"},
    {Topic::PlainSampler, "sinter state: compareEnable of the sampler at set {set}, binding "
        "{binding} = VK_FALSE, with NEAREST filters and mipmaps, minLod 0 and no maxLod"},
    {Topic::WhiteBorderSampler, "sinter descriptor: set {set}, binding {binding} = a sampler like "
        "that of {name}, but with an OPAQUE_WHITE border, for the {stage} stage"},
};
// clang-format on

/// Sets the kind and the words, if `note` is that of a duty.
bool split_note(std::string_view note, Duty& duty) {
  for (size_t kind = 0; kind < kPrefixes.size(); ++kind) {
    const size_t start = kPrefixes[kind].size();
    const size_t end = note.find(kSeparator, start);
    if (!note.starts_with(kPrefixes[kind]) || end == note.npos) continue;
    duty.kind = static_cast<Duty::Kind>(kind);
    duty.subject = note.substr(start, end - start);
    duty.action = note.substr(end + kSeparator.size());
    return true;
  }
  return false;
}

std::optional<Duty> duty_in(const Inst& source_extension) {
  const std::string note = decode_string(source_extension.literals());
  Duty duty;
  if (!split_note(note, duty)) return std::nullopt;
  for (const auto& [topic, pattern] : kSentences) {
    if (duty.topic == Topic::Other && read_gaps(pattern, note, duty)) duty.topic = topic;
  }
  return duty;
}

std::string note_for(const Duty& duty) {
  if (duty.topic == Topic::Other) {
    std::string note(kPrefixes[static_cast<size_t>(duty.kind)]);
    return note.append(duty.subject).append(kSeparator).append(duty.action);
  }
  for (const auto& [topic, pattern] : kSentences) {
    if (topic != duty.topic) continue;
    if (std::optional<std::string> note = fill_gaps(pattern, duty)) return *std::move(note);
  }
  fail(ErrorKind::Internal, "a duty lacks a member that ", topic_name(duty.topic), " needs");
}

}  // namespace

void add_duty(Module& module, const Duty& duty) {
  std::vector<uint32_t> words;
  encode_string(note_for(duty), words);
  if (find_declaration(module, Op::SourceExtension, words)) return;
  module.declare(Section::Sources, module.create({Op::SourceExtension, {}, {}, words}));
}

Duty with_words(Duty duty) {
  split_note(note_for(duty), duty);
  return duty;
}

void set_duties(Module& module, const std::vector<Duty>& duties) {
  for (const Value value : declarations_of(module, Op::SourceExtension)) {
    if (duty_in(module[value])) module.remove(value);
  }
  std::set<std::string> notes;
  for (const Duty& duty : duties) {
    const auto [note, is_new] = notes.insert(note_for(duty));
    if (!is_new) continue;
    std::vector<uint32_t> words;
    encode_string(*note, words);
    module.declare(Section::Sources, module.create({Op::SourceExtension, {}, {}, words}));
  }
}

std::vector<Duty> duties_of(const Module& module) {
  std::vector<Duty> duties;
  for (const Value value : module.insts(Section::Sources)) {
    if (module[value].op != Op::SourceExtension) continue;
    if (std::optional<Duty> duty = duty_in(module[value])) duties.push_back(*std::move(duty));
  }
  return duties;
}

std::string_view topic_name(Topic topic) {
  const auto index = static_cast<size_t>(topic);
  return index < std::size(kTopicNames) ? kTopicNames[index] : "";
}

}  // namespace sinter::ir
