#!/usr/bin/env bash
# ./dev picture                      draw the README's picture of blending again
# shellcheck source=tools/dev/common.sh
source "$(dirname "$0")/common.sh"

build release sinter_blend_soak
choose_driver
exec "$root/build/tests/blend/sinter_blend_soak" picture -o "$root/docs/images/blending.png"
