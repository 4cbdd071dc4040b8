# Programs with known stacks, built as games are shipped: optimised, and without frame pointers.

enable_language(CXX)
add_compile_options(-O2 -g -fomit-frame-pointer -fno-optimize-sibling-calls)
# The sampler must cope with these programs, not with a sanitizer's signal stack and interceptors.
add_compile_options(-fno-sanitize=all)

add_library(stub_driver SHARED stub_driver.c)

add_executable(sampled-program
  main.c work.c known.c hostile.c runtimes.c threads.c waits.c exceptions.cpp generated.c
  kernel.c named_code.c machine_code_${DRAWPROF_ARCH}.S)
target_link_libraries(sampled-program PRIVATE stub_driver ${CMAKE_DL_LIBS} pthread)

# Two libraries that differ only in a name, so that each loads where the other was.
foreach(name first second)
  add_library(${name}_core MODULE plugin.c work.c)
  target_compile_definitions(${name}_core PRIVATE CORE_FUNCTION=${name}_core_work)
  target_link_libraries(${name}_core PRIVATE stub_driver)
  add_dependencies(sampled-program ${name}_core)
endforeach()

add_library(tls_plugin MODULE tls_plugin.c)
add_library(malloc_guard MODULE malloc_guard.c)
add_dependencies(sampled-program tls_plugin malloc_guard)

add_executable(unprivileged unprivileged.c)
add_executable(perf-allowed perf_allowed.c)
add_executable(trace-signals trace_signals.c)

add_executable(wait-dump wait_dump.c)
target_link_libraries(wait-dump PRIVATE common)

if(DRAWPROF_ARCH STREQUAL x86_64)
  add_library(wine_driver MODULE wine_driver.c)
  target_link_libraries(wine_driver PRIVATE stub_driver)
endif()
