# The libraries for 32-bit programs. CMake has one compiler in a build, so they come from a second
# build of this project, the companion, which puts its files into our folders.

set(DRAWPROF_32BIT AUTO CACHE STRING "Also build for 32-bit programs: AUTO, ON or OFF")
set_property(CACHE DRAWPROF_32BIT PROPERTY STRINGS AUTO ON OFF)

string(TOUPPER ${DRAWPROF_32BIT} wanted)
if(NOT wanted OR (wanted STREQUAL AUTO AND (DRAWPROF_SANITIZE OR NOT DRAWPROF_ARCH STREQUAL x86_64)))
  return()
elseif(NOT DRAWPROF_ARCH STREQUAL x86_64)
  message(FATAL_ERROR "DRAWPROF_32BIT is for x86-64 builds, and this one is for ${DRAWPROF_ARCH}")
endif()

# The same choice as in toolchains/i386.cmake. Either may be there without its C library.
find_program(compiler_32 i686-linux-gnu-gcc NO_CACHE)
if(NOT compiler_32)
  set(compiler_32 gcc -m32)
endif()
execute_process(COMMAND ${compiler_32} -shared -include errno.h -x c /dev/null
  -o ${PROJECT_BINARY_DIR}/CMakeFiles/empty_32.so RESULT_VARIABLE status ERROR_QUIET)
if(NOT status EQUAL 0)
  list(JOIN compiler_32 " " command)
  set(problem "${command} cannot build a 32-bit library (see docs/install.md)")
  if(NOT wanted STREQUAL AUTO)
    message(FATAL_ERROR "DRAWPROF_32BIT is on, but ${problem}")
  endif()
  message(STATUS "32-bit programs will not be profiled: ${problem}")
  return()
endif()

set(arguments -DDRAWPROF_COMPANION=ON --log-level=NOTICE --no-warn-unused-cli
  --toolchain ${CMAKE_CURRENT_LIST_DIR}/toolchains/i386.cmake)
foreach(variable
    CMAKE_BUILD_TYPE CMAKE_C_COMPILER_LAUNCHER CMAKE_INSTALL_PREFIX DRAWPROF_WERROR
    DRAWPROF_LIBDIR DRAWPROF_DATADIR DRAWPROF_BUILD_BINDIR DRAWPROF_BUILD_LIBDIR DRAWPROF_BUILD_DATADIR
    VULKAN_INCLUDE_DIR VULKAN_REGISTRY)
  list(APPEND arguments "-D${variable}=${${variable}}")
endforeach()
if(DRAWPROF_TESTS AND DRAWPROF_ALL_TESTS)
  list(APPEND arguments -DDRAWPROF_TESTS=ON)
else()
  list(APPEND arguments -DDRAWPROF_TESTS=OFF)
endif()

include(ExternalProject)
set(DRAWPROF_COMPANION_DIR ${PROJECT_BINARY_DIR}/i386)
ExternalProject_Add(companion
  SOURCE_DIR ${PROJECT_SOURCE_DIR} BINARY_DIR ${DRAWPROF_COMPANION_DIR} CMAKE_ARGS ${arguments}
  BUILD_ALWAYS ON LOG_BUILD ON LOG_OUTPUT_ON_FAILURE ON INSTALL_COMMAND "")
install(SCRIPT ${DRAWPROF_COMPANION_DIR}/cmake_install.cmake)

# For LD_PRELOAD: every name that glibc may put for $PLATFORM in a 64-bit process.
foreach(platform x86_64 haswell xeon_phi)
  set(folder ${DRAWPROF_BUILD_LIBDIR}/${platform})
  file(MAKE_DIRECTORY ${folder})
  file(CREATE_LINK ../libdrawprof.so ${folder}/libdrawprof.so SYMBOLIC)
  install(DIRECTORY ${folder} DESTINATION ${DRAWPROF_LIBDIR})
endforeach()
