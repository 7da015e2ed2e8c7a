include("${CMAKE_CURRENT_LIST_DIR}/sinter-targets.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/SinterShaders.cmake")
