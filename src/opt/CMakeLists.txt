sinter_add_part(opt USES sinter_rewrite SOURCES
  inline_calls.cpp
  localize_privates.cpp
  promote_variables.cpp
  remove_dead_code.cpp
  simplify.cpp
  split_variables.cpp
  strip_debug_info.cpp)
