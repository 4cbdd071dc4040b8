# Samples should show these programs' functions as the simulation's do.
add_compile_options(-fno-inline -fno-optimize-sibling-calls -g)

add_library(accuracy_game OBJECT game/game.c game/routines.c game/scenario.c)
target_link_libraries(accuracy_game PUBLIC common)

add_executable(accuracy-simulated simulated/capture.c simulated/driver.c simulated/machine.c
  simulated/main.c simulated/samples.c)
target_link_libraries(accuracy-simulated PRIVATE accuracy_game synthetic)

add_executable(accuracy-vulkan real/machine.c real/main.c real/vulkan.c real/work.c)
target_link_libraries(accuracy-vulkan PRIVATE accuracy_game vulkan_test_support)

add_executable(accuracy-gl real/machine.c real/main.c real/gl.c real/work.c)
target_link_libraries(accuracy-gl PRIVATE accuracy_game pthread ${CMAKE_DL_LIBS})

# drawprof knows a driver's thread by the name of its library.
add_custom_command(OUTPUT libgallium-fake.so DEPENDS fake_gles VERBATIM
  COMMAND ${CMAKE_COMMAND} -E copy $<TARGET_FILE:fake_gles> libgallium-fake.so)
add_custom_target(accuracy_gl_driver DEPENDS libgallium-fake.so)
add_dependencies(accuracy-gl accuracy_gl_driver)
