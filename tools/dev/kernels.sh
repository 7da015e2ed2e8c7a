#!/usr/bin/env bash
# ./dev kernels [--sample] ...       optimise piglit's OpenCL programs, and run them on PoCL
# shellcheck source=tools/dev/common.sh
source "$(dirname "$0")/common.sh"

need_packages piglit clang-15 llvm-spirv-15
build release sinter_cli

# Debian's PoCL takes no SPIR-V.
pocl="$root/.deps/pocl"
command -v micromamba >/dev/null || [[ -d $pocl ]] || die "micromamba is needed to install PoCL"
[[ -d $pocl/etc/OpenCL ]] || conda_install "$pocl" pocl-cpu

work="$root/build/opencl"
mkdir -p "$work"
cc -shared -fPIC "$root/tools/opencl/shim.c" -o "$work/shim.so"

tester="$(dpkg --listfiles piglit | grep '/bin/cl-program-tester$')"
export PYTHONPATH="$root" PATH="$conda/bin:$PATH"
exec python3 -m tools.opencl --sinter "$root/build/sinter" --work "$work" --pocl "$pocl" \
  --piglit "${tester%/bin/*}" --jobs "$jobs" "$@"
