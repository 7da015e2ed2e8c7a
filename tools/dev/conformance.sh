#!/usr/bin/env bash
# ./dev conformance [--sample] ...   run piglit, traces, Dolphin and Chromium above the Vulkan layer
# shellcheck source=tools/dev/common.sh
source "$(dirname "$0")/common.sh"

need_packages libgl1-mesa-dri libegl1 libgles2 piglit glmark2-x11 neverball apitrace \
  apitrace-tracers xvfb
[[ " $* " == *" --sample "* && " $* " != *programs* ]] || need_packages dolphin-emu chromium netpbm
build release sinter_layer sinter_layer_lacking sinter_layer_timer
choose_driver

# Debian's validation layer knows nothing of local read, which conda-forge's lavapipe has.
validation=/usr
if [[ $VK_ICD_FILENAMES -ef $conda/share/vulkan/icd.d/${VK_ICD_FILENAMES##*/} ]]; then
  validation="$root/.deps/validation"
  [[ -d $validation/share/vulkan ]] ||
    micromamba create --yes --quiet --prefix "$validation" --override-channels \
      --channel conda-forge vulkan-validation-layers </dev/null >&2
fi

swiftshader="$(sed -n 's/^SINTER_SWIFTSHADER_ICD:[A-Z]*=//p' "$root/build/CMakeCache.txt")"
runner="$(dpkg --listfiles piglit | grep '/bin/shader_runner$')"
export PYTHONPATH="$root"
exec python3 -m tools.conformance --build "$root/build" --driver "$VK_ICD_FILENAMES" \
  --piglit "${runner%/bin/*}" --validation "$validation/share/vulkan/explicit_layer.d" \
  --swiftshader "$swiftshader" --jobs "$jobs" "$@"
