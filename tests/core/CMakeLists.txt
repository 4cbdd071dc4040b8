add_executable(core-host host.c)
target_link_libraries(core-host PRIVATE core)
