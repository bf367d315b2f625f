add_executable(baseline baseline.c)
target_compile_options(baseline PRIVATE -O2)
target_link_libraries(baseline PRIVATE shardplan::dependencies)

add_executable(caller caller.c)
target_link_libraries(caller PRIVATE libshardplan)

add_executable(bench bench.c features.c inputs.c models.c targets.c timing.c)
add_dependencies(bench baseline caller shardplan)
target_include_directories(bench PRIVATE ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(bench PRIVATE libshardplan)
target_compile_definitions(
  bench PRIVATE SCRATCH="${CMAKE_CURRENT_BINARY_DIR}" BASELINE="$<TARGET_FILE:baseline>"
                CALLER="$<TARGET_FILE:caller>" PROGRAM="${PROJECT_BINARY_DIR}/shardplan")

file(GLOB scenarios CONFIGURE_DEPENDS *.yaml)
foreach(scenario ${scenarios} ${PROJECT_SOURCE_DIR}/scenarios/tasklane.yaml)
  configure_file(${scenario} . COPYONLY)
endforeach()
