# The folders mirror the source. Each has pytest files, the programs that those run, and in unit/
# cmocka programs.

find_program(PYTEST NAMES pytest-3 pytest REQUIRED)
if(WIN32)
  add_subdirectory(windows)
  return()
endif()

pkg_check_modules(CMOCKA REQUIRED IMPORTED_TARGET cmocka)

add_custom_target(unit_tests)

# Makes a test of each test_*.c in the calling folder, linked with the given libraries.
function(drawprof_unit_tests)
  file(GLOB sources CONFIGURE_DEPENDS test_*.c)
  foreach(source ${sources})
    cmake_path(GET source STEM name)
    add_executable(${name} ${source})
    target_link_libraries(${name} PRIVATE ${ARGN} PkgConfig::CMOCKA m)
    add_dependencies(unit_tests ${name})
    add_test(NAME unit/${name} COMMAND ${name})
    set_tests_properties(unit/${name} PROPERTIES LABELS unit TIMEOUT 120
      ENVIRONMENT DRAWPROF_SETTINGS=off)
  endforeach()
endfunction()

if(CMAKE_CROSSCOMPILING)
  include(cross.cmake)
  return()
endif()

file(GLOB folder_lists CONFIGURE_DEPENDS */CMakeLists.txt */*/CMakeLists.txt)
list(FILTER folder_lists EXCLUDE REGEX /tests/windows/)
foreach(folder_list ${folder_lists})
  cmake_path(GET folder_list PARENT_PATH folder)
  add_subdirectory(${folder})
endforeach()

file(GLOB suites CONFIGURE_DEPENDS */test_*.py */*/test_*.py)
list(FILTER suites EXCLUDE REGEX "/abi/|/tests/windows/")
if(NOT DRAWPROF_ARCH STREQUAL x86_64)
  list(FILTER suites EXCLUDE REGEX "/test_(32_bit|packages|wine)\\.py$")
elseif(NOT DRAWPROF_ALL_TESTS)
  list(FILTER suites EXCLUDE REGEX "/test_(32_bit|wine)\\.py$")
endif()
foreach(suite ${suites})
  cmake_path(GET suite STEM name)
  cmake_path(RELATIVE_PATH suite OUTPUT_VARIABLE test)
  cmake_path(REMOVE_EXTENSION test)
  set(labels e2e)
  if(name MATCHES "^test_stress")
    list(APPEND labels stress)
  endif()
  add_test(NAME ${test} COMMAND ${PYTEST} -q ${suite})
  set_tests_properties(${test} PROPERTIES LABELS "${labels}" TIMEOUT 600
    ENVIRONMENT "DRAWPROF_TEST_BUILD=${PROJECT_BINARY_DIR};PYTHONDONTWRITEBYTECODE=1")
endforeach()

if(TARGET companion AND DRAWPROF_ALL_TESTS)
  set_property(TEST install/test_packages APPEND PROPERTY ENVIRONMENT DRAWPROF_TEST_32_BIT=1)
  add_test(NAME i386/all
    COMMAND ${CMAKE_CTEST_COMMAND} --test-dir ${DRAWPROF_COMPANION_DIR} --output-on-failure)
endif()
