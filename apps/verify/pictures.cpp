#include "verify/pictures.hpp"

#include <algorithm>
#include <cmath>

namespace sinter::device {
namespace {

constexpr std::size_t kChannels = 3;
constexpr std::size_t kRed = 0;
constexpr std::size_t kBlue = 2;

std::uint8_t shade(std::span<const std::byte> element, const Field& field) {
  if (field.is_integer()) return static_cast<std::uint8_t>(load_bits(element, field));
  const double value = load(element, field);
  if (std::isnan(value)) return 0;
  return static_cast<std::uint8_t>(std::lround(std::clamp(value, 0.0, 1.0) * 255));
}

void paint(std::span<std::uint8_t> pixel, std::span<const std::byte> element, const Field& field,
           bool grey) {
  if (grey) {
    std::ranges::fill(pixel, shade(element, field));
  } else if (field.row < kChannels) {
    pixel[field.row] = shade(element, field);
  }
}

Picture make_picture(const Contents& contents, const std::optional<ImageShape>& image,
                     std::span<const std::byte> before, std::span<const std::byte> after,
                     Precision precision) {
  const std::size_t pixels = image ? contents.count : contents.count * contents.fields.size();
  Picture picture{.name = contents.label, .width = image ? image->extent.width : kScreen.width};
  std::ranges::replace(picture.name, ' ', '-');
  if (contents.role == Role::Captured) picture.width = count_of(contents.fields);
  picture.height = static_cast<std::uint32_t>((pixels + picture.width - 1) / picture.width);
  picture.before.resize(kChannels * picture.width * picture.height);
  picture.after = picture.difference = picture.before;

  const bool grey = !image || contents.fields.size() == 1;
  std::size_t number = 0;
  for (std::size_t index = 0; index < contents.count; ++index) {
    const auto first = before.subspan(index * contents.stride, contents.stride);
    const auto second = after.subspan(index * contents.stride, contents.stride);
    for (const Field& field : contents.fields) {
      const std::size_t at = kChannels * (image ? index : number++);
      paint(std::span(picture.before).subspan(at, kChannels), first, field, grey);
      paint(std::span(picture.after).subspan(at, kChannels), second, field, grey);
      if (!agree(field, first, second, precision)) picture.difference[at + kRed] = 255;
      if (load_bits(first, field) != load_bits(second, field)) picture.difference[at + kBlue] = 255;
      if (picture.difference[at + kRed] != 0) picture.difference[at + kBlue] = 0;
    }
  }
  return picture;
}

}  // namespace

std::vector<Picture> make_pictures(const Plan& plan, const RunResult& run, Precision precision) {
  std::vector<Picture> pictures;
  for (ResourceId id = 0; id < run.after.size(); ++id) {
    if (!plan.layout.resources[id].read_back || plan.contents[id].fields.empty()) continue;
    pictures.push_back(make_picture(plan.contents[id], plan.layout.resources[id].image,
                                    run.before[id], run.after[id], precision));
  }
  return pictures;
}

}  // namespace sinter::device
