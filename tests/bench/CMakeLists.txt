add_executable(baseline baseline.c)
target_compile_options(baseline PRIVATE -O2)
target_link_libraries(baseline PRIVATE shardplan::dependencies)

add_executable(bench bench.c)
target_include_directories(bench PRIVATE ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(bench PRIVATE libshardplan)
target_compile_definitions(
  bench PRIVATE MODELS="${CMAKE_CURRENT_SOURCE_DIR}" SCRATCH="${CMAKE_CURRENT_BINARY_DIR}"
                BASELINE="$<TARGET_FILE:baseline>" PROGRAM="${PROJECT_BINARY_DIR}/shardplan")
