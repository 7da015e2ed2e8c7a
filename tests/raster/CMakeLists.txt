sinter_add_test(
  raster
  SOURCES clipping_test.cpp colours_test.cpp coordinates_test.cpp culling_test.cpp depth_clamp_test.cpp
          points_test.cpp random_test.cpp rotation_test.cpp studio.cpp validity_test.cpp
  LIBRARIES sinter::sinter sinter_device)
set_property(TEST raster APPEND PROPERTY ENVIRONMENT GALLIVM_PERF=nopt LP_NUM_THREADS=0)
