add_library(drawprof_header INTERFACE)
target_include_directories(drawprof_header INTERFACE ${CMAKE_CURRENT_SOURCE_DIR})
install(FILES drawprof.h TYPE INCLUDE)
