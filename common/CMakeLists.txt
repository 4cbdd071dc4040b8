drawprof_folder_sources(sources util os capture settings)
add_library(common STATIC ${sources})
target_link_libraries(common PUBLIC ${CMAKE_DL_LIBS} pthread)

include(stacks.cmake)
