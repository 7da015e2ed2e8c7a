#!/usr/bin/env bash
# ./dev build [TARGET...]            build the program and the library in build/
# shellcheck source=tools/dev/common.sh
source "$(dirname "$0")/common.sh"

build release "${@:-sinter_cli}"
