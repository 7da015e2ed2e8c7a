sinter_add_part(analysis USES sinter_ir SOURCES call_graph.cpp locals.cpp memory.cpp)
