pkg_check_modules(JANSSON REQUIRED IMPORTED_TARGET jansson)
find_package(ZLIB REQUIRED)

drawprof_folder_sources(sources)
list(FILTER sources EXCLUDE REGEX "^(main\\.c|doctor/probe/)")
add_library(cli STATIC ${sources})
target_link_libraries(cli PUBLIC analysis PkgConfig::JANSSON ZLIB::ZLIB)
if(WIN32)
  find_library(UTF8PROC_LIBRARY utf8proc REQUIRED)
  target_link_libraries(cli PRIVATE ${UTF8PROC_LIBRARY})
  set(resources win32/drawprof.rc)
  set_source_files_properties(${resources} PROPERTIES
    OBJECT_DEPENDS ${CMAKE_CURRENT_SOURCE_DIR}/win32/drawprof.manifest)
else()
  pkg_check_modules(NCURSES REQUIRED IMPORTED_TARGET ncursesw)
  target_link_libraries(cli PRIVATE PkgConfig::NCURSES)
  # ncurses' flags would define _XOPEN_SOURCE and _DEFAULT_SOURCE beside our _GNU_SOURCE.
  set_target_properties(PkgConfig::NCURSES PROPERTIES INTERFACE_COMPILE_OPTIONS "")
endif()

file(RELATIVE_PATH libdir ${DRAWPROF_BUILD_BINDIR} ${DRAWPROF_BUILD_LIBDIR})
file(RELATIVE_PATH datadir ${DRAWPROF_BUILD_BINDIR} ${DRAWPROF_BUILD_DATADIR})
target_compile_definitions(cli PRIVATE DRAWPROF_ARCH="${DRAWPROF_ARCH}"
  LIBDIR_FROM_BINDIR="${libdir}" DATADIR_FROM_BINDIR="${datadir}" FOLDER_32="${DRAWPROF_FOLDER_32}")

add_executable(drawprof main.c ${resources})
target_link_libraries(drawprof PRIVATE cli)
set_target_properties(drawprof PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${DRAWPROF_BUILD_BINDIR})
install(TARGETS drawprof DESTINATION ${DRAWPROF_BINDIR})

set(scripts common.js sums.js periods.js thread_times.js points.js stacks.js excerpts.js verdict.js
  plot.js selection.js summary.js gaps.js frames.js inspector.js marks.js threads.js stages.js
  table.js tables.js flame.js functions.js main.js)
list(JOIN scripts "," script_list)
list(TRANSFORM scripts PREPEND report/html/)
add_custom_command(OUTPUT html_assets.c
  COMMAND ${CMAKE_COMMAND} -D OUTPUT=${CMAKE_CURRENT_BINARY_DIR}/html_assets.c
    -D "PARTS=html_page=page.html$<SEMICOLON>html_style=page.css$<SEMICOLON>html_script=${script_list}"
    -P ${CMAKE_CURRENT_SOURCE_DIR}/report/html/embed.cmake
  DEPENDS report/html/embed.cmake report/html/page.html report/html/page.css ${scripts} VERBATIM)
target_sources(cli PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/html_assets.c)
