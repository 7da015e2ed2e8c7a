add_executable(sinter_write_manual completions.cpp main.cpp man_page.cpp)
target_link_libraries(sinter_write_manual PRIVATE sinter_cli_commands sinter_warnings)
target_compile_options(sinter_write_manual PRIVATE -O0)

set(here ${CMAKE_CURRENT_BINARY_DIR})
add_custom_command(
  OUTPUT sinter.1 sinter.bash _sinter sinter.fish
  COMMAND sinter_write_manual
  DEPENDS sinter_write_manual
  COMMENT "Writing the manual page and the completions")
add_custom_target(sinter_manual ALL DEPENDS sinter.1)
add_dependencies(sinter_installed sinter_manual)
foreach(program sinter-glslc sinter-opt)
  file(CONFIGURE OUTPUT ${program}.1 CONTENT ".so man1/sinter.1\n")
endforeach()

set(data ${CMAKE_INSTALL_DATADIR})
install(FILES ${here}/sinter.1 ${here}/sinter-glslc.1 ${here}/sinter-opt.1
        DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
install(FILES ${here}/sinter.bash DESTINATION ${data}/bash-completion/completions RENAME sinter)
install(FILES ${here}/_sinter DESTINATION ${data}/zsh/site-functions)
install(FILES ${here}/sinter.fish DESTINATION ${data}/fish/vendor_completions.d)
