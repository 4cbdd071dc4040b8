# stacks/ and symbols/ are libraries of their own, since they need more than libc. The sampler takes
# `stacks`, which links only archives where there are any. The command adds `debug_symbols`.

if(NOT DRAWPROF_COMPANION OR DRAWPROF_TESTS)
  set(required REQUIRED)
endif()
find_path(DEMANGLE_INCLUDE_DIR demangle.h PATH_SUFFIXES libiberty ${required})
if(DRAWPROF_COMPANION)
  # On Arch the usual folders hold the 64-bit libraries.
  set(folders PATHS ${DRAWPROF_FOREIGN_LIBDIR} NO_DEFAULT_PATH)
endif()
find_library(IBERTY_LIBRARY NAMES libiberty.a iberty ${folders} ${required})
# Also because inih's options are global, and the program may use it too.
find_library(INIH_LIBRARY NAMES libinih.a inih ${folders} ${required})
if(NOT (DEMANGLE_INCLUDE_DIR AND IBERTY_LIBRARY AND INIH_LIBRARY))
  message(NOTICE "32-bit programs will get no stack samples: the i386 builds of libiberty or inih "
    "are missing (see docs/install.md)")
  return()
endif()
if(NOT INIH_LIBRARY MATCHES "\\.a$")
  message(NOTICE "There is no libinih.a, so the sampler will need ${INIH_LIBRARY}, which a "
    "container may lack (see docs/install.md)")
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
set(debug_pattern "/(debug_[a-z]+|inline_index|pe_debug|pe_reader|symbolizer_process)\\.c$")
set(debug_sources ${sources})
list(FILTER debug_sources INCLUDE REGEX ${debug_pattern})
list(FILTER sources EXCLUDE REGEX ${debug_pattern})

add_library(stacks STATIC ${sources})
target_include_directories(stacks SYSTEM PRIVATE ${DEMANGLE_INCLUDE_DIR})
target_compile_definitions(stacks PUBLIC INIH_HAS_OPTIONS=$<BOOL:${INIH_HAS_OPTIONS}>)
target_link_libraries(stacks PUBLIC common ${IBERTY_LIBRARY} ${INIH_LIBRARY})

if(DRAWPROF_COMPANION AND NOT DRAWPROF_TESTS)
  return()
elseif(WIN32)
  find_library(BACKTRACE_LIBRARY backtrace REQUIRED)
  set(debug_readers ${BACKTRACE_LIBRARY} dbghelp)
else()
  pkg_check_modules(LIBDW REQUIRED IMPORTED_TARGET GLOBAL libdw libelf)
  set(debug_readers PkgConfig::LIBDW)
endif()
add_library(debug_symbols STATIC ${debug_sources})
target_link_libraries(debug_symbols PUBLIC stacks ${debug_readers})
