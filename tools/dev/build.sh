#!/usr/bin/env bash
# ./dev build [TARGET...]            build all that is installed, or the named targets, in build/
# shellcheck source=tools/dev/common.sh
source "$(dirname "$0")/common.sh"

build release "${@:-sinter_installed}"
