drawprof_folder_sources(sources)
list(FILTER sources EXCLUDE REGEX "^privileged\\.c$")
add_executable(stress-program ${sources} ../gl_shim/route_linked.c)
target_compile_definitions(stress-program PRIVATE LINKED_GL=NO_NAMES LINKED_WINDOW_SYSTEM=NO_NAMES)
target_link_libraries(stress-program PRIVATE drawprof_header vulkan_test_support gl_test_support common)
target_link_options(stress-program PRIVATE LINKER:--wrap=facts_count_call)

# Linked with the library, because the dynamic linker ignores LD_PRELOAD for such a program.
add_executable(privileged-program privileged.c)
target_link_libraries(privileged-program PRIVATE
  drawprof_header -Wl,--no-as-needed drawprof_library stub_driver)

# All that the presets of the sanitizers run, which select it by the labels unit and stress.
add_custom_target(sanitizer_tests)
add_dependencies(sanitizer_tests
  unit_tests stress-program drawprof drawprof_library sampler_library fake_driver
  fake_gles)
