set(generated ${CMAKE_CURRENT_BINARY_DIR}/generated)
set(outputs ${generated}/dispatch.h ${generated}/wrappers.c ${generated}/tables.c)
file(GLOB generator gen/*.py ${PROJECT_SOURCE_DIR}/common/capture/stages.py)
add_custom_command(OUTPUT ${outputs}
  COMMAND ${DRAWPROF_GENERATOR} ${CMAKE_CURRENT_SOURCE_DIR}/gen/vulkan_wrappers.py
          ${VULKAN_REGISTRY} ${generated}
  DEPENDS ${generator} ${VULKAN_REGISTRY} VERBATIM)

drawprof_folder_sources(sources)
add_library(layer OBJECT ${sources} ${outputs}
  dispatch/${DRAWPROF_SYSTEM}/arch/unknown_${DRAWPROF_ARCH}.S)
target_include_directories(layer SYSTEM PUBLIC ${VULKAN_INCLUDE_DIR})
target_compile_definitions(layer PUBLIC VK_NO_PROTOTYPES)
target_link_libraries(layer PUBLIC runtime offers)
target_link_libraries(drawprof_library PRIVATE layer)
# Full debug information for hundreds of wrappers is not worth the time to compile it.
set_source_files_properties(${generated}/wrappers.c PROPERTIES COMPILE_OPTIONS -g1)
