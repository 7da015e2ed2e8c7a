sinter_add_test(spirv
  SOURCES avoid_test.cpp
          bad_input_test.cpp debug_test.cpp deep_shaders.cpp defaults_test.cpp depth_test.cpp
          kernels_test.cpp
          modules_test.cpp options_test.cpp precision_test.cpp resources_test.cpp variants_test.cpp
  LIBRARIES sinter::sinter sinter_device SPIRV-Headers::SPIRV-Headers)
