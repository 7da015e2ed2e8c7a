add_library(sinter_json STATIC color_fields.cpp enumerations.cpp fields.cpp layout_fields.cpp
                               node.cpp reader.cpp state_fields.cpp uniforms.cpp writer.cpp)
target_include_directories(sinter_json PUBLIC ..)
target_link_libraries(sinter_json PUBLIC sinter::sinter nlohmann_json::nlohmann_json
                                  PRIVATE sinter_warnings)
set_target_properties(sinter_json PROPERTIES POSITION_INDEPENDENT_CODE ON)
# Optimising the JSON library takes far longer than running it.
set_property(SOURCE node.cpp uniforms.cpp writer.cpp
             PROPERTY COMPILE_OPTIONS $<$<CONFIG:Release>:-O0>)
