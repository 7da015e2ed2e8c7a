sinter_add_test(bench SOURCES bench_test.cpp LIBRARIES sinter_stats)
target_compile_definitions(bench_test PRIVATE SINTER_BENCH="$<TARGET_FILE:sinter_bench>")
add_dependencies(bench_test sinter_bench)
