#include "glslc/flags.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <utility>

#include "cli/errors.hpp"
#include "cli/files.hpp"
#include "cli/numbers.hpp"
#include "glsl/names.hpp"

namespace sinter::glslc {
namespace {

using glsl::Options;
using Kind = glsl::BindingBase::Kind;
using Done = Result<void>;

Error invalid_value(const Use& use) {
  return cli::bad_option(fmt::format("invalid value '{}' in '{}'", use.value, use.argument));
}

/// Sets `target` to the meaning of the flag's value.
template <class T>
Done choose(const Use& use, auto& target,
            std::initializer_list<std::pair<std::string_view, T>> choices) {
  for (const auto& [name, meaning] : choices) {
    if (name != use.value) continue;
    target = meaning;
    return {};
  }
  return invalid_value(use);
}

/// The member of the request, or of its options for sources.
template <class T>
T& member_of(Request& request, T Request::*member) {
  return request.*member;
}
template <class T>
T& member_of(Request& request, T Options::*member) {
  return request.source.*member;
}

template <auto kMember, auto kValue = true>
Done set(const Use& use) {
  member_of(use.request, kMember) = kValue;
  return {};
}

template <auto kMember>
Done store(const Use& use) {
  if (use.value.empty()) return invalid_value(use);
  member_of(use.request, kMember) = use.value;
  return {};
}

template <Product kProduct>
Done produce(const Use& use) {
  use.request.product = std::max(use.request.product, kProduct);
  return {};
}

Done set_level(const Use& use) {
  return choose<Level>(use, use.request.level,
                       {{"", Level::Speed}, {"s", Level::Size}, {"0", Level::None}});
}

Done set_form(const Use& use) {
  return choose<Form>(use, use.request.form,
                      {{"bin", Form::Binary}, {"c", Form::Initializer}, {"num", Form::Numbers}});
}

Done add_include_dir(const Use& use) {
  use.request.source.include_dirs.push_back(use.value);
  return {};
}

Done define(const Use& use) {
  const std::string name = use.value.substr(0, use.value.find('='));
  if (name.empty()) return cli::bad_option("argument to '-D' is missing");
  if (name.starts_with("GL_")) {
    return cli::bad_option(fmt::format("a macro's name cannot start with GL_: {}", use.argument));
  }
  if (name.find("__") != std::string::npos) {
    use.request.warnings.push_back(fmt::format("names with __ are reserved: {}", use.argument));
  }
  // Unlike a C compiler, glslc gives a bare name no value.
  use.request.source.defines.push_back(name == use.value ? name + "=" : use.value);
  return {};
}

Done set_language(const Use& use) {
  if (std::ranges::count(glsl::kLanguages, use.value) != 0) return store<&Options::language>(use);
  return cli::bad_option(fmt::format("language not recognized: '{}'", use.value));
}

Done set_stage(const Use& use) {
  use.request.source.stage = glsl::stage_named(use.value);
  if (!use.request.source.stage.empty()) return {};
  return cli::bad_option(fmt::format("stage not recognized: '{}'", use.value));
}

Done set_version(const Use& use) {
  using enum glsl::Version::Profile;
  constexpr std::array kNumbers = {100, 110, 120, 130, 140, 150, 300, 310, 320,
                                   330, 400, 410, 420, 430, 440, 450, 460};
  const int number = cli::parse_number<int>(use.value.substr(0, 3)).value_or(0);
  for (const auto& [name, profile] :
       {std::pair{"", None}, {"core", Core}, {"compatibility", Compatibility}, {"es", Es}}) {
    if (std::ranges::count(kNumbers, number) == 0 || use.value.substr(3) != name) continue;
    use.request.source.version = {number, profile};
    return {};
  }
  return invalid_value(use);
}

Done set_target_env(const Use& use) {
  if (std::ranges::count(glsl::kTargetEnvs, use.value) != 0)
    return store<&Options::target_env>(use);
  return choose<const char*>(use, use.request.source.target_env,
                             {{"vulkan", "vulkan1.0"}, {"opengl", "opengl4.5"}});
}

Done set_spirv_version(const Use& use) {
  constexpr std::uint32_t kNewest = 6;
  for (std::uint32_t minor = 0; minor <= kNewest; ++minor) {
    if (use.value != fmt::format("spv1.{}", minor)) continue;
    use.request.source.spirv_minor_version = minor;
    return {};
  }
  return invalid_value(use);
}

Done add_limits(const Use& use) {
  use.request.source.limits += " " + use.value;
  return {};
}

Done read_limits(const Use& use) {
  const Result<std::string> text = cli::read_file(use.value);
  if (!text) return cli::in_file(use.value, text.error());
  use.request.source.limits += " " + *text;
  return {};
}

/// Takes the next argument if it names a stage, or else gives "".
std::string take_stage(const Use& use) {
  const std::string_view stage = use.rest.empty() ? "" : glsl::stage_named(use.rest.front());
  if (!stage.empty()) use.rest = use.rest.subspan(1);
  return std::string(stage);
}

std::optional<std::uint32_t> number_at(const Use& use, std::size_t index) {
  return index < use.rest.size() ? cli::parse_number<std::uint32_t>(use.rest[index]) : std::nullopt;
}

template <Kind kKind>
Done add_base(const Use& use) {
  std::string stage = take_stage(use);
  const std::optional<std::uint32_t> base = number_at(use, 0);
  if (!base) return cli::bad_option(fmt::format("'{}' needs a whole number", use.argument));
  use.request.source.binding_bases.push_back({kKind, std::move(stage), *base});
  use.rest = use.rest.subspan(1);
  return {};
}

Done add_registers(const Use& use) {
  const std::string stage = take_stage(use);
  const auto has_more = [&] {
    return number_at(use, 1) && number_at(use, 2) && !use.rest.front().starts_with('-');
  };
  if (!has_more()) {
    return cli::bad_option(fmt::format("'{}' needs a register, a set and a binding", use.argument));
  }
  for (; has_more(); use.rest = use.rest.subspan(3)) {
    use.request.source.register_bindings.push_back(
        {stage, std::string(use.rest.front()), *number_at(use, 1), *number_at(use, 2)});
  }
  return {};
}

using enum Flag::Value;
constexpr std::string_view kBase = " [STAGE] N";

constexpr std::array kFlags = std::to_array<Flag>({
    {"-c", None, "", "Write a module for each file", produce<Product::Module>},
    {"-S", None, "", "Write SPIR-V assembly", produce<Product::Assembly>},
    {"-E", None, "", "Only preprocess, to stdout", produce<Product::Preprocessed>},
    {"-o", JoinedOrNext, " FILE", "The output; - is stdout", store<&Request::output>},
    {"-mfmt=", Joined, "bin|c|num", "Write words as bytes, or as C with or without braces",
     set_form},
    {"-O", Joined, "[s|0]", "Optimise for speed, for size, or (the default) not", set_level},
    {"-g", None, "", "Keep source text, lines and names",
     set<&Options::debug_info, glsl::DebugInfo::Lines>},
    {"-fpreserve-bindings", None, "", "Keep unused bindings", set<&Request::preserve_bindings>},
    {"-I", JoinedOrNext, " DIR", "Look here for #include files", add_include_dir},
    {"-D", Joined, "NAME[=VALUE]", "Define a macro, by default as nothing", define},
    {"-x", JoinedOrNext, " glsl|hlsl", "The language of the files that follow", set_language},
    {"-fshader-stage=", Joined, "STAGE", "Their stage, such as vert or compute", set_stage},
    {"-fentry-point=", Joined, "NAME", "Their entry point, in HLSL", store<&Options::entry_point>},
    {"-std=", Joined, "VERSION", "Override #version, as in 450core or 310es", set_version},
    {"--target-env=", Joined, "ENV", "vulkan1.0 (the default) to vulkan1.4, or opengl",
     set_target_env},
    {"--target-spv=", Joined, "VERSION", "spv1.0 to spv1.6", set_spirv_version},
    {"-w", None, "", "Give no warnings", set<&Request::hides_warnings>},
    {"-Werror", None, "", "Make warnings errors", set<&Request::fails_on_warnings>},
    {"-Wunoptimized", None, "", "Warn of a module that Sinter cannot optimise",
     set<&Request::warns_if_unoptimized>},
    {"-M", None, "", "Write only a rule for Make, to stdout", produce<Product::Rule>},
    {"-MM", None, "", "The same", produce<Product::Rule>},
    {"-MD", None, "", "Write that rule too, to OUTPUT.d", set<&Request::wants_depfile>},
    {"-MF", Next, " FILE", "Write the rule here", store<&Request::depfile>},
    {"-MT", Next, " TARGET", "The rule's target", store<&Request::rule_target>},
    {"-fauto-map-locations", None, "", "Assign missing Locations", set<&Options::assign_locations>},
    {"-fauto-bind-uniforms", None, "", "Assign missing bindings", set<&Options::assign_bindings>},
    {"-fauto-combined-image-sampler", None, "", "Give each texture its own sampler",
     set<&Options::combine_samplers>},
    {"-fsampler-binding-base", None, kBase, "Add N to the bindings of samplers",
     add_base<Kind::Sampler>},
    {"-ftexture-binding-base", None, kBase, "... of textures", add_base<Kind::Texture>},
    {"-fimage-binding-base", None, kBase, "... of storage images", add_base<Kind::Image>},
    {"-fubo-binding-base", None, kBase, "... of uniform buffers", add_base<Kind::UniformBuffer>},
    {"-fcbuffer-binding-base", None, kBase, "The same", add_base<Kind::UniformBuffer>},
    {"-fssbo-binding-base", None, kBase, "... of storage buffers", add_base<Kind::StorageBuffer>},
    {"-fuav-binding-base", None, kBase, "... of u registers, with -fhlsl-iomap",
     add_base<Kind::UnorderedAccess>},
    {"-fresource-set-binding", None, " [STAGE] REGISTER SET BINDING...", "Place HLSL's registers",
     add_registers},
    {"-fhlsl-iomap", None, "", "Choose the base by a register's letter",
     set<&Options::hlsl_io_map>},
    {"-fhlsl-offsets", None, "", "Lay out GLSL's blocks as HLSL would",
     set<&Options::hlsl_offsets>},
    {"-fhlsl-16bit-types", None, "", "Allow 16-bit types in HLSL",
     set<&Options::hlsl_16_bit_types>},
    {"-fhlsl-functionality1", None, "", "Record HLSL's semantics and counters",
     set<&Options::hlsl_reflection>},
    {"-fhlsl_functionality1", None, "", "The same", set<&Options::hlsl_reflection>},
    {"-finvert-y", None, "", "Negate the y of HLSL's position", set<&Options::invert_y>},
    {"-fnan-clamp", None, "", "Have min, max and clamp avoid NaN", set<&Options::nan_clamp>},
    {"-flimit=", Joined, "'NAME N...'", "Set resource limits", add_limits},
    {"-flimit-file", JoinedOrNext, " FILE", "Read them from a file", read_limits},
    {"--version", None, "", "Print the versions", set<&Request::wants_version>},
    {"--help", None, "", "Print this", set<&Request::wants_help>},
    {"-h", None, "", "The same", set<&Request::wants_help>},
});

}  // namespace

std::span<const Flag> all_flags() { return kFlags; }

}  // namespace sinter::glslc
