# shellcheck shell=bash
# What a new user does with an installed Sinter, for adopt_test.sh and ./dev adopt. The caller sets
# `prefix`, and each check starts in an empty folder outside the checkout.
set -euo pipefail

checkout="$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)"
scratch="$(mktemp -d)"
trap 'rm -rf "$scratch"' EXIT
prefix=
failures=0
read -ra c_flags <<<"-std=c99 -Wall -Wextra -pedantic -Werror ${CFLAGS:-}"

fail() {
  echo "$*" >&2
  exit 1
}

# The status by which a check says that it cannot run here.
readonly skipped=77

# check NAME [ARGUMENT...]: runs a function, and shows its output only if it fails.
check() {
  local folder status
  folder="$(mktemp -d "$scratch/café $1.XXX")"
  set +e
  (
    set -e
    cd "$folder"
    PATH="$prefix/bin:$PATH"
    "$@"
  ) >"$folder.log" 2>&1
  status=$?
  set -e
  case $status in
    0) echo "passed   $*" ;;
    "$skipped") echo "skipped  $*: $(tail -n 1 "$folder.log")" ;;
    *)
      echo "FAILED   $*"
      tail -n 40 "$folder.log"
      failures=$((failures + 1))
      ;;
  esac
}

skip() {
  echo "$*"
  exit "$skipped"
}

skip_if_sanitised() { [[ ${CFLAGS:-} != *-fsanitize* ]] || skip "the build is sanitised"; }
skip_without() { command -v "$1" >/dev/null || skip "$1 is not installed"; }
same() { [[ $1 == "$2" ]] || fail "expected '$2', but got '$1'"; }
holds() { [[ $1 == *"$2"* ]] || fail "expected '$2' in '$1'"; }
installed() { find "$prefix"/lib* -maxdepth 3 -name "$1" -print -quit | grep .; }

copy_project() {
  cp -r "$checkout/tests/adopt/project" .
  cp -r "$checkout/examples" project
}

# optimises PROGRAM...: it must shrink in.spv to a valid out.spv.
optimises() {
  sinter opt -O0 "$checkout/examples/lighting.frag" -o in.spv
  "$@"
  spirv-val out.spv
  (($(wc -c <out.spv) < $(wc -c <in.spv))) || fail "the output is no smaller"
}

program_optimises_glsl() {
  cp "$checkout/examples/lighting.frag" .
  optimises sinter opt lighting.frag -o out.spv
}

layer_manifest_names_the_library() {
  local folder="$prefix/share/vulkan/explicit_layer.d" path
  path="$(sed -n 's/.*"library_path": *"\(.*\)".*/\1/p' "$folder/VkLayer_sinter_compiler.json")"
  holds "$(nm -D "$folder/$path")" " T vk"
}

