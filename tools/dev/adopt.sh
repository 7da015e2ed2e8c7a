#!/usr/bin/env bash
# ./dev adopt [--install | --cross]  try the packages as a new user would; --install uses dpkg, and --cross tries only the zip, npm and the crate
# shellcheck source=tools/dev/common.sh
source "$(dirname "$0")/common.sh"
# shellcheck source=tests/adopt/checks.sh
source "$root/tests/adopt/checks.sh"
# shellcheck source=tools/dev/platforms/common.sh
source "$root/tools/dev/platforms/common.sh"
# shellcheck source=tests/platforms/trials.sh
source "$root/tests/platforms/trials.sh"

[[ $* =~ ^(|--install|--cross)$ ]] || die "the options are --install and --cross"
export CMAKE_BUILD_PARALLEL_LEVEL="$jobs"
if [[ $* == --cross ]]; then
  check_other_packages
  exit $((failures != 0))
fi

packages="$("$root/dev" package)"
deb="$(grep '\.deb$' <<<"$packages")"
archive="$(grep '\.tar\.gz$' <<<"$packages")"

package_uses_only_the_system() {
  local binary
  for binary in "$prefix"/bin/sinter{,-opt} "$(installed sinter-glsl.so)" \
    "$(installed sinter-validator.so)" \
    "$(installed 'libVkLayer_sinter_*.so')"; do
    same "$(ldd "$binary" | grep -vE '^\s+(linux-vdso|/lib|\S+ => (/usr)?/lib)')" ""
  done
}

drop_in_keeps_the_habits() { "$root/tests/dropin/habits.sh" "$prefix/bin/sinter-opt"; }

# This takes the last commit, not the working tree.
fetch_content() {
  builds_project -DSINTER_TAG="$(git -C "$root" rev-parse HEAD)" \
    -DSINTER_GIT="file://$(git -C "$root" rev-parse --path-format=absolute --git-common-dir)"
  builds_project -DWITH_CXX=ON
}

archive_needs_only_a_compiler() {
  local tool
  mkdir tools
  for tool in ${CXX:-c++} as ar sh cat dirname find mkdir rm tr xargs; do
    ln -s "$(command -v "$tool")" tools/
  done
  tar -xf "$archive" --strip-components=1
  PATH="$PWD/tools" CXXFLAGS=-O0 JOBS="$jobs" ./build.sh
  cc examples/optimize.c -Iinclude out/libsinter.a -lstdc++ -lm -o optimize
  optimises ./optimize in.spv out.spv
}

if [[ $* == --install ]]; then
  [[ ! -e /usr/bin/sinter ]] || die "Sinter is installed already"
  as_root=()
  ((EUID == 0)) || as_root=(sudo)
  trap 'rm -rf "$scratch"; "${as_root[@]}" dpkg --purge sinter >&2' EXIT
  "${as_root[@]}" dpkg --install "$deb" >&2
  prefix=/usr
else
  dpkg-deb --extract "$deb" "$scratch/root"
  prefix="$scratch/root/usr"
fi

check package_uses_only_the_system
check_installation
check drop_in_keeps_the_habits
check fetch_content
check archive_needs_only_a_compiler
check_other_packages
((failures == 0))
