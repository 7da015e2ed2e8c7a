#include "tests/blend/conversion.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>
#include <sstream>

#include "device/rig.hpp"
#include "tests/blend/judge.hpp"
#include "tests/blend/model/error.hpp"

namespace sinter::test::blend {
namespace {

constexpr std::uint32_t kAttributeBytes = 16;
constexpr std::uint32_t kWidth = 256;

/// Formats that share a pipeline.
struct Batch {
  std::uint32_t count;
  std::vector<const Format*> formats;
};

template <class Filter>
std::vector<Batch> make_batches(std::uint32_t count, Filter is_wanted) {
  std::vector<Batch> batches;
  for (const bool is_16_bit : {false, true}) {
    std::size_t taken = 0;
    for (const std::string& name : state::format_names()) {
      const Format& format = format_named(name);
      if ((format.bytes == 2) != is_16_bit || !is_wanted(format)) continue;
      if (taken++ % kSlots == 0) batches.push_back({is_16_bit ? 1U << 16 : count});
      batches.back().formats.push_back(&format);
    }
  }
  return batches;
}

std::vector<std::uint32_t> edge_codes(const Format& format, int c) {
  std::vector<std::uint32_t> centres = {0};
  for (std::uint32_t bit = 0; bit < format.bits[c]; ++bit) centres.push_back(1U << bit);
  if (format.numeric == Numeric::Float) {
    for (const double value : {1.0, -1.0, HUGE_VAL, -HUGE_VAL}) {
      centres.push_back(format.encode({value, value, value, value})[c]);
    }
  }
  std::vector<std::uint32_t> codes;
  for (const std::uint32_t centre : centres) {
    for (const std::uint32_t step : {-1, 0, 1}) codes.push_back(centre + step);
  }
  return codes;
}

Texels sweep_texels(const Format& format, std::uint32_t count) {
  Random random(format.id);
  Texels texels(count);
  if (format.bytes <= 2) {
    for (std::uint32_t i = 0; i < count; ++i)
      texels[i] = format.unpack(std::as_bytes(std::span(&i, 1)));
    return texels;
  }
  for (int c = 0; c < 4; ++c) {
    const std::vector<std::uint32_t> edges = edge_codes(format, c);
    // An odd stride visits every code, and in another order for each channel.
    const std::uint32_t stride = random.bits() | 1;
    for (std::uint32_t i = 0; i < count; ++i) {
      const std::uint32_t code = format.mask(c) < count ? i * stride
                                 : i < edges.size()     ? edges[(i + 5 * c) % edges.size()]
                                                        : random.bits();
      texels[i][c] = code & format.mask(c);
    }
  }
  return texels;
}

/// The default that the library documents.
const Format& widest_view(const Format& format) {
  const std::uint32_t width = std::min(4U, format.bytes & -format.bytes);
  std::string name;
  for (std::uint32_t c = 0; c < format.bytes / width; ++c)
    name += "RGBA"[c] + std::to_string(8 * width);
  return format_named(name + "_UINT");
}

std::string check_attribute(const Format& format, const Texel& texel, const Texel& words,
                            double& largest) {
  static const Format& kFloats = format_named("R32G32B32A32_SFLOAT");
  Expected expected{.value = format.decode(texel)};
  const Colour read = from_words(format, words);
  for (int c = 0; c < 4; ++c) {
    const double size = std::abs(expected.value[c]);
    const bool is_rounded =
        format.is_normalised() ? size != 0 && size != 1 : format.is_scaled() && size > 0x1p24;
    if (!is_rounded) expected.exact |= 1U << c;
    const double error = error_of(kFloats, c, read[c], expected);
    largest = std::max(largest, error);
    if (error <= vertex_bound_for(format)) continue;
    std::ostringstream out;
    out.precision(10);
    out << format.name << " reads code " << texel[c] << " of channel " << c << " as " << read[c]
        << ", not " << expected.value[c];
    return out.str();
  }
  return "";
}

std::string sweep_vertex_batch(Application& application, const Batch& batch, Tally& tally) {
  const std::size_t size = batch.formats.size();
  std::vector<state::VertexAttribute> attributes;
  std::string inputs;
  std::vector<std::string> results;
  std::vector<Texels> texels;
  device::Bytes vertices(batch.count * size * kAttributeBytes);
  for (std::uint32_t i = 0; i < size; ++i) {
    const Format& format = *batch.formats[i];
    attributes.push_back({.location = i, .format = format.id});
    const std::string name = "a" + std::to_string(i);
    const char* type = !format.is_integer() ? "vec4 " : format.is_signed() ? "ivec4 " : "uvec4 ";
    inputs += "layout(location = " + std::to_string(i) + ") in " + type + name + ";\n";
    results.push_back((format.is_integer() ? "uvec4(" : "floatBitsToUint(") + name + ")");
    texels.push_back(sweep_texels(format, batch.count));
    for (std::size_t v = 0; v < batch.count; ++v) {
      format.pack(texels[i][v], std::span(vertices).subspan((v * size + i) * kAttributeBytes));
    }
  }
  const Texels words = fetch(application, attributes, inputs, results, vertices);
  std::string first_fault;
  for (std::uint32_t i = 0; i < size; ++i) {
    const Format& format = *batch.formats[i];
    double& largest = tally.largest(Comparison::View, "vertex " + family_of(format));
    for (std::size_t v = 0; v < batch.count; ++v) {
      const std::string fault = check_attribute(format, texels[i][v], words[v * size + i], largest);
      if (first_fault.empty()) first_fault = fault;
    }
  }
  tally.counts["formats read as vertex attributes"] += size;
  return first_fault;
}

/// Covers every pixel with each triangle, and writes each format through its widest view.
Trial view_trial(const Batch& batch, std::size_t triangles) {
  Trial trial{.shape = {kWidth, batch.count / kWidth}};
  trial.triangles.assign(triangles, covering(trial.shape));
  trial.fragments.resize(triangles * batch.count);
  for (std::uint32_t slot = 0; slot < batch.formats.size(); ++slot) {
    const Format& format = *batch.formats[slot];
    trial.state.attachments[slot] = {.format = format.id, .view_format = widest_view(format).id};
    trial.destination[slot] = sweep_texels(format, batch.count);
  }
  return trial;
}

/// Somewhere between `colour` and the format's next values.
Colour nearby(Random& random, const Format& format, Colour colour) {
  const Colour exact = colour;
  for (int c = 0; c < 4; ++c) {
    if (!format.has(c) || format.is_integer() || !std::isfinite(exact[c])) continue;
    const double step = format.is_float() ? format.step(c, exact) : 1 / format.unrounded(c, 1);
    colour[c] += step * (random.one_in(4) ? 0.5 : random.between(-0.5, 0.5));
  }
  return colour;
}

Texel awkward_words(Random& random, const Format& format) {
  constexpr std::array<float, 14> kFloats = {
      NAN,   INFINITY, 0,     1,     0x1.fffffep-1F, 0x1.000002p0F, 65024,
      65408, 65504,    65520, 3e38F, 0x1p-14F,       0x1p-25F,      0.0031308F};
  Texel words;
  for (std::uint32_t& word : words) {
    word = random.bits() >> (format.is_integer() ? random.below(32) : 0);
    if (format.is_integer() || random.one_in(2)) continue;
    // The second is a NaN whose mantissa is lost if it is only shifted.
    word = random.one_in(16) ? 0x7f800001 : std::bit_cast<std::uint32_t>(random.pick(kFloats));
    word |= random.one_in(4) ? 1U << 31 : 0;
  }
  return words;
}

template <class Check>
std::string sweep(const std::vector<Batch>& batches, Check check) {
  std::string first_fault;
  for (const Batch& batch : batches) {
    const std::string fault = check(batch);
    if (first_fault.empty()) first_fault = fault;
  }
  return first_fault;
}

}  // namespace

std::string sweep_vertex_formats(Application& application, std::uint32_t count, Tally& tally) {
  return sweep(make_batches(count, [](const Format&) { return true; }),
               [&](const Batch& batch) { return sweep_vertex_batch(application, batch, tally); });
}

std::string sweep_encoding(Application& application, std::uint32_t count, Tally& tally) {
  const auto is_wanted = [&](const Format& format) {
    return !format.is_scaled() && application.can_draw_to(widest_view(format), 1);
  };
  return sweep(make_batches(count, is_wanted), [&](const Batch& batch) {
    Trial trial = view_trial(batch, 2);
    Random random(count);
    for (std::uint32_t slot = 0; slot < batch.formats.size(); ++slot) {
      const Format& format = *batch.formats[slot];
      for (std::uint32_t i = 0; i < batch.count; ++i) {
        const Colour colour = format.decode(trial.destination[slot][i]);
        trial.fragments[i].first[slot] = to_words(format, colour);
        trial.fragments[batch.count + i].first[slot] =
            random.one_in(4) ? awkward_words(random, format)
                             : to_words(format, nearby(random, format, colour));
      }
      // Otherwise a shader that wrote nothing would pass.
      std::ranges::reverse(trial.destination[slot]);
    }
    tally.counts["formats written through a view"] += batch.formats.size();
    return judge(application, trial, Against::Model, tally);
  });
}

std::string sweep_decoding(Application& application, std::uint32_t count, Tally& tally) {
  const auto is_wanted = [&](const Format& format) {
    return !format.is_scaled() && application.can_draw_to(widest_view(format), 1);
  };
  // Integers cannot blend, so they take a logic op instead.
  const auto run = [&](bool are_integers) {
    const auto batches = make_batches(count, [&](const Format& format) {
      return is_wanted(format) && format.is_integer() == are_integers;
    });
    return sweep(batches, [&](const Batch& batch) {
      Trial trial = view_trial(batch, 1);
      trial.state.logic_op_enable = are_integers;
      trial.state.logic_op = VK_LOGIC_OP_INVERT;
      Random random(count);
      for (std::uint32_t slot = 0; slot < batch.formats.size(); ++slot) {
        state::Attachment& attachment = *trial.state.attachments[slot];
        attachment.destination = {.set = 1, .binding = slot};
        if (are_integers) continue;
        attachment.blend_enable = true;
        attachment.dst_color_blend_factor = VK_BLEND_FACTOR_SRC_COLOR;
        attachment.dst_alpha_blend_factor = VK_BLEND_FACTOR_SRC_COLOR;
        // A plain round trip would hide a wrong curve that encoding undoes.
        for (Fragment& fragment : trial.fragments) {
          const double factor = random.between(0.75, 1);
          fragment.first[slot] = to_words(*batch.formats[slot], {factor, factor, factor, factor});
        }
      }
      tally.counts["formats read through a view"] += batch.formats.size();
      return judge(application, trial, Against::Model, tally);
    });
  };
  const std::string fault = run(false);
  return fault.empty() ? run(true) : fault;
}

Texels fetch(Application& application, const std::vector<state::VertexAttribute>& attributes,
             const std::string& inputs, const std::vector<std::string>& results,
             const device::Bytes& vertices, const FragmentShader& how) {
  std::ostringstream glsl;
  glsl << "#version 460\nlayout(binding = 0) writeonly buffer Results { uvec4 results[]; };\n"
       << inputs << "void main() {\ngl_Position = vec4(0);\ngl_PointSize = 1;\n";
  for (std::size_t i = 0; i < results.size(); ++i) {
    glsl << "results[gl_VertexIndex * " << results.size() << " + " << i << "] = " << results[i]
         << ";\n";
  }
  glsl << "}\n";
  const Variant variant =
      application.lower(glsl.str(), "vert", how, {.vertex_attributes = attributes});

  device::Graphics graphics{.topology = VK_PRIMITIVE_TOPOLOGY_POINT_LIST,
                            .vertex_buffer = 0,
                            .vertex_stride = device::count_of(attributes) * kAttributeBytes,
                            .rasterize = false};
  for (const auto& [location, format, view] : attributes) {
    const std::uint32_t fetched = view != 0 ? view : widest_view(format_of(format)).id;
    graphics.attributes.push_back({location, 0, static_cast<VkFormat>(fetched),
                                   device::count_of(graphics.attributes) * kAttributeBytes});
  }
  const std::uint32_t count = device::count_of(vertices) / graphics.vertex_stride;
  Texels words(count * results.size());
  const std::size_t bytes = std::span(words).size_bytes();
  device::Rig rig(application.device().context(),
                  {.resources = {{.bytes = vertices.size()}, {.bytes = bytes, .read_back = true}},
                   .descriptors = {{.stages = VK_SHADER_STAGE_VERTEX_BIT, .resources = {1}}},
                   .graphics = graphics});
  const device::Shader shader{VK_SHADER_STAGE_VERTEX_BIT, variant.spirv};
  const device::Launch launch{.pipeline = rig.compile({&shader, 1}), .vertices = count};
  const device::Outputs outputs =
      rig.run({.resources = {vertices, device::Bytes(bytes)}}, {&launch, 1});
  std::memcpy(words.data(), outputs[1].data(), bytes);
  return words;
}

}  // namespace sinter::test::blend
