sinter_add_part(bake USES sinter_transform SOURCES
  bake.cpp blocks.cpp contents.cpp dependence.cpp guard.cpp hashes.cpp locate.cpp plan_guard.cpp rank.cpp)
