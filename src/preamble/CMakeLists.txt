sinter_add_part(preamble USES sinter_stage SOURCES
  addresses.cpp choose.cpp demand.cpp division.cpp donor.cpp draft.cpp duties.cpp hoister.cpp
  images.cpp invariance.cpp lanes.cpp loops.cpp mirror.cpp operations.cpp pressure.cpp reload.cpp
  cpu/compile.cpp cpu/run.cpp cpu/undefined.cpp)