library_exports_the_header() {
  diff <(nm -D --defined-only --just-symbols "$(installed libsinter.so)" | sort) \
    <(cat "$prefix"/include/sinter/c/*.h | tr '\n' ' ' |
      grep -oE 'SINTER_API [^(#]*sinter_[a-z_]+\(' | grep -oE 'sinter_[a-z_]+' | sort)
  holds "$(readelf -d "$(installed libsinter.so)")" "soname: [libsinter.so.0]"
}

library_needs_only_the_runtime() {
  skip_if_sanitised
  same "$(readelf -d "$(installed libsinter.so)" | grep -E 'NEEDED|PATH' |
    grep -vE '\[(libstdc\+\+|libgcc_s|libm|libc|ld-linux.*)\.so')" ""
}

# pkg_config [--static]
pkg_config() {
  local library flags
  [[ -z ${1:-} ]] || skip_if_sanitised
  library="$(installed libsinter.so)"
  # pkg-config puts a backslash before a space in a path.
  # shellcheck disable=SC2162
  read -a flags < <(PKG_CONFIG_PATH="${library%/*}/pkgconfig" pkg-config "$@" --cflags --libs sinter)
  cc "${c_flags[@]}" "$checkout/examples/optimize.c" "$@" "${flags[@]}" -o optimize
  LD_LIBRARY_PATH="${library%/*}" optimises ./optimize in.spv out.spv
}

# configure_project [CMAKE_ARGUMENT...]
configure_project() {
  copy_project
  cmake -S project -B build -G Ninja -DCMAKE_PREFIX_PATH="$prefix" "$@"
}

# builds_project [CMAKE_ARGUMENT...]
builds_project() {
  configure_project "$@"
  cmake --build build
  build/game >game.spv
  holds "$(spirv-dis game.spv)" 12345
  [[ $(spirv-dis build/shaders/scene.frag.spv) != *OpName* ]] || fail "OPTIONS had no effect"
  for shader in game.spv build/{shaders,linked}/scene.{vert,frag}.spv; do spirv-val "$shader"; done
  optimises build/optimize in.spv out.spv
  if [[ -e build/custom_pass ]]; then optimises sh -c 'build/custom_pass <in.spv >out.spv'; fi
}

find_package_from_c() { builds_project; }
find_package_from_cxx() { builds_project -DWITH_CXX=ON; }

# rebuilds FILE EXPECTED: what is compiled once the file has changed.
rebuilds() {
  sleep 0.05 # The file system's clock may be that coarse.
  [[ -z $1 ]] || touch "project/shaders/$1"
  same "$(cmake --build build | sed -nE 's/.*(Compiling shader|Linking shaders|Building C object) //p' |
    sed -E 's,[^ ]*/,,g' | sort | paste -sd '|')" "$2"
}

# rebuilds_only_what_changed GENERATOR
rebuilds_only_what_changed() {
  if [[ $1 == *Makefiles ]]; then skip_without make; fi
  configure_project -G "$1"
  cmake --build build
  rebuilds "" ""
  rebuilds include/factor.glsl "game.c.o|scale.comp"
  rebuilds include/tint.glsl "scene.frag|scene.vert scene.frag"
  rebuilds state.json "scene.frag|scene.vert"
  rebuilds layout.json "scene.vert scene.frag"
  rebuilds "" ""
}

outputs_do_not_depend_on_the_folder() {
  for folder in here "over there"; do
    mkdir "$folder"
    (cd "$folder" && configure_project && cmake --build build --target game_shaders_{1,2,3})
  done
  diff -r {here,"over there"}/build/shaders
  diff -r {here,"over there"}/build/linked
}

subproject_is_the_library_alone() {
  configure_project -DSINTER_SOURCE="$checkout" -DWITH_CXX=ON \
    -DCMAKE_DISABLE_FIND_PACKAGE_{CLI11,fmt,glslang,GTest,SPIRV-Tools}=ON
  cmake --install build --prefix installed
  [[ ! -e installed ]] || fail "Sinter added to the project's installation"
  for package in SPIRV-Headers Python3; do
    holds "$(cmake -S project -B "no-$package" -G Ninja -DSINTER_SOURCE="$checkout" \
      -DCMAKE_DISABLE_FIND_PACKAGE_"$package"=ON 2>&1 | tr -s '\n ' ' ')" "source archive needs"
  done
}

manual_has_every_option() {
  skip_without man
  local page command option
  page="$(LC_ALL=C MANWIDTH=200 man --warnings -M "$prefix/share/man" sinter-opt 2>warnings)"
  same "$(cat warnings)" ""
  for command in opt link info print verify stats; do
    holds "$page" "sinter $command"
    for option in $(sinter "$command" --help | grep -oE '^  --?[a-zA-Z-]+' | grep -v ' -h'); do
      holds "$page" " $option"
    done
  done
}

bash_completes() {
  # shellcheck source=/dev/null
  source "$prefix/share/bash-completion/completions/sinter"
  # shellcheck disable=SC2034
  offers() {
    COMP_WORDS=(sinter "$@") COMP_CWORD=$#
    _sinter sinter "${COMP_WORDS[-1]}" "${COMP_WORDS[-2]}" || true
    echo "${COMPREPLY[*]}"
  }
  same "$(offers ver)" verify
  same "$(offers link a.vert --no)" --no-pack
  same "$(offers opt --emit c)" c-header
  same "$(offers opt --emit = "")" "spirv c-header"
  same "$(offers opt -o "")" ""
}

fish_completes() {
  skip_without fish
  offers() {
    # shellcheck disable=SC2016
    HOME="$PWD" fish --no-config -c 'source $argv[1]; complete -C $argv[2]' \
      "$prefix/share/fish/vendor_completions.d/sinter.fish" "sinter $1" | cut -f 1
  }
  same "$(offers veri)" verify
  same "$(offers "link a.vert --no-p")" --no-pack
  same "$(offers "opt --emit c-")" c-header
}

zsh_completes() {
  skip_without zsh
  # Completion needs a terminal. The typed line only prints itself.
  # shellcheck disable=SC2016
  holds "$(FOLDERS="$prefix/share/zsh" timeout 60 zsh -fc '
    zmodload zsh/zpty; zpty shell zsh -fi
    zpty -w shell "fpath+=(\$FOLDERS/*); autoload compinit; compinit -uD; sinter() { echo \${(j:+:)@} }"
    zpty -w shell "$1"; zpty -w shell exit; zpty -r shell' zsh $'sinter li\t--no-p\t--emit c\t')" \
    link+--no-pack+--emit+c-header
}

check_installation() {
  check program_optimises_glsl
  check layer_manifest_names_the_library
  check library_exports_the_header
  check library_needs_only_the_runtime
  check pkg_config
  check pkg_config --static
  check find_package_from_c
  check find_package_from_cxx
  check rebuilds_only_what_changed Ninja
  check rebuilds_only_what_changed "Unix Makefiles"
  check outputs_do_not_depend_on_the_folder
  check manual_has_every_option
  check bash_completes
  check fish_completes
  check zsh_completes
}
