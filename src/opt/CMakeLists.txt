sinter_add_part(opt USES sinter_rewrite SOURCES
  convert_relaxed_to_half.cpp elide_copies.cpp fold_ranges.cpp fold_uniform.cpp form_selects.cpp
  forward_memory.cpp hoist_code.cpp inline_calls.cpp inliner.cpp join_scalars.cpp legalize_hlsl.cpp
  localize_privates.cpp merge_branches.cpp merge_returns.cpp narrow_loads.cpp promote_variables.cpp
  relax_floats.cpp remove_dead_code.cpp remove_duplicates.cpp resolve_kills.cpp
  select_entry_point.cpp set_defaults.cpp shrink_callees.cpp simplify.cpp specialize.cpp
  split_variables.cpp strip_debug_info.cpp strip_non_semantic.cpp trim_interfaces.cpp trim_lanes.cpp
  unroll_loops.cpp vectorize_uniforms.cpp drop_second_source.cpp
  hlsl/check_legal.cpp hlsl/flatten_resource_arrays.cpp hlsl/mend_operands.cpp
  hlsl/resolve_choices.cpp hlsl/resources.cpp hlsl/settle_pointers.cpp hlsl/share_copied_arrays.cpp
  hlsl/split_parameters.cpp hlsl/unpin_functions.cpp)
