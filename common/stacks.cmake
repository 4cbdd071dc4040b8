# stacks/ and symbols/ are a library of their own, since they need more than libc.

if(NOT DRAWPROF_COMPANION OR DRAWPROF_TESTS)
  set(required REQUIRED)
endif()
pkg_check_modules(LIBDW ${required} IMPORTED_TARGET GLOBAL libdw libelf)
find_path(DEMANGLE_INCLUDE_DIR demangle.h PATH_SUFFIXES libiberty ${required})
find_library(IBERTY_LIBRARY iberty ${required})
# A private copy where there is one: inih's options are global, and the program may use it too.
find_library(INIH_LIBRARY NAMES libinih.a inih ${required})
if(NOT (LIBDW_FOUND AND DEMANGLE_INCLUDE_DIR AND IBERTY_LIBRARY AND INIH_LIBRARY))
  message(NOTICE "32-bit programs will get no stack samples: the i386 builds of libdw, libiberty "
    "or inih are missing (see docs/install.md)")
  return()
endif()

include(CheckSymbolExists)
set(CMAKE_REQUIRED_LIBRARIES ${INIH_LIBRARY})
check_symbol_exists(ini_max_line ini.h INIH_HAS_OPTIONS)

file(GLOB presets CONFIGURE_DEPENDS stacks/presets/*.ini)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${presets})
set(entries "")
foreach(preset ${presets})
  cmake_path(GET preset STEM name)
  file(READ ${preset} bytes HEX)
  string(REGEX REPLACE "(..)" "\\\\x\\1" bytes ${bytes})
  string(APPEND entries "{\"${name}\", \"${bytes}\"},\n")
endforeach()
file(CONFIGURE OUTPUT stacks/stage_presets.inc CONTENT "@entries@" @ONLY)

drawprof_folder_sources(sources stacks symbols)
add_library(stacks STATIC ${sources})
target_include_directories(stacks SYSTEM PRIVATE ${DEMANGLE_INCLUDE_DIR})
target_compile_definitions(stacks PUBLIC INIH_HAS_OPTIONS=$<BOOL:${INIH_HAS_OPTIONS}>)
target_link_libraries(stacks PUBLIC common PkgConfig::LIBDW ${IBERTY_LIBRARY} ${INIH_LIBRARY})
