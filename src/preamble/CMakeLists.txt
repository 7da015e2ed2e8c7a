sinter_add_part(preamble USES sinter_rewrite SOURCES
  addresses.cpp
  choose.cpp
  demand.cpp
  draft.cpp
  duties.cpp
  hoister.cpp
  images.cpp
  invariance.cpp
  lanes.cpp
  mirror.cpp
  operations.cpp
  regroup.cpp
  reload.cpp
  stage.cpp
  cpu/compile.cpp
  cpu/run.cpp
  cpu/undefined.cpp)
