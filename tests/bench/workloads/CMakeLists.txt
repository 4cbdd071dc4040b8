include(${PROJECT_SOURCE_DIR}/cmake/Glad.cmake)
pkg_check_modules(SDL2 REQUIRED IMPORTED_TARGET sdl2)

add_library(bench_workload STATIC profiler_use.c workload.c)
# Only for the header of the cycle counter: nothing of the runtime is linked.
target_compile_definitions(bench_workload PUBLIC
  $<TARGET_PROPERTY:runtime,INTERFACE_COMPILE_DEFINITIONS>)
target_link_libraries(bench_workload PUBLIC common)

add_executable(bench-vulkan vulkan.c)
target_link_libraries(bench-vulkan PRIVATE bench_workload vulkan_test_support)

add_executable(bench-gl gl.c)
target_link_libraries(bench-gl PRIVATE bench_workload glad PkgConfig::SDL2)

add_executable(bench-zones zones.c)
target_link_libraries(bench-zones PRIVATE bench_workload drawprof_header)
