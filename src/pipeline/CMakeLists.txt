sinter_add_part(pipeline
  USES sinter_bake sinter_hlsl sinter_link sinter_lower sinter_preamble sinter_spirv sinter_text
       sinter_transform
  SOURCES compile.cpp link.cpp link_preamble.cpp lower.cpp module.cpp passes.cpp preamble.cpp
          requested_passes.cpp runner.cpp schedule.cpp
          # Last, since their using-directives would reach the rest of a unity build.
          mistakes.cpp declarations.cpp editor.cpp)
