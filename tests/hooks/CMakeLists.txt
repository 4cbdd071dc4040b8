foreach(name stack_use exit_in_hook)
  add_executable(${name} ${name}.c ../stress/gl_user.c ../stress/vulkan_user.c
    ../gl_shim/route_linked.c)
  target_compile_definitions(${name} PRIVATE LINKED_GL=NO_NAMES LINKED_WINDOW_SYSTEM=NO_NAMES)
  target_link_libraries(${name} PRIVATE drawprof_header vulkan_test_support gl_test_support)
  target_link_options(${name} PRIVATE LINKER:--wrap=facts_count_call)
endforeach()
set_target_properties(exit_in_hook PROPERTIES ENABLE_EXPORTS ON)
