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

/// Whether a stage gets this from the stage before it, rather than from the device.
bool is_passed_on(const Variable& variable) {
  return !variable.slot.built_in ||
         (variable.used &&
          (is_built_in(variable, BuiltIn::Position) || is_built_in(variable, BuiltIn::PointSize) ||
           is_built_in(variable, BuiltIn::ClipDistance) ||
           is_built_in(variable, BuiltIn::CullDistance)));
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
  Words parts;
  for (const TypeIndex part : parts_of(module.types[type])) {
    parts.emplace_back(compose(code, module, part, scalar));
  }
  return code.emit(OpCompositeConstruct, code.type_like(module, type), parts);
}

/// Calls `visit(type, scalar)` in the order of `lanes_of`.
template <class Visit>
void decompose(Assembler& code, const Reflection& module, TypeIndex type, Id value,
               const Visit& visit) {
  if (module.types[type].bits != 0) return visit(module.types[type], value);
  std::uint32_t index = 0;
  for (const TypeIndex part : parts_of(module.types[type])) {
    const Id extracted =
        code.emit(OpCompositeExtract, code.type_like(module, part), {value, index++});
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
        base_(code.emit(OpIMul, code.uint_type(),
                        {element, code.constant(static_cast<std::uint32_t>(stride / 4))})) {}

  Id read(const Type& scalar, Id type) {
    Id value = read_word();
    if (scalar.bits == 64) value = code_.emit(OpCompositeConstruct, pair(), {value, read_word()});
    if (scalar.bits >= 32) return code_.emit(OpBitcast, type, {value});
    return code_.emit(resize_op(scalar), type, {code_.emit(OpBitcast, wide(scalar), {value})});
  }

  void write(const Type& scalar, Id value) {
    if (scalar.bits < 32) value = code_.emit(resize_op(scalar), wide(scalar), {value});
    if (scalar.bits != 64) return write_word(code_.emit(OpBitcast, code_.uint_type(), {value}));
    const Id halves = code_.emit(OpBitcast, pair(), {value});
    for (const std::uint32_t half : {0U, 1U}) {
      write_word(code_.emit(OpCompositeExtract, code_.uint_type(), {halves, half}));
    }
  }

 private:
  Id pair() { return code_.uint_type(2); }
  Id wide(const Type& scalar) {
    return scalar.kind == TypeKind::Float ? code_.float_type() : code_.uint_type();
  }
  Id next() {
    const Id word = code_.uint_type();
    const Id index = code_.emit(OpIAdd, word, {base_, code_.constant(offset_++)});
    return code_.emit(OpAccessChain, code_.pointer_type(StorageClass::StorageBuffer, word),
                      {buffer_, code_.constant(0), index});
  }
  Id read_word() { return code_.emit(OpLoad, code_.uint_type(), {next()}); }
  void write_word(Id word) { code_.effect(OpStore, {next(), word}); }

  Assembler& code_;
  Id buffer_;
  Id base_;
  std::uint32_t offset_ = 0;
};

Id to_float(Assembler& code, const Type& scalar, Id value) {
  if (scalar.kind == TypeKind::Int) return code.emit(OpConvertSToF, code.float_type(), {value});
  if (scalar.kind == TypeKind::Uint) return code.emit(OpConvertUToF, code.float_type(), {value});
  return scalar.bits == 32 ? value : code.emit(OpFConvert, code.float_type(), {value});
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
                code.load_built_in(code.uint_type(), BuiltIn::VertexIndex), vertex.stride);
  const Id real = code.float_type();
  const Id vec4 = code.vector_type(real, 4);
  const auto read_float = [&] { return cursor.read({.kind = TypeKind::Float, .bits = 32}, real); };
  const Id position = code.emit(OpCompositeConstruct, vec4,
                                {read_float(), read_float(), read_float(), read_float()});
  const auto write = [&](BuiltIn built_in, Id type, Id value) {
    code.effect(OpStore,
                {code.port(StorageClass::Output, type, {.built_in = word_of(built_in)}), value});
  };
  write(BuiltIn::Position, vec4, position);
  write(BuiltIn::PointSize, real, read_float());
  for (const Variable* input : inputs) {
    const Id value = compose(code, module, input->type, [&](TypeIndex scalar) {
      return cursor.read(module.types[scalar], code.type_like(module, scalar));
    });
    const Id output =
        code.port(StorageClass::Output, code.type_like(module, input->type), input->slot);
    code.effect(OpStore, {output, value});
  }
  return {{VK_SHADER_STAGE_VERTEX_BIT, code.assemble()}, std::move(vertex)};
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
                code.load_built_in(code.uint_type(), BuiltIn::PrimitiveId), vertex.stride);
  for (const Variable* output : outputs) {
    if (is_built_in(*output, BuiltIn::PointSize)) code.require(spv::Capability::GeometryPointSize);
    const Id type = code.type_like(module, output->type);
    const Id vertices = code.type(OpTypeArray, {type, code.constant(1)});
    const Id input = code.port(StorageClass::Input, vertices, output->slot);
    const Id first = code.emit(OpAccessChain, code.pointer_type(StorageClass::Input, type),
                               {input, code.constant(0)});
    decompose(code, module, output->type, code.emit(OpLoad, type, {first}),
              [&](const Type& scalar, Id value) { cursor.write(scalar, value); });
  }
  return {{VK_SHADER_STAGE_GEOMETRY_BIT, code.assemble()}, std::move(vertex)};
}

