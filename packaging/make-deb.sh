#!/usr/bin/env bash
# make-deb.sh BUILD_DIR VERSION OUT_DIR: packs a finished build of the `package` preset.
set -euo pipefail
umask 022
build="$1" version="$2" out="$3"

# Their code is linked into the programs, so their terms go with the package.
linked_in=(glslang-dev spirv-tools libcli11-dev libfmt-dev nlohmann-json3-dev libpng-dev zlib1g-dev
  libxxhash-dev)

work="$(mktemp -d)"
trap 'rm -rf "$work"' EXIT
tree="$work/debian/sinter"
DESTDIR="$tree" cmake --install "$build" --strip >/dev/null

# Where Debian keeps things.
mv "$tree"/usr/share/zsh/{site-functions,vendor-completions}
gzip -9n "$tree"/usr/share/man/man1/*
doc="$tree/usr/share/doc/sinter"
cat "$doc/LICENSE" <(echo) "$doc/NOTICE" >"$doc/copyright"
for package in "${linked_in[@]}"; do
  install -D -m 644 "/usr/share/doc/$package/copyright" "$doc/linked-in/$package.copyright"
done

mkdir "$tree/DEBIAN"
echo "libsinter 0 sinter (>= $version)" >"$tree/DEBIAN/shlibs"
echo "activate-noawait ldconfig" >"$tree/DEBIAN/triggers"
(cd "$tree" && find usr -type f -print0 | sort -z | xargs -0 md5sum >DEBIAN/md5sums)

# dpkg-shlibdeps expects a source package around it, and fails on a library that no package owns.
touch "$work/debian/control"
mapfile -t binaries < <(find "$tree/usr" -type f \( -path '*/usr/bin/*' -o -name '*.so*' \))
depends="$(cd "$work" && dpkg-shlibdeps -O "${binaries[@]}")"
# shellcheck disable=SC2016
built_using="$(dpkg-query --show --showformat='${source:Package} (= ${source:Version}), ' "${linked_in[@]}")"
architecture="$(dpkg --print-architecture)"
sed -e "s/@version@/$version/" -e "s/@architecture@/$architecture/" \
  -e "s/@size@/$(du --summarize --apparent-size -k "$tree/usr" | cut -f 1)/" \
  -e "s/@depends@/${depends#shlibs:Depends=}/" -e "s/@built_using@/${built_using%, }/" \
  "$(dirname "$0")/control.in" >"$tree/DEBIAN/control"

deb="$out/sinter_${version}_$architecture.deb"
dpkg-deb --root-owner-group --build "$tree" "$deb" >/dev/null
echo "$deb"
