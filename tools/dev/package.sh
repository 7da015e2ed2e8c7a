#!/usr/bin/env bash
# ./dev package                      make the .deb and the source archive, and print their paths
# shellcheck source=tools/dev/common.sh
source "$(dirname "$0")/common.sh"

need_packages git dpkg-dev
build package
dir="$(build_dir package)"
version="$(sed -n 's/^CMAKE_PROJECT_VERSION:STATIC=//p' "$dir/CMakeCache.txt")"

# The same commit gives the same bytes.
SOURCE_DATE_EPOCH="${SOURCE_DATE_EPOCH:-$(git -C "$root" log -1 --format=%ct)}"
export SOURCE_DATE_EPOCH
"$root/packaging/make-deb.sh" "$dir" "$version" "$dir"
"$root/packaging/make-archive.sh" "$dir" "$version" "$dir"
