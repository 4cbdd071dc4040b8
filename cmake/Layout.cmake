# The build folder is laid out like an installation, and every path between the parts is relative,
# so both work wherever they are moved.

set(DRAWPROF_LIBDIR ${CMAKE_INSTALL_LIBDIR}/drawprof)
set(DRAWPROF_BUILD_BINDIR ${PROJECT_BINARY_DIR}/${CMAKE_INSTALL_BINDIR})
set(DRAWPROF_BUILD_LIBDIR ${PROJECT_BINARY_DIR}/${DRAWPROF_LIBDIR})
set(DRAWPROF_BUILD_DATADIR ${PROJECT_BINARY_DIR}/${CMAKE_INSTALL_DATADIR})
