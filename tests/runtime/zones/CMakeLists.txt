add_executable(zones-cpu cpu.c)
target_link_libraries(zones-cpu PRIVATE drawprof_header pthread ${CMAKE_DL_LIBS})

add_library(zones_plugin MODULE plugin.c)
target_link_libraries(zones_plugin PRIVATE drawprof_header)

add_executable(zones-vulkan vulkan.c)
target_link_libraries(zones-vulkan PRIVATE drawprof_header vulkan_test_support ${CMAKE_DL_LIBS})

add_executable(zones-gl gl.c ../../gl_shim/route_linked.c)
target_compile_definitions(zones-gl PRIVATE LINKED_GL=NO_NAMES LINKED_WINDOW_SYSTEM=NO_NAMES)
target_link_libraries(zones-gl PRIVATE drawprof_header gl_test_support)

add_executable(zones-release-1 release_1.c)
