sinter_add_part(transform USES sinter_opt SOURCES
  capability_signs.cpp
  convert_relaxed_to_half.cpp drop_second_source.cpp mark_volatile_built_ins.cpp merge_returns.cpp
  relax_floats.cpp remove_duplicates.cpp resolve_kills.cpp select_entry_point.cpp set_defaults.cpp
  specialize.cpp strip_debug_info.cpp strip_non_semantic.cpp trim_capabilities.cpp
  trim_interfaces.cpp vectorize_uniforms.cpp
  clamp_indices.cpp guard_texels.cpp)
