sinter_add_part(reflect USES sinter_stage SOURCES reflect.cpp sizes.cpp type_table.cpp usage.cpp)
