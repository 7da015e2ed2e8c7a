# shellcheck shell=bash disable=SC2154
# A new user's trials of the zip, the npm package and the crate, for ./dev adopt. Each must give what
# the host's program gives.

host_program="$root/build/sinter"

zip_works_under_wine() {
  local zip
  use_windows
  trap stop_wine EXIT
  zip="$(make_zip)"
  unzip -q "$zip"
  mv sinter-* sinter
  "$root/tests/platforms/expected.sh" "$host_program"

  wine sinter/bin/sinter.exe opt shader.frag.spv -o program.spv
  cmp program.spv optimised.spv
  wine sinter/bin/sinter.exe opt deep.spv -o deep-program.spv
  cmp deep-program.spv deep-optimised.spv
  wine sinter/bin/sinter-opt.exe -O shader.frag.spv -o drop-in.spv
  "$root/build/sinter-opt" -O shader.frag.spv -o - | cmp - drop-in.spv

  local compile=(x86_64-w64-mingw32-gcc-posix sinter/share/doc/sinter/examples/optimize.c
    -Isinter/include -Lsinter/lib)
  "${compile[@]}" -lsinter -o shared.exe
  "${compile[@]}" -static -lsinter -lstdc++ -o static.exe
  wine static.exe shader.frag.spv static.spv
  cp sinter/bin/sinter.dll .
  wine shared.exe shader.frag.spv shared.spv
  "$host_program" opt --strip-debug shader.frag.spv -o - | cmp - static.spv
  cmp static.spv shared.spv
}

npm_package_works() {
  local package
  need_packages chromium
  package="$(use_wasm && make_npm_package)"
  "$root/tests/platforms/npm/try.sh" "$package" "$host_program"
}

# crate_works SOURCE: the keys of a dependency in Cargo.toml.
crate_works() {
  cargo new --quiet --vcs none trial
  echo "sinter = { $1 }" >>trial/Cargo.toml
  cp "$root/tests/platforms/crate/main.rs" trial/src
  "$root/tests/platforms/expected.sh" "$host_program"
  CMAKE_PREFIX_PATH="$conda" cargo run --quiet --manifest-path trial/Cargo.toml
}

packed_crate_works() {
  skip_without cargo
  cargo package --quiet --no-verify --allow-dirty --manifest-path "$root/Cargo.toml" --target-dir .
  mkdir crate
  tar -xf package/sinter-*.crate --strip-components=1 --directory crate
  crate_works 'path = "../crate"'
}

# This takes the last commit, not the working tree.
crate_from_git_works() {
  skip_without cargo
  export CARGO_HOME="$PWD/cargo"
  crate_works "git = \"file://$(git -C "$root" rev-parse --path-format=absolute --git-common-dir)\", \
rev = \"$(git -C "$root" rev-parse HEAD)\""
}

check_other_packages() {
  build release sinter_cli sinter_opt_program
  check zip_works_under_wine
  check npm_package_works
  check packed_crate_works
  check crate_from_git_works
}
