sinter_add_part(transform USES sinter_opt SOURCES
  capability_signs.cpp
  break_at_unreachable.cpp coherence.cpp legalize_opcodes.cpp members.cpp pack_struct.cpp
  remove_dead_members.cpp remove_output_stores.cpp replace_amd_extensions.cpp set_reconvergence.cpp
  trim_varyings.cpp upgrade_memory_model.cpp
  convert_relaxed_to_half.cpp drop_second_source.cpp mark_volatile_built_ins.cpp merge_returns.cpp
  relax_floats.cpp remove_duplicates.cpp resolve_kills.cpp select_entry_point.cpp set_defaults.cpp
  specialize.cpp strip_debug_info.cpp strip_non_semantic.cpp trim_capabilities.cpp
  trim_interfaces.cpp vectorize_uniforms.cpp
  clamp_indices.cpp guard_texels.cpp)
