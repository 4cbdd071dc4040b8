# The tests look for these programs' functions in stacks, so each must keep a frame of its own.
add_compile_options(-fno-inline -fno-optimize-sibling-calls)

add_executable(planted-vulkan planted.c vulkan.c)
target_link_libraries(planted-vulkan PRIVATE vulkan_test_support)

add_executable(planted-gl planted.c gl.c ../../gl_shim/route_linked.c)
target_compile_definitions(planted-gl PRIVATE LINKED_GL=NO_NAMES LINKED_WINDOW_SYSTEM=NO_NAMES)
target_link_libraries(planted-gl PRIVATE gl_test_support pthread)

add_executable(phases-vulkan phases.c vulkan.c)
target_link_libraries(phases-vulkan PRIVATE vulkan_test_support)

add_executable(phases-gl phases.c gl.c ../../gl_shim/route_linked.c)
target_compile_definitions(phases-gl PRIVATE LINKED_GL=NO_NAMES LINKED_WINDOW_SYSTEM=NO_NAMES)
target_link_libraries(phases-gl PRIVATE gl_test_support pthread)
