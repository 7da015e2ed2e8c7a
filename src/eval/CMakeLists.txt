sinter_add_part(eval USES sinter_ir SOURCES
  compute.cpp constant_composites.cpp defaults.cpp evaluate.cpp float.cpp float_math.cpp
  integer.cpp linear.cpp numbers.cpp packing.cpp)
# A folded constant must not depend on whether the host can fuse a multiply and an add.
target_compile_options(sinter_eval PRIVATE $<$<CXX_COMPILER_ID:GNU,Clang>:-ffp-contract=off>)
