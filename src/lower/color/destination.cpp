#include "lower/color/destination.hpp"

#include <algorithm>

#include "ir/constants.hpp"
#include "ir/declarations.hpp"
#include "ir/decorations.hpp"

namespace sinter::lowering {
namespace {

using namespace ir;
using grammar::Capability;
using grammar::Decoration;
using grammar::StorageClass;
using Read = state::Destination::Read;

/// It bars the Coherent decoration, and has operands for the purpose instead.
bool has_vulkan_memory_model(const ir::Module& module) {
  return std::ranges::any_of(declarations_of(module, Op::MemoryModel), [&](Value model) {
    return grammar::MemoryModel{module[model].literals().back()} == grammar::MemoryModel::Vulkan;
  });
}

/// SPIR-V's name for a format, if it might have one.
std::string image_format_name(const Format& format) {
  if (format.layout == "B10G11R11") return "R11fG11fB10f";
  if (format.layout == "A2B10G10R10" && format.numeric == Numeric::Unorm) return "Rgb10A2";
  if (format.layout == "A2B10G10R10" && format.numeric == Numeric::Uint) return "Rgb10a2ui";
  if (format.is_packed || !format.layout.starts_with('R')) return {};
  const char* suffix = format.is_float()                  ? "f"
                       : format.numeric == Numeric::Unorm ? ""
                       : format.numeric == Numeric::Snorm ? "Snorm"
                       : format.is_signed()               ? "i"
                                                          : "ui";
  return std::string("Rgba", format.count) + std::to_string(format.bits[0]) + suffix;
}

}  // namespace

Term sample_id(Shader& shader) {
  shader.require_feature(Capability::SampleRateShading, "sampleRateShading");
  const Value type = type_of(shader.module(), kInt);
  return shader.load(shader.built_in(StorageClass::Input, grammar::BuiltIn::SampleId, type));
}

void begin_interlock(Shader& shader, uint32_t samples) {
  using enum grammar::ExecutionMode;
  for (const auto mode : {PixelInterlockOrderedEXT, PixelInterlockUnorderedEXT,
                          SampleInterlockOrderedEXT, SampleInterlockUnorderedEXT,
                          ShadingRateInterlockOrderedEXT, ShadingRateInterlockUnorderedEXT}) {
    if (!shader.has_mode(mode)) continue;
    bad_state("attachments", "a storageImage destination needs the fragment interlock, ",
              "which the shader uses itself and can enter only once");
  }
  require_extension(shader.module(), "SPV_EXT_fragment_shader_interlock");
  if (samples == 1) {
    shader.require_feature(Capability::FragmentShaderPixelInterlockEXT,
                           "fragmentShaderPixelInterlock");
  } else {
    shader.require_feature(Capability::FragmentShaderSampleInterlockEXT,
                           "fragmentShaderSampleInterlock");
  }
  shader.add_mode(samples == 1 ? PixelInterlockOrderedEXT : SampleInterlockOrderedEXT);
  shader.builder().insert({Op::BeginInvocationInterlockEXT});
}

void end_interlock(Shader& shader) { shader.builder().insert({Op::EndInvocationInterlockEXT}); }

Term Destination::read() {
  if (texel_) return *texel_;
  const Op op = state_.read == Read::SampledCopy ? Op::ImageFetch : Op::ImageRead;
  const Value type = type_of(shader_.module(), format_.number(), 4);
  return texel_.emplace(shader_.builder(), access(op, type, std::nullopt));
}

void Destination::write(const Term& texel) { access(Op::ImageWrite, {}, texel); }

Term Destination::position() {
  if (state_.read == Read::InputAttachment) return constant(shader_.builder(), kInt, {0, 0});
  const Place coordinates = shader_.built_in(StorageClass::Input, grammar::BuiltIn::FragCoord,
                                             type_of(shader_.module(), kFloat, 4));
  return shader_.load(coordinates).slice(0, 2).to(kInt);
}

Value Destination::access(Op op, Value type, std::optional<Term> texel) {
  if (!variable_) {
    declare();
    note_duties(/*is_read=*/!texel);
  }
  ir::Module& module = shader_.module();
  Builder& builder = shader_.builder();
  const Term place = position();
  std::vector<Value> operands = {builder.load(variable_), place.value()};
  if (texel) operands.push_back(texel->value());

  using enum grammar::ImageOperands;
  uint32_t mask = 0;
  const auto add = [&](grammar::ImageOperands which, Value operand) {
    mask |= static_cast<uint32_t>(which);
    if (operand) operands.push_back(operand);
  };
  if (samples_ > 1) {
    add(Sample, sample_id(shader_).value());
  } else if (op == Op::ImageFetch) {
    add(Lod, constant(builder, kInt, {0}).value());
  }
  if (state_.read == Read::StorageImage && has_vulkan_memory_model(module)) {
    constexpr uint32_t kQueueFamilyScope = 5;
    add(texel ? MakeTexelAvailable : MakeTexelVisible, make_uint(module, kQueueFamilyScope));
    add(NonPrivateTexel, {});
  }
  return builder.insert({op, type, operands, Words(&mask, mask != 0 ? 1 : 0)});
}

void Destination::declare() {
  ir::Module& module = shader_.module();
  const bool is_storage = state_.read == Read::StorageImage;
  const grammar::Dim dim =
      state_.read == Read::InputAttachment ? grammar::Dim::SubpassData : grammar::Dim::Dim2D;
  const grammar::ImageFormat format = is_storage ? storage_format() : grammar::ImageFormat::Unknown;
  const uint32_t is_multisampled = samples_ > 1 ? 1 : 0;
  const uint32_t sampled = state_.read == Read::SampledCopy ? 1 : 2;
  const Value image = module.intern({Op::TypeImage,
                                     {},
                                     {type_of(module, format_.number())},
                                     {static_cast<uint32_t>(dim), 0, 0, is_multisampled, sampled,
                                      static_cast<uint32_t>(format)}});
  const std::string number = std::to_string(attachment_);
  variable_ =
      shader_.add_binding("attachments[" + number + "].destination", StorageClass::UniformConstant,
                          image, {state_.set, state_.binding});
  give_name(shader_.module(), variable_, "destination" + number);
  if (state_.read == Read::InputAttachment) {
    shader_.require(Capability::InputAttachment);
    decorate(shader_.module(), variable_, Decoration::InputAttachmentIndex,
             {state_.input_attachment_index.value()});
  }
  if (is_storage && !has_vulkan_memory_model(module))
    decorate(shader_.module(), variable_, Decoration::Coherent);
  if (is_storage && samples_ > 1) {
    shader_.require_feature(Capability::StorageImageMultisample, "shaderStorageImageMultisample");
  }
}

grammar::ImageFormat Destination::storage_format() {
  const auto known =
      grammar::enumerant_named(grammar::OperandKind::ImageFormat, image_format_name(format_));
  if (!known) {
    shader_.require_feature(Capability::StorageImageReadWithoutFormat,
                            "shaderStorageImageReadWithoutFormat");
    shader_.require_feature(Capability::StorageImageWriteWithoutFormat,
                            "shaderStorageImageWriteWithoutFormat");
    return grammar::ImageFormat::Unknown;
  }
  const bool is_normalized = !format_.is_float() && !format_.is_integer();
  const bool is_basic = format_.layout == "R32" || format_.layout == "R8G8B8A8" ||
                        (format_.count == 4 && !format_.is_packed && !is_normalized);
  if (!is_basic) {
    shader_.require_feature(Capability::StorageImageExtendedFormats,
                            "shaderStorageImageExtendedFormats");
  }
  return grammar::ImageFormat{*known};
}

void Destination::note_duties(bool is_read) {
  const auto bind = [&](Topic topic, std::optional<uint32_t> index = {}) {
    shader_.add_duty({.topic = topic,
                      .set = state_.set,
                      .binding = state_.binding,
                      .attachment = attachment_,
                      .input_attachment_index = index});
  };
  switch (state_.read) {
    case Read::InputAttachment:
      bind(Topic::InputAttachment, state_.input_attachment_index);
      shader_.add_duty({.topic = Topic::OrderedAccess});
      break;
    case Read::StorageImage:
      bind(is_read ? Topic::StorageDestination : Topic::StorageTarget);
      shader_.add_duty({.topic = Topic::Feature, .name = "fragmentStoresAndAtomics"});
      if (shader_.has_mode(grammar::ExecutionMode::EarlyFragmentTests)) break;
      shader_.add_duty({.topic = Topic::NoDepthStencilTests});
      break;
    case Read::SampledCopy: bind(Topic::SampledCopy); break;
  }
}

}  // namespace sinter::lowering
