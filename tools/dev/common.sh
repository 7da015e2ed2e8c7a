# shellcheck shell=bash
# Shared by the commands of ./dev. They keep the caller's working directory, so that relative paths
# in arguments work, and send their own messages to stderr, so that stdout is the program's.
set -euo pipefail

root="$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)"
conda="$root/.deps/conda"
jobs="${CMAKE_BUILD_PARALLEL_LEVEL:-$(nproc)}"

build_packages=(
  g++ cmake ninja-build python3
  spirv-headers spirv-tools glslang-dev glslang-tools
  libcli11-dev libfmt-dev nlohmann-json3-dev libpng-dev libxxhash-dev
  libvulkan-dev mesa-vulkan-drivers vulkan-validationlayers chromium-common
  libgtest-dev libgmock-dev librapidcheck-dev
  glslc make pkgconf man-db fish zsh
)
conda_packages=(spirv-headers spirv-tools glslang libvulkan-headers mesa-lavapipe)

say() { echo "dev: $*" >&2; }

die() {
  say "$@"
  exit 1
}

# need_packages PACKAGE...: installs the Debian packages that are missing. On other systems that is
# left to the user, and CMake names what it cannot find.
need_packages() {
  command -v apt-get >/dev/null || return 0
  local package missing=() as_root=()
  for package in "$@"; do
    [[ $(dpkg-query --show --showformat='${db:Status-Status}' "$package" 2>/dev/null) == installed* ]] ||
      missing+=("$package")
  done
  ((${#missing[@]})) || return 0
  say "installing ${missing[*]}"
  ((EUID == 0)) || as_root=(sudo)
  "${as_root[@]}" apt-get update -qq </dev/null >&2
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
    apt-get install -qq --yes --no-install-recommends "${missing[@]}" </dev/null >&2
}

# conda_install PREFIX PACKAGE...
conda_install() {
  micromamba create --yes --quiet --prefix "$1" --override-channels --channel conda-forge \
    "${@:2}" </dev/null >&2
}

# Debian's Khronos packages date from 2023, so conda-forge's are preferred where they can be had.
need_conda_packages() {
  command -v micromamba >/dev/null || return 0
  local package
  for package in "${conda_packages[@]}"; do
    compgen -G "$conda/conda-meta/$package-[0-9]*.json" >/dev/null && continue
    say "installing conda-forge's ${conda_packages[*]} in .deps/conda"
    if ! conda_install "$conda" "${conda_packages[@]}"; then
      say "that failed; using the system's packages"
      rm -rf "$conda"
      return 0
    fi
    # CMake remembers where it found each package.
    rm -f "$root"/build{,-*}/CMakeCache.txt
    return 0
  done
}

# build_dir PRESET
build_dir() {
  if [[ $1 == release ]]; then echo "$root/build"; else echo "$root/build-$1"; fi
}

# configure PRESET: installs what is missing, and makes the build folder if there is none.
configure() {
  local dir
  dir="$(build_dir "$1")"
  need_packages "${build_packages[@]}"
  [[ $1 == debian ]] || need_conda_packages
  [[ -f $dir/CMakeCache.txt && -f $dir/build.ninja ]] ||
    cmake -S "$root" --preset "$1" >/dev/null
}

# build PRESET [TARGET...]: builds everything if no target is named.
build() {
  configure "$1"
  cmake --build "$(build_dir "$1")" --parallel "$jobs" ${2:+--target "${@:2}"} </dev/null >&2
}

# Gives later commands the Vulkan driver that the tests run on, unless the user has named one.
choose_driver() {
  VK_ICD_FILENAMES="${VK_ICD_FILENAMES:-${VK_DRIVER_FILES:-}}"
  [[ -n $VK_ICD_FILENAMES ]] ||
    VK_ICD_FILENAMES="$(sed -n 's/^SINTER_LAVAPIPE_ICD:[A-Z]*=//p' "$root/build/CMakeCache.txt")"
  export VK_ICD_FILENAMES
}

# For long runs, in which compiling each shader once is nearly all that lavapipe does.
choose_quick_driver() {
  choose_driver
  export GALLIVM_PERF="${GALLIVM_PERF-nopt}" LP_NUM_THREADS=0 MESA_SHADER_CACHE_DISABLE=true
}
