sinter_add_part(stage USES sinter_rewrite SOURCES
  accesses.cpp bindings.cpp blocks.cpp exits.cpp image_read.cpp members.cpp order.cpp ports.cpp
  shadows.cpp spec_constants.cpp stage.cpp term.cpp variables.cpp)
