cmake_minimum_required(VERSION 3.21)
project(drawprof VERSION 0.1.0 LANGUAGES C ASM)

include(GNUInstallDirs)
include(cmake/Compiler.cmake)
include(cmake/Layout.cmake)

option(DRAWPROF_DEMO "Build the demo" OFF)
option(DRAWPROF_TESTS "Build the tests and the benchmark" OFF)

find_package(PkgConfig REQUIRED)
find_package(Python3 REQUIRED COMPONENTS Interpreter)
include(cmake/Vulkan.cmake)

add_subdirectory(util)
add_subdirectory(capture)
add_subdirectory(core)
include(cmake/Library.cmake)

foreach(part include hud layer gl_shim stacks sampler probe manifest analysis cli manual)
  add_subdirectory(${part})
endforeach()

if(DRAWPROF_DEMO OR DRAWPROF_TESTS)
  add_subdirectory(demo)
endif()
if(DRAWPROF_TESTS)
  enable_testing()
  add_subdirectory(tests)
  add_subdirectory(bench)
endif()
