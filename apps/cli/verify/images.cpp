#include "cli/verify/images.hpp"

#ifdef SINTER_HAS_PNG
#include <png.h>
#endif

#include <stdexcept>

namespace sinter::cli {
namespace {

#ifdef SINTER_HAS_PNG

void write_png(const std::filesystem::path& path, const device::Picture& picture,
               const std::vector<std::uint8_t>& pixels) {
  png_image image{.version = PNG_IMAGE_VERSION,
                  .width = picture.width,
                  .height = picture.height,
                  .format = PNG_FORMAT_RGB};
  if (png_image_write_to_file(&image, path.string().c_str(), 0, pixels.data(), 0, nullptr) == 0) {
    throw std::runtime_error("cannot write " + path.string() + ": " + image.message);
  }
}

#else

void write_png(const std::filesystem::path& path, const device::Picture& /*picture*/,
               const std::vector<std::uint8_t>& /*pixels*/) {
  throw std::runtime_error("cannot write " + path.string() + ": this build has no libpng");
}

#endif

}  // namespace

void write_images(const std::filesystem::path& folder, std::span<const device::Picture> pictures) {
  std::error_code error;
  std::filesystem::create_directories(folder, error);
  if (error) throw std::runtime_error("cannot make " + folder.string() + ": " + error.message());
  for (const device::Picture& picture : pictures) {
    write_png(folder / (picture.name + ".before.png"), picture, picture.before);
    write_png(folder / (picture.name + ".after.png"), picture, picture.after);
    write_png(folder / (picture.name + ".difference.png"), picture, picture.difference);
  }
}

}  // namespace sinter::cli
