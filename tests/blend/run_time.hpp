// State that comes at run time. A trial's plain members always hold the true values, which the
// model reads, and its `dynamic_` ones say where the shader is to find them.
#pragma once

#include <cstdint>
#include <map>
#include <utility>

#include "sinter/reflection.hpp"
#include "tests/blend/trial.hpp"

namespace sinter::test::blend {

/// Gives all or some of the integers a random place, and every attachment a destination.
void move_to_run_time(state::ColorOutput& state, Random& random);

/// Leaves the true values only in the defaults of the specialisation constants with odd ids.
void hide_integers(state::ColorOutput& state);

/// By source, and by constant id or offset.
using StateWords = std::map<std::pair<state::Value::From, std::uint32_t>, std::uint32_t>;

/// The words that the duties ask for, with junk in the bits that they do not.
StateWords words_for(const Reflection& reflection, state::ColorOutput state);

/// With nothing left to run time, not even the floats.
state::ColorOutput as_fixed(state::ColorOutput state);

}  // namespace sinter::test::blend
