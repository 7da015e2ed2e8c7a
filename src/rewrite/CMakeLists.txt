file(GLOB builder_sources CONFIGURE_DEPENDS folding_builder.cpp composites.cpp lanes.cpp)

sinter_add_part(rewrite SOURCES
  ${builder_sources} evaluate.cpp rules.cpp
  compute/compute.cpp compute/float.cpp compute/float_math.cpp compute/integer.cpp
  compute/linear.cpp compute/packing.cpp)
# A folded constant must not depend on whether the host can fuse a multiply and an add.
target_compile_options(sinter_rewrite PRIVATE $<$<CXX_COMPILER_ID:GNU,Clang>:-ffp-contract=off>)
