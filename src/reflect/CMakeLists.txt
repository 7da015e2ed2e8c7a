sinter_add_part(reflect USES sinter_stage SOURCES
  arguments.cpp reflect.cpp sizes.cpp type_table.cpp usage.cpp)
