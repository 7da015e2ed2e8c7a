#!/bin/sh
# Builds Sinter's library from the source archive, as out/libsinter.a. The headers are in include/.
#
#   CXX       the C++20 compiler (c++)
#   CXXFLAGS  its flags (-O2 -DNDEBUG)
#   JOBS      how many files to compile at once (one per core)
set -eu
cd "$(dirname "$0")"

: "${CXX:=c++}" "${CXXFLAGS=-O2 -DNDEBUG}" "${JOBS:=$(getconf _NPROCESSORS_ONLN)}"
VERSION="$(cat VERSION)"
export CXX CXXFLAGS VERSION

rm -rf out
mkdir out
# A folded constant must not depend on the host's floating-point shortcuts.
# shellcheck disable=SC2016
find src -name '*.cpp' -print0 | xargs -0 -n 1 -P "$JOBS" sh -c 'echo "$1"
  $CXX $CXXFLAGS -std=c++20 -fPIC -fno-semantic-interposition -fno-fast-math -ffp-contract=off \
    -Iinclude -Isrc -DSINTER_VERSION="\"$VERSION\"" -c "$1" -o "out/$(echo "${1%.cpp}" | tr / -).o"' sh
"${AR:-ar}" rcs out/libsinter.a out/*.o
rm out/*.o
