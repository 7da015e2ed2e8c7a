#!/usr/bin/env bash
# make-archive.sh BUILD_DIR VERSION OUT_DIR: packs the library's sources, and those that the build
# generated.
set -euo pipefail
umask 022
build="$1" version="$2" out="$3"
root="$(cd "$(dirname "$0")/.." && pwd)"

work="$(mktemp -d)"
trap 'rm -rf "$work"' EXIT
tree="$work/sinter-$version"
mkdir "$tree"

(cd "$root" && git ls-files -z LICENSE NOTICE docs examples include src ':!*CMakeLists.txt' |
  xargs -0 cp --parents --target-directory "$tree")
(cd "$build" && find src -name '*.[ch]pp' -exec cp --parents --target-directory "$tree" {} +)
cp "$root/packaging/build.sh" "$tree"
cp "$root/packaging/archive-readme.md" "$tree/README.md"
echo "$version" >"$tree/VERSION"

tar --create --directory "$work" --sort=name --owner=0 --group=0 --numeric-owner \
  --mtime="@${SOURCE_DATE_EPOCH:?}" "sinter-$version" | gzip -9n >"$out/sinter-$version.tar.gz"
echo "$out/sinter-$version.tar.gz"
