#!/usr/bin/env bash
# ./dev soak-bindings [ROUNDS]       check random tables of bindings on random shaders, 12 a round
# shellcheck source=tools/dev/common.sh
source "$(dirname "$0")/common.sh"

build release bindings_test
choose_quick_driver
# Each repeat takes the next seed, and so other trials.
exec "$root/build/tests/bindings/bindings_test" --gtest_filter='Random.*' --gtest_brief=1 \
  --gtest_shuffle --gtest_random_seed=1 --gtest_repeat="${1:-25}"
