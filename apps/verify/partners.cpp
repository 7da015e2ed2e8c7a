#include "verify/partners.hpp"

#include <algorithm>
#include <array>
#include <bit>

#include "verify/assembler.hpp"
#include "verify/flatten.hpp"

namespace sinter::device {
namespace {

using enum spv::Op;
using reflection::Type;
using reflection::TypeIndex;
using reflection::TypeKind;
using reflection::Variable;
using spv::BuiltIn;
using spv::StorageClass;
using Id = Assembler::Id;

/// Whether a stage gets this from the stage before it, rather than from the device.
bool is_passed_on(const Variable& variable) {
  return !variable.slot.built_in ||
         (variable.used &&
          (is_built_in(variable, BuiltIn::Position) || is_built_in(variable, BuiltIn::PointSize) ||
           is_built_in(variable, BuiltIn::ClipDistance) ||
           is_built_in(variable, BuiltIn::CullDistance)));
}

Id declare(Assembler& code, StorageClass storage, Id type, const Variable& like) {
  if (is_built_in(like, BuiltIn::ClipDistance)) code.require(spv::Capability::ClipDistance);
  if (is_built_in(like, BuiltIn::CullDistance)) code.require(spv::Capability::CullDistance);
  const Id variable = code.variable(storage, type);
  code.decorate_slot(variable, like.slot);
  return variable;
}

std::vector<TypeIndex> parts_of(const Type& type) {
  std::vector<TypeIndex> parts(type.length, type.element);
  for (const auto& member : type.members) parts.push_back(member.type);
  return parts;
}

/// Builds a value from `scalar(type)`, called in the order of `lanes_of`.
template <class MakeScalar>
Id compose(Assembler& code, const Reflection& module, TypeIndex type, const MakeScalar& scalar) {
  if (module.types[type].bits != 0) return scalar(type);
  Assembler::Words parts;
  for (const TypeIndex part : parts_of(module.types[type])) {
    parts.emplace_back(compose(code, module, part, scalar));
  }
  return code.value(OpCompositeConstruct, code.type(module, type), parts);
}

/// Calls `visit(type, scalar)` in the order of `lanes_of`.
template <class Visit>
void decompose(Assembler& code, const Reflection& module, TypeIndex type, Id value,
               const Visit& visit) {
  if (module.types[type].bits != 0) return visit(module.types[type], value);
  std::uint32_t index = 0;
  for (const TypeIndex part : parts_of(module.types[type])) {
    const Id extracted = code.value(OpCompositeExtract, code.type(module, part), {value, index++});
    decompose(code, module, part, extracted, visit);
  }
}

// In the buffer each number fills whole words: narrow ones are widened to 32 bits.
void add_field(Contents& vertex, Field field, std::string name) {
  field.bits = std::max<std::uint8_t>(field.bits, 32);
  field.first_bit = vertex.stride * 8;
  field.name = vertex.add_name(std::move(name));
  vertex.stride += field.bits / 8;
  vertex.fields.push_back(field);
}

spv::Op resize_op(const Type& scalar) {
  if (scalar.kind == TypeKind::Float) return OpFConvert;
  return scalar.kind == TypeKind::Int ? OpSConvert : OpUConvert;
}

/// Reads or writes the numbers of one element of the buffer, one after another.
class Cursor {
 public:
  Cursor(Assembler& code, Id buffer, Id element, std::size_t stride)
      : code_(code),
        buffer_(buffer),
        base_(code.value(OpIMul, code.uint_type(),
                         {element, code.uint_constant(static_cast<std::uint32_t>(stride / 4))})) {}

  Id read(const Type& scalar, Id type) {
    Id value = read_word();
    if (scalar.bits == 64) value = code_.value(OpCompositeConstruct, pair(), {value, read_word()});
    if (scalar.bits >= 32) return code_.value(OpBitcast, type, {value});
    return code_.value(resize_op(scalar), type, {code_.value(OpBitcast, wide(scalar), {value})});
  }

  void write(const Type& scalar, Id value) {
    if (scalar.bits < 32) value = code_.value(resize_op(scalar), wide(scalar), {value});
    if (scalar.bits != 64) return write_word(code_.value(OpBitcast, code_.uint_type(), {value}));
    const Id halves = code_.value(OpBitcast, pair(), {value});
    for (const int half : {0, 1}) {
      write_word(code_.value(OpCompositeExtract, code_.uint_type(), {halves, half}));
    }
  }

 private:
  Id pair() { return code_.vector_type(code_.uint_type(), 2); }
  Id wide(const Type& scalar) {
    return scalar.kind == TypeKind::Float ? code_.float_type() : code_.uint_type();
  }
  Id next() { return code_.word_pointer(buffer_, base_, offset_++); }
  Id read_word() { return code_.value(OpLoad, code_.uint_type(), {next()}); }
  void write_word(Id word) { code_.effect(OpStore, {next(), word}); }

