#!/usr/bin/env bash
# ./dev soak-raster [ROUNDS]         check culling, depth clamp and pre-rotation on random state, 40 scenes a round
# shellcheck source=tools/dev/common.sh
source "$(dirname "$0")/common.sh"

build release raster_test
choose_quick_driver
# Each repeat takes the next seed, and so other scenes.
exec "$root/build/tests/raster/raster_test" --gtest_filter='Random.*' --gtest_brief=1 \
  --gtest_shuffle --gtest_random_seed=1 --gtest_repeat="${1:-50}"
