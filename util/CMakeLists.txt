drawprof_folder_sources(sources)
add_library(util STATIC ${sources})
