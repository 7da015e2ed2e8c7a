#!/usr/bin/env bash
# ./dev run ARGS...                  build the program and run it
# shellcheck source=tools/dev/common.sh
source "$(dirname "$0")/common.sh"

build release sinter_cli

# With no GPU and no choice of driver by the user, shaders run on the tests' lavapipe.
if [[ -z ${VK_ICD_FILENAMES:-}${VK_DRIVER_FILES:-} && ! -e /dev/dri && ! -e /dev/nvidiactl ]]; then
  choose_driver
fi
exec "$root/build/sinter" "$@"