  Assembler& code_;
  Id buffer_;
  Id base_;
  std::uint32_t offset_ = 0;
};

Id load_built_in(Assembler& code, Id type, BuiltIn built_in) {
  return code.value(OpLoad, type, {code.built_in(StorageClass::Input, type, built_in)});
}

Id to_float(Assembler& code, const Type& scalar, Id value) {
  if (scalar.kind == TypeKind::Int) return code.value(OpConvertSToF, code.float_type(), {value});
  if (scalar.kind == TypeKind::Uint) return code.value(OpConvertUToF, code.float_type(), {value});
  return scalar.bits == 32 ? value : code.value(OpFConvert, code.float_type(), {value});
}

}  // namespace

Partner make_feeder(const Stage& consumer, std::uint32_t binding) {
  const Reflection& module = consumer.module();
  Contents vertex{.role = Role::Vertices};
  for (std::uint8_t row = 0; row < 4; ++row) {
    add_field(vertex, {.meaning = Meaning::Corner, .row = row}, "position");
  }
  add_field(vertex, {.meaning = Meaning::PointSize}, "point size");
  std::vector<const Variable*> inputs;
  for (const Variable& input : consumer.entry().inputs) {
    if (!is_passed_on(input) || is_built_in(input, BuiltIn::Position) ||
        is_built_in(input, BuiltIn::PointSize)) {
      continue;
    }
    inputs.push_back(&input);
    for (const Lane& lane : lanes_of(module, input)) add_field(vertex, lane.field, lane.name);
  }

  Assembler code(spv::ExecutionModel::Vertex);
  Cursor cursor(code, code.word_buffer(binding, true),
                load_built_in(code, code.uint_type(), BuiltIn::VertexIndex), vertex.stride);
  const Id real = code.float_type();
  const Id vec4 = code.vector_type(real, 4);
  const auto read_float = [&] { return cursor.read({.kind = TypeKind::Float, .bits = 32}, real); };
  const Id position = code.value(OpCompositeConstruct, vec4,
                                 {read_float(), read_float(), read_float(), read_float()});
  code.effect(OpStore, {code.built_in(StorageClass::Output, vec4, BuiltIn::Position), position});
  code.effect(OpStore,
              {code.built_in(StorageClass::Output, real, BuiltIn::PointSize), read_float()});
  for (const Variable* input : inputs) {
    const Id value = compose(code, module, input->type, [&](TypeIndex scalar) {
      return cursor.read(module.types[scalar], code.type(module, scalar));
    });
    const Id output = declare(code, StorageClass::Output, code.type(module, input->type), *input);
    code.effect(OpStore, {output, value});
  }
  return {{VK_SHADER_STAGE_VERTEX_BIT, code.finish()}, std::move(vertex)};
}

Partner make_recorder(const Stage& producer, std::uint32_t binding) {
  const Reflection& module = producer.module();
  Contents vertex{.role = Role::Captured, .label = "vertex outputs"};
  std::vector<const Variable*> outputs;
  for (const Variable& output : producer.entry().outputs) {
    if (!output.used || !is_passed_on(output)) continue;
    outputs.push_back(&output);
    for (const Lane& lane : lanes_of(module, output)) add_field(vertex, lane.field, lane.name);
  }
  vertex.stride = std::max<std::size_t>(vertex.stride, 4);

  Assembler code(spv::ExecutionModel::Geometry);
  code.require(spv::Capability::Geometry);
  code.set_mode(spv::ExecutionMode::InputPoints);
  code.set_mode(spv::ExecutionMode::Invocations, {1});
  code.set_mode(spv::ExecutionMode::OutputTriangleStrip);
  code.set_mode(spv::ExecutionMode::OutputVertices, {1});
  Cursor cursor(code, code.word_buffer(binding, false),
                load_built_in(code, code.uint_type(), BuiltIn::PrimitiveId), vertex.stride);
  for (const Variable* output : outputs) {
    if (is_built_in(*output, BuiltIn::PointSize)) code.require(spv::Capability::GeometryPointSize);
    const Id type = code.type(module, output->type);
    const Id vertices = code.type(OpTypeArray, {type, code.uint_constant(1)});
    const Id input = declare(code, StorageClass::Input, vertices, *output);
    const Id first = code.value(OpAccessChain, code.pointer_type(StorageClass::Input, type),
                                {input, code.uint_constant(0)});
    decompose(code, module, output->type, code.value(OpLoad, type, {first}),
              [&](const Type& scalar, Id value) { cursor.write(scalar, value); });
  }
  return {{VK_SHADER_STAGE_GEOMETRY_BIT, code.finish()}, std::move(vertex)};
}

Shader make_painter(const Stage& producer) {
  const Reflection& module = producer.module();
  Assembler code(spv::ExecutionModel::Fragment);
  code.set_mode(spv::ExecutionMode::OriginUpperLeft);
  const Id real = code.float_type();
  std::array<Id, std::size_t{4} * kPainterColours> sums{};
  sums.fill(code.constant(real, 0));
  std::size_t count = 0;
  const auto add = [&](const Type& scalar, Id value) {
    // Values that share a channel get different weights, so that swapping them shows.
    const std::size_t round = count / sums.size();
    const float weight = 1 + 0.375F * static_cast<float>(round);
    const Id factor = code.constant(real, std::bit_cast<std::uint32_t>(weight));
    const Id term = code.value(OpFMul, real, {to_float(code, scalar, value), factor});
    Id& sum = sums[count++ % sums.size()];
    sum = code.value(OpFAdd, real, {sum, term});
  };
  for (const Variable& output : producer.entry().outputs) {
    if (!output.used || output.slot.built_in) continue;
    const auto lanes = lanes_of(module, output);
    const Id type = code.type(module, output.type);
    const Id input = declare(code, StorageClass::Input, type, output);
    if (std::ranges::any_of(lanes, [](const Lane& lane) {
          return lane.field.is_integer() || lane.field.bits == 64;
        })) {
      code.decorate(input, spv::Decoration::Flat);
    }
    decompose(code, module, output.type, code.value(OpLoad, type, {input}), add);
  }
  const Id vec4 = code.vector_type(real, 4);
  for (std::uint32_t location = 0; location < kPainterColours; ++location) {
    const auto channels = std::span(sums).subspan(std::size_t{4} * location, 4);
    const Id colour = code.variable(StorageClass::Output, vec4);
    code.decorate_slot(colour, {.location = location});
    code.effect(OpStore, {colour, code.value(OpCompositeConstruct, vec4,
                                             Assembler::Words(channels.begin(), channels.end()))});
  }
  return {VK_SHADER_STAGE_FRAGMENT_BIT, code.finish()};
}

Shader make_sample_filler(const ImageShape& shape, Encoding encoding, std::uint32_t buffer_binding,
                          std::uint32_t image_binding) {
  const bool arrayed = shape.view == VK_IMAGE_VIEW_TYPE_2D_ARRAY;
  Assembler code(spv::ExecutionModel::GLCompute);
  code.require(spv::Capability::StorageImageMultisample);
  if (arrayed) code.require(spv::Capability::ImageMSArray);
  code.set_mode(spv::ExecutionMode::LocalSize, {1, 1, 1});

  const Id uint = code.uint_type();
  Id scalar = code.float_type();
  spv::ImageFormat format = spv::ImageFormat::Rgba32f;
  if (encoding != Encoding::Float) {
    scalar = code.type(OpTypeInt, {32, encoding == Encoding::Int});
    format = encoding == Encoding::Int ? spv::ImageFormat::Rgba32i : spv::ImageFormat::Rgba32ui;
  }
  const Id image_type = code.type(OpTypeImage, {scalar, spv::Dim::Dim2D, 0, arrayed, 1, 2, format});
  const Id image = code.variable(StorageClass::UniformConstant, image_type);
  code.decorate(image, spv::Decoration::DescriptorSet, {0});
  code.decorate(image, spv::Decoration::Binding, {image_binding});

  const Id place = load_built_in(code, code.vector_type(uint, 3), BuiltIn::GlobalInvocationId);
  Id pixel = code.value(OpCompositeExtract, uint, {place, 2});
  for (const auto& [axis, size] : {std::pair(1, shape.extent.height), {0, shape.extent.width}}) {
    pixel = code.value(OpIMul, uint, {pixel, code.uint_constant(size)});
    pixel = code.value(OpIAdd, uint, {pixel, code.value(OpCompositeExtract, uint, {place, axis})});
  }
  Cursor cursor(code, code.word_buffer(buffer_binding, true), pixel,
                std::size_t{16} * shape.samples);
  const auto read = [&] { return cursor.read({.bits = 32}, scalar); };
  for (std::uint32_t sample = 0; sample < shape.samples; ++sample) {
    const Id texel = code.value(OpCompositeConstruct, code.vector_type(scalar, 4),
                                {read(), read(), read(), read()});
    code.effect(OpImageWrite, {code.value(OpLoad, image_type, {image}), place, texel,
                               spv::ImageOperandsMask::Sample, code.uint_constant(sample)});
  }
  return {VK_SHADER_STAGE_COMPUTE_BIT, code.finish()};
}

}  // namespace sinter::device
