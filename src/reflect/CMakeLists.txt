sinter_add_part(reflect SOURCES defaults.cpp reflect.cpp type_table.cpp usage.cpp)
