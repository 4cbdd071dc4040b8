drawprof_folder_sources(sources)
add_library(hud STATIC ${sources})
target_link_libraries(hud PUBLIC core)
target_link_libraries(drawprof_library PRIVATE hud)
