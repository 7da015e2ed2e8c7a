#pragma once

#include <filesystem>
#include <span>

#include "verify/pictures.hpp"

namespace sinter::cli {

/// Writes NAME.before.png, NAME.after.png and NAME.difference.png for each picture, making the
/// folder if need be. Throws `std::runtime_error`.
void write_images(const std::filesystem::path& folder, std::span<const device::Picture> pictures);

}  // namespace sinter::cli
