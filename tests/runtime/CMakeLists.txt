add_executable(runtime-host host.c)
target_link_libraries(runtime-host PRIVATE runtime)
