// Edits to the shape of constructs that keep both their meaning and where invocations reconverge.
// `edges` must hold every jump to the labels of the construct, and is kept up to date.
#pragma once

#include "ir/edges.hpp"
#include "ir/module.hpp"

namespace sinter::ir {

/// Swaps the arms of an If, given the opposite of its condition.
void swap_arms(Module& module, Value op_if, Value opposite);

/// Makes `construct` a Scope around `region`, one of its own, and drops the others. The region's
/// parameters take their initial values.
void reduce_to_scope(Module& module, Value construct, RegionId region);

/// For a Scope with the body `region`, which still jumps to `next`, a former sibling: wraps the
/// code so far in a Scope that `next` is the merge of, and goes on with the code of `next`.
void chain_region(Module& module, RegionId region, RegionId next);

/// Replaces the parameters of `label` by the arguments of `jump`, which is the only way to it, and
/// takes away both.
void forward_arguments(Module& module, Value jump);

/// Makes each return within a Scope an exit from it. Returns the Scope's new result, which takes
/// `flags`, or null if `type` is void.
Value turn_returns_into_exits(Module& module, Value scope, Value type, Flags flags);

/// Gives a function that has several returns one, at its end, and returns that. If its code is
/// nested too deeply, changes nothing and returns null.
///
///     if c { return a }  return b   =>   %r = scope { if c { exit(a) }  exit(b) };  return %r
Value join_returns(Module& module, const Inst& function);

/// Where every exit from a Scope can be made the end of nested Ifs, does so, which leaves one:
///
///     scope { if c { A; exit(a) }  B; exit(b) }
///       =>  scope { %r = if c { A; exit if(a) } else { B; exit if(b) }  exit(%r) }
///
/// The code gets deeper by at most one level for each exit.
void funnel_exits(Module& module, Edges& edges, Value scope);

}  // namespace sinter::ir
