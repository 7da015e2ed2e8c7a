# What is installed beside the programs. Each file finds the rest relative to itself, so the prefix
# may be moved.
include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

set(SINTER_INSTALL_PLUGINDIR ${CMAKE_INSTALL_LIBDIR}/sinter)

# Builds all that `cmake --install` needs.
add_custom_target(sinter_installed ALL)
add_dependencies(sinter_installed ${SINTER_LIBRARIES})

install(TARGETS ${SINTER_LIBRARIES} EXPORT sinter INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
if(MINGW AND TARGET sinter_shared)
  # From this, MSVC's tools make an import library.
  install(FILES ${PROJECT_BINARY_DIR}/sinter_shared.def TYPE LIB RENAME sinter.def)
endif()
install(DIRECTORY include/sinter TYPE INCLUDE)
install(FILES schema/state.schema.json schema/uniforms.schema.json
        DESTINATION ${CMAKE_INSTALL_DATADIR}/sinter)
set(doc_dir ${CMAKE_INSTALL_DATAROOTDIR}/doc/sinter)
install(FILES CHANGELOG.md LICENSE NOTICE README.md DESTINATION ${doc_dir})
install(DIRECTORY docs examples DESTINATION ${doc_dir})

set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/sinter)
set(version_file ${PROJECT_BINARY_DIR}/packaging/sinter-config-version.cmake)
write_basic_package_version_file(${version_file} COMPATIBILITY AnyNewerVersion)
install(EXPORT sinter NAMESPACE sinter:: FILE sinter-targets.cmake DESTINATION ${package_dir})
install(FILES packaging/sinter-config.cmake ${version_file} cmake/SinterShaders.cmake
        DESTINATION ${package_dir})

cmake_path(RELATIVE_PATH CMAKE_INSTALL_FULL_INCLUDEDIR BASE_DIRECTORY ${CMAKE_INSTALL_FULL_LIBDIR}
           OUTPUT_VARIABLE includedir_from_libdir)
list(JOIN SINTER_CXX_RUNTIME " " cxx_runtime)
configure_file(packaging/sinter.pc.in packaging/sinter.pc @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/packaging/sinter.pc
        DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
