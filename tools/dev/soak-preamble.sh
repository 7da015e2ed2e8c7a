#!/usr/bin/env bash
# ./dev soak-preamble                hoist from 600 random programs, and check each in both forms
# shellcheck source=tools/dev/common.sh
source "$(dirname "$0")/common.sh"

build release preamble_test
choose_quick_driver
# Each repeat takes the next seed, and so another dozen programs.
exec "$root/build/tests/preamble/preamble_test" --gtest_filter='Random.*' --gtest_brief=1 \
  --gtest_shuffle --gtest_random_seed=1 --gtest_repeat=50
