add_library(sinter_cli_report STATIC diagram.cpp diff.cpp history.cpp page.cpp)
target_link_libraries(sinter_cli_report PUBLIC sinter_cli_common PRIVATE sinter_warnings)
