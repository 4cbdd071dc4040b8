drawprof_folder_sources(sources util os capture settings counters)
add_library(common STATIC ${sources})
if(WIN32)
  target_link_libraries(common PUBLIC ntdll synchronization)
else()
  target_link_libraries(common PUBLIC ${CMAKE_DL_LIBS} pthread)
endif()

drawprof_folder_sources(sources offers)
add_library(offers STATIC ${sources})
target_include_directories(offers SYSTEM PRIVATE ${VULKAN_INCLUDE_DIR})
target_link_libraries(offers PUBLIC common glad_per_context)

include(stacks.cmake)
