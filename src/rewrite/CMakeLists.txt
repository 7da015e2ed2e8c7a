sinter_add_part(rewrite USES sinter_analysis SOURCES
  composites.cpp folding_builder.cpp lanes.cpp parameters.cpp restructure.cpp
  evaluate.cpp rules.cpp
  compute/compute.cpp compute/float.cpp compute/float_math.cpp compute/integer.cpp
  compute/linear.cpp compute/packing.cpp)
# A folded constant must not depend on whether the host can fuse a multiply and an add.
target_compile_options(sinter_rewrite PRIVATE $<$<CXX_COMPILER_ID:GNU,Clang>:-ffp-contract=off>)
