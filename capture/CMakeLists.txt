drawprof_folder_sources(sources)
add_library(capture STATIC ${sources})
target_link_libraries(capture PUBLIC util)
