# Tests of gl_shim/loader/linux/arch/, which run in the build for each processor.

add_library(abi_driver SHARED driver.c ../fake_gles.c ../fake_gles_counters.c
  ../fake_gles_queue.c)
target_link_libraries(abi_driver PRIVATE common pthread ${CMAKE_DL_LIBS})
target_compile_options(abi_driver PRIVATE -Wno-unused-parameter)
set_target_properties(abi_driver PROPERTIES C_VISIBILITY_PRESET default)

add_executable(abi-gl gl.c)
target_link_libraries(abi-gl PRIVATE abi_driver ${CMAKE_DL_LIBS})
target_compile_options(abi-gl PRIVATE -fomit-frame-pointer -fno-optimize-sibling-calls)
if(DRAWPROF_ARCH STREQUAL i386)
  # As old games do, it calls with a stack that is aligned to 4 bytes only.
  target_compile_options(abi-gl PRIVATE -mpreferred-stack-boundary=2 -mincoming-stack-boundary=2)
endif()

add_executable(abi-look-ups ../look_ups.c)
add_library(abi_interposer MODULE ../interposer.c)
add_library(abi_dlsym_hook MODULE ../dlsym_hook.c)

list(JOIN CMAKE_CROSSCOMPILING_EMULATOR " " emulator)
cmake_path(GET DRAWPROF_BUILD_BINDIR PARENT_PATH command_build)
set(environment
  DRAWPROF_TEST_BUILD=${command_build}
  DRAWPROF_TEST_EMULATOR=${emulator}
  DRAWPROF_TEST_LIBRARY=$<TARGET_FILE:drawprof_library>
  DRAWPROF_TEST_PROGRAMS=${CMAKE_CURRENT_BINARY_DIR}
  PYTHONDONTWRITEBYTECODE=1)
add_test(NAME abi/test_entries COMMAND ${PYTEST} -q ${CMAKE_CURRENT_SOURCE_DIR}/test_entries.py)
set_tests_properties(abi/test_entries PROPERTIES LABELS e2e TIMEOUT 600 ENVIRONMENT "${environment}")
