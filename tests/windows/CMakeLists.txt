# The tests of the Windows build. One run of pytest has them all, since they share Wine's registry.
include(${PROJECT_SOURCE_DIR}/cmake/Glad.cmake)

set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/programs)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${CMAKE_RUNTIME_OUTPUT_DIRECTORY})
set(CMAKE_SHARED_MODULE_PREFIX "")
add_subdirectory(../bench/hook_cost hook_cost)

add_executable(wgl-imports programs/wgl.c)
target_link_libraries(wgl-imports PRIVATE glad opengl32)
add_executable(wgl-loads programs/wgl.c)
target_link_libraries(wgl-loads PRIVATE glad)
target_compile_definitions(wgl-loads PRIVATE LOADS_OPENGL32)

add_executable(two-drivers programs/two_drivers.c)
add_executable(launcher programs/launcher.c)
add_executable(exits programs/exits.c)
target_link_libraries(exits PRIVATE drawprof_header)

add_library(plugin MODULE programs/plugin.c)
target_link_libraries(plugin PRIVATE drawprof_header)

# One program twice: with only a PDB, and as gcc makes it, with DWARF 5 and the old C library.
set(debugging -g -fno-optimize-sibling-calls)
add_executable(planted-pdb programs/planted.c)
target_link_libraries(planted-pdb PRIVATE drawprof_header)
target_compile_options(planted-pdb PRIVATE ${debugging} -gcodeview)
target_link_options(planted-pdb PRIVATE -s LINKER:--pdb=)

set(program ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/planted-dwarf.exe)
add_custom_command(OUTPUT ${program}
  COMMAND x86_64-w64-mingw32-gcc -O2 -Wall -Werror ${debugging} -I${PROJECT_SOURCE_DIR}
          -I${PROJECT_SOURCE_DIR}/include ${CMAKE_CURRENT_SOURCE_DIR}/programs/planted.c -o ${program}
  DEPENDS planted-pdb VERBATIM)
add_custom_target(planted-dwarf ALL DEPENDS ${program})

add_compile_options("SHELL:-include ${CMAKE_CURRENT_SOURCE_DIR}/posix.h")
add_subdirectory(../layer layer)
# Debian's winpthreads was built for the old C library.
target_link_options(vulkan-scenario PRIVATE LINKER:-Xlink=-alternatename:_setjmp=__intrinsic_setjmp
  LINKER:-u,__intrinsic_setjmp)

# The unit tests, but for those of Linux's own parts, and those that use links, pipes or mappings.
find_library(CMOCKA_LIBRARY cmocka REQUIRED)
add_library(synthetic STATIC ../support/synthetic.c ../support/synthetic_samples.c)
target_link_libraries(synthetic PUBLIC analysis)
file(GLOB sources CONFIGURE_DEPENDS ../*/unit/test_*.c)
foreach(name drm_usage sysfs mutex_owner unwind wine_stack switch_log cfi_row eh_frame elf_file mappings
    call_tree stage_rules capture figures kernel_placer name_files pe_image pe_symbols rule_stages settings_file)
  list(FILTER sources EXCLUDE REGEX "/test_${name}\\.c$")
endforeach()
foreach(source ${sources})
  cmake_path(GET source STEM name)
  add_executable(${name} ${source})
  target_link_libraries(${name} PRIVATE cli runtime sampler synthetic ${CMOCKA_LIBRARY})
endforeach()
target_link_options(test_thread_snapshot PRIVATE
  LINKER:--wrap=os_thread_running_ns,--wrap=os_thread_runnable_ns)
target_link_options(test_sampled_calls PRIVATE LINKER:--wrap=os_monotonic_ns,--wrap=clock_init)

add_test(NAME windows/all COMMAND ${PYTEST} -q ${CMAKE_CURRENT_SOURCE_DIR})
set_tests_properties(windows/all PROPERTIES TIMEOUT 900
  ENVIRONMENT "DRAWPROF_TEST_WINDOWS_BUILD=${PROJECT_BINARY_DIR};PYTHONDONTWRITEBYTECODE=1")
