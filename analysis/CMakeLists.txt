drawprof_folder_sources(sources)
add_library(analysis STATIC ${sources})
target_link_libraries(analysis PUBLIC common m debug_symbols)
