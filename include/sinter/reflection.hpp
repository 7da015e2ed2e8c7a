// What a module expects of the application, and of the stages around it.
//
// Members of type `std::uint32_t` named after a SPIR-V enumeration hold that enumeration's values,
// so they need no change when SPIR-V grows. Specialisation constants count at their defaults.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "sinter/duty.hpp"
#include "sinter/sinter.hpp"

namespace sinter {
namespace reflection {

/// An index into `Reflection::types`.
using TypeIndex = std::uint32_t;

/// Where a stage's input or output, or a member of one, is found.
struct Slot {
  std::optional<std::uint32_t> location;
  std::uint32_t component = 0;
  /// 1 for the second source of blending.
  std::uint32_t index = 0;
  std::optional<std::uint32_t> built_in;
  /// Of an output, in an entry point that has the Xfb mode. It is captured if it has an offset.
  std::optional<std::uint32_t> xfb_buffer;
  std::optional<std::uint32_t> xfb_stride;
  std::optional<std::uint32_t> xfb_offset;
};

struct Member {
  std::string name;
  TypeIndex type = 0;
  /// In bytes.
  std::uint32_t offset = 0;
  /// For a matrix, or an array of them.
  std::uint32_t matrix_stride = 0;
  bool row_major = false;
  Slot slot;
};

enum class TypeKind : std::uint32_t {
  Bool = SINTER_TYPE_BOOL,
  Int = SINTER_TYPE_INT,
  Uint = SINTER_TYPE_UINT,
  Float = SINTER_TYPE_FLOAT,
  Vector = SINTER_TYPE_VECTOR,
  Matrix = SINTER_TYPE_MATRIX,
  Array = SINTER_TYPE_ARRAY,
  Struct = SINTER_TYPE_STRUCT,
  Pointer = SINTER_TYPE_POINTER,
  Other = SINTER_TYPE_OTHER,
};

struct Type {
  TypeKind kind = TypeKind::Other;
  /// Of a number.
  std::uint32_t bits = 0;
  /// A vector's component, a matrix's column or an array's element.
  TypeIndex element = 0;
  /// The number of elements: 0 for a run-time array, or where it cannot be worked out.
  std::uint32_t length = 0;
  /// Of an array in a buffer, in bytes.
  std::uint32_t stride = 0;
  /// The rest describe a struct.
  std::string name;
  bool block = false;
  std::vector<Member> members;
};

enum class BindingKind : std::uint32_t {
  Sampler = SINTER_BINDING_SAMPLER,
  CombinedImageSampler = SINTER_BINDING_COMBINED_IMAGE_SAMPLER,
  SampledImage = SINTER_BINDING_SAMPLED_IMAGE,
  StorageImage = SINTER_BINDING_STORAGE_IMAGE,
  UniformTexelBuffer = SINTER_BINDING_UNIFORM_TEXEL_BUFFER,
  StorageTexelBuffer = SINTER_BINDING_STORAGE_TEXEL_BUFFER,
  UniformBuffer = SINTER_BINDING_UNIFORM_BUFFER,
  StorageBuffer = SINTER_BINDING_STORAGE_BUFFER,
  InputAttachment = SINTER_BINDING_INPUT_ATTACHMENT,
  AccelerationStructure = SINTER_BINDING_ACCELERATION_STRUCTURE,
  /// Such as OpenGL's loose uniforms and atomic counters.
  Other = SINTER_BINDING_OTHER,
};

struct Image {
  std::uint32_t dim = 0;
  std::uint32_t image_format = 0;
  bool arrayed = false;
  bool multisampled = false;

  bool operator==(const Image&) const = default;
};

struct Binding {
  std::string name;
  std::uint32_t set = 0;
  std::uint32_t binding = 0;
  BindingKind kind = BindingKind::Other;
  /// The number of descriptors: 0 for a run-time array.
  std::uint32_t count = 1;
  /// A buffer's block, or the scalar type of an image's texels.
  TypeIndex type = 0;
  std::optional<Image> image;
  std::optional<std::uint32_t> input_attachment_index;
  /// Whether some instruction compares depth with this image or sampler.
  bool compares_depth = false;
};

/// An input or output. Each member of a block of built-ins is listed as a variable of its own.
struct Variable {
  std::string name;
  /// Without the outer array, where there is one value for each vertex or primitive.
  TypeIndex type = 0;
  Slot slot;
  bool patch = false;
  /// Whether the entry point's code refers to it.
  bool used = false;
};

struct ExecutionMode {
  std::uint32_t execution_mode = 0;
  /// Literals, or the values of constants.
  std::vector<std::uint32_t> operands;
};

/// What `clSetKernelArg` is given.
enum class ArgumentKind : std::uint32_t {
  /// A number, a vector or a struct.
  Value = SINTER_ARGUMENT_VALUE,
  /// Pointers, by their address space.
  Global = SINTER_ARGUMENT_GLOBAL,
  Constant = SINTER_ARGUMENT_CONSTANT,
  Local = SINTER_ARGUMENT_LOCAL,
  Image = SINTER_ARGUMENT_IMAGE,
  Sampler = SINTER_ARGUMENT_SAMPLER,
  /// Such as a pipe or a queue.
  Other = SINTER_ARGUMENT_OTHER,
};

/// Of an OpenCL kernel.
struct Argument {
  std::string name;
  ArgumentKind kind = ArgumentKind::Other;
  /// Of the value, or of what is pointed to. A kernel's integers have no sign.
  TypeIndex type = 0;
  /// Of an image or a pipe.
  std::optional<std::uint32_t> access_qualifier;
};

struct EntryPoint {
  std::string name;
  std::uint32_t execution_model = 0;
  std::vector<ExecutionMode> modes;
  std::array<std::uint32_t, 3> workgroup_size = {1, 1, 1};
  std::vector<Variable> inputs;
  std::vector<Variable> outputs;
  /// Those of `Reflection::bindings` that its code refers to, by index.
  std::vector<std::uint32_t> bindings;
  /// The block of push constants that its code refers to.
  std::optional<TypeIndex> push_constants;
  /// Whether its code may do these. OpKill counts as terminating.
  bool demotes = false;
  bool terminates = false;
  /// It reads an input attachment, or a destination that lowering gave it.
  bool reads_destination = false;
  bool runs_per_sample = false;
  std::vector<Argument> arguments;
};

struct SpecConstant {
  std::string name;
  std::uint32_t id = 0;
  TypeIndex type = 0;
  /// Its bits.
  std::uint64_t default_value = 0;
  /// Whether the length of an array or the size of the workgroup depends on it.
  bool sets_size = false;
};

struct Capability {
  std::uint32_t capability = 0;
  std::string name;
};

/// SPIR-V's names, such as "FragCoord" and "Fragment". Empty for an unknown value.
std::string_view built_in_name(std::uint32_t built_in);
std::string_view execution_model_name(std::uint32_t execution_model);
/// As `sinter info --json` spells it, such as "inputAttachment".
std::string_view topic_name(Duty::Topic topic);

}  // namespace reflection

/// Everything is listed in the module's own order.
struct Reflection {
  std::vector<reflection::Capability> capabilities;
  std::vector<reflection::EntryPoint> entry_points;
  std::vector<reflection::Binding> bindings;
  std::vector<reflection::SpecConstant> spec_constants;
  /// A type comes after the types that it contains.
  std::vector<reflection::Type> types;
  std::vector<reflection::Duty> duties;
};

Result<Reflection> reflect(const Module& module);

}  // namespace sinter

#include "sinter/detail/reflection.hpp"
