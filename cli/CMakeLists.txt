pkg_check_modules(JANSSON REQUIRED IMPORTED_TARGET jansson)

drawprof_folder_sources(sources)
list(FILTER sources EXCLUDE REGEX "/main\\.c$")
# The settings' table is all that the command shares with the core.
add_library(cli STATIC ${sources} ${PROJECT_SOURCE_DIR}/core/settings.c)
target_link_libraries(cli PUBLIC analysis PkgConfig::JANSSON)

file(RELATIVE_PATH libdir ${DRAWPROF_BUILD_BINDIR} ${DRAWPROF_BUILD_LIBDIR})
file(RELATIVE_PATH datadir ${DRAWPROF_BUILD_BINDIR} ${DRAWPROF_BUILD_DATADIR})
target_compile_definitions(cli PRIVATE
  LIBDIR_FROM_BINDIR="${libdir}" DATADIR_FROM_BINDIR="${datadir}")

add_executable(drawprof main.c)
target_link_libraries(drawprof PRIVATE cli)
set_target_properties(drawprof PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${DRAWPROF_BUILD_BINDIR})
install(TARGETS drawprof)