Shader make_painter(const Stage& producer) {
  const Reflection& module = producer.module();
  Assembler code(spv::ExecutionModel::Fragment);
  code.set_mode(spv::ExecutionMode::OriginUpperLeft);
  const Id real = code.float_type();
  std::array<Id, std::size_t{4} * kPainterColours> sums{};
  sums.fill(code.declare(OpConstant, real, {0}));
  std::size_t count = 0;
  const auto add = [&](const Type& scalar, Id value) {
    // Values that share a channel get different weights, so that swapping them shows.
    const std::size_t round = count / sums.size();
    const float weight = 1 + 0.375F * static_cast<float>(round);
    const Id factor = code.declare(OpConstant, real, {std::bit_cast<std::uint32_t>(weight)});
    const Id term = code.emit(OpFMul, real, {to_float(code, scalar, value), factor});
    Id& sum = sums[count++ % sums.size()];
    sum = code.emit(OpFAdd, real, {sum, term});
  };
  for (const Variable& output : producer.entry().outputs) {
    if (!output.used || output.slot.built_in) continue;
    const auto lanes = lanes_of(module, output);
    const Id type = code.type_like(module, output.type);
    const Id input = code.port(StorageClass::Input, type, output.slot);
    if (std::ranges::any_of(lanes, [](const Lane& lane) {
          return lane.field.is_integer() || lane.field.bits == 64;
        })) {
      code.decorate(input, spv::Decoration::Flat);
    }
    decompose(code, module, output.type, code.emit(OpLoad, type, {input}), add);
  }
  const Id vec4 = code.vector_type(real, 4);
  for (std::uint32_t location = 0; location < kPainterColours; ++location) {
    const auto channels = std::span(sums).subspan(std::size_t{4} * location, 4);
    const Id colour = code.port(StorageClass::Output, vec4, {.location = location});
    code.effect(OpStore, {colour, code.emit(OpCompositeConstruct, vec4,
                                            Words(channels.begin(), channels.end()))});
  }
  return {VK_SHADER_STAGE_FRAGMENT_BIT, code.assemble()};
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
    scalar = code.type(OpTypeInt, {32, word_of(encoding == Encoding::Int)});
    format = encoding == Encoding::Int ? spv::ImageFormat::Rgba32i : spv::ImageFormat::Rgba32ui;
  }
  const Id image_type = code.type(
      OpTypeImage, {scalar, word_of(spv::Dim::Dim2D), 0, word_of(arrayed), 1, 2, word_of(format)});
  const Id image = code.variable(StorageClass::UniformConstant, image_type);
  code.bind(image, image_binding);

  const Id place = code.load_built_in(code.uint_type(3), BuiltIn::GlobalInvocationId);
  Id pixel = code.emit(OpCompositeExtract, uint, {place, 2});
  for (const auto& [axis, size] : {std::pair(1U, shape.extent.height), {0U, shape.extent.width}}) {
    pixel = code.emit(OpIMul, uint, {pixel, code.constant(size)});
    pixel = code.emit(OpIAdd, uint, {pixel, code.emit(OpCompositeExtract, uint, {place, axis})});
  }
  Cursor cursor(code, code.word_buffer(buffer_binding, true), pixel,
                std::size_t{16} * shape.samples);
  const auto read = [&] { return cursor.read({.bits = 32}, scalar); };
  for (std::uint32_t sample = 0; sample < shape.samples; ++sample) {
    const Id texel = code.emit(OpCompositeConstruct, code.vector_type(scalar, 4),
                               {read(), read(), read(), read()});
    code.effect(OpImageWrite, {code.emit(OpLoad, image_type, {image}), place, texel,
                               word_of(spv::ImageOperandsMask::Sample), code.constant(sample)});
  }
  return {VK_SHADER_STAGE_COMPUTE_BIT, code.assemble()};
}

}  // namespace sinter::device
