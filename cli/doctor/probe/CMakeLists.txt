# What `drawprof doctor` profiles. It links libc only, so that it is built for each word size and
# starts where an API is missing.
drawprof_folder_sources(sources)
add_executable(drawprof-probe ${sources})
target_include_directories(drawprof-probe SYSTEM PRIVATE ${VULKAN_INCLUDE_DIR})
target_link_libraries(drawprof-probe PRIVATE offers drawprof_header ${CMAKE_DL_LIBS})
set_target_properties(drawprof-probe PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${DRAWPROF_BUILD_LIBDIR})
install(TARGETS drawprof-probe DESTINATION ${DRAWPROF_LIBDIR})
