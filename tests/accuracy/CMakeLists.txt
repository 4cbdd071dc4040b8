# Samples should show these programs' functions as the simulation's do.
add_compile_options(-fno-inline -fno-optimize-sibling-calls)

add_library(accuracy_game OBJECT game/game.c game/scenario.c)
target_link_libraries(accuracy_game PUBLIC common)

add_executable(accuracy-simulated simulated/capture.c simulated/driver.c simulated/machine.c
  simulated/main.c simulated/samples.c)
target_link_libraries(accuracy-simulated PRIVATE accuracy_game synthetic)
