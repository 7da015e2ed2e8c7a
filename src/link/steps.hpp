// The linker's steps, in the order in which they run. Each leaves sound IR, and none relies on any
// pass having run, though they find more if the stages are optimised.
#pragma once

#include "link/boundary.hpp"

namespace sinter::linker {

/// Fails, naming both sides, unless the producer gives everything that the consumer uses.
void check_match(const Boundary& boundary);

/// Where transform feedback captures only some members of a block, makes a variable of each.
void split_captured_blocks(Boundary& boundary);

/// Makes the producer compute its outputs in private variables, and store each once: at its exit,
/// or at each emit. Does nothing where invocations share outputs.
void route_outputs(Boundary& boundary);

/// Splits each varying that allows it into scalars. Returns whether the consumer should be
/// simplified before its reads are judged.
bool scalarize(Boundary& boundary);

/// Removes unread scalars, gives the consumer those that it can work out itself, merges equal ones
/// and finds the convergent. Returns whether the consumer has something new to simplify.
bool sweep_forward(Boundary& boundary, const PipelineLayout& layout);

/// Removes unread scalars, and moves the consumer's first steps to the producer.
void sweep_backward(Boundary& boundary, const PipelineLayout& layout);

/// Gives each scalar that is left a destination, and settles how it is interpolated.
void assign_slots(Survey& survey, bool pack);

/// Replaces the scalars by valid variables at their destinations.
void vectorize(Survey& survey, bool give_names);

LinkedInterface report(const Boundary& boundary);

// Parts of the sweeps.
class Demand;
class Propagator;

void remove_unread(Survey& survey, const Demand& demand);
void remove_unread_built_ins(Boundary& boundary);
/// Gives an evaluation stage the levels that it can work out. Returns whether its code changed.
bool propagate_levels(Boundary& boundary, Propagator& propagator);
/// Removes a control stage's stores to levels that neither a stage nor the tessellator reads.
void remove_unread_levels(Boundary& boundary, const Demand& demand);

}  // namespace sinter::linker
