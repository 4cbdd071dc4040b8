cmake_minimum_required(VERSION 3.21)
project(drawprof VERSION 0.1.0 LANGUAGES C ASM)

include(GNUInstallDirs)
include(cmake/Compiler.cmake)
include(cmake/Layout.cmake)

option(DRAWPROF_DEMO "Build the demo" OFF)
option(DRAWPROF_TESTS "Build the tests and the benchmark" OFF)
option(DRAWPROF_ALL_TESTS "With the tests, also those of 32-bit programs and under Wine" OFF)

find_package(PkgConfig REQUIRED)
find_package(Python3 REQUIRED COMPONENTS Interpreter)
include(cmake/Vulkan.cmake)

add_subdirectory(common)
include(cmake/Library.cmake)

foreach(part runtime include layer gl_shim sampler cli/doctor/probe manifest)
  add_subdirectory(${part})
endforeach()

if(NOT DRAWPROF_COMPANION)
  add_subdirectory(analysis)
  add_subdirectory(cli)
  if(NOT WIN32)
    add_subdirectory(docs/man)
    include(cmake/Companion.cmake)
  endif()
  include(cmake/Package.cmake)
endif()

if(DRAWPROF_DEMO OR (DRAWPROF_TESTS AND NOT CMAKE_CROSSCOMPILING))
  add_subdirectory(demo)
endif()
if(DRAWPROF_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
