include(${PROJECT_SOURCE_DIR}/cmake/Glad.cmake)

# For drawprof's own calls: one table for each context.
drawprof_glad(glad_per_context OPTIONS --mx EXTENSIONS
  GL_AMD_query_buffer_object GL_ARB_compatibility GL_ARB_pipeline_statistics_query
  GL_ARB_query_buffer_object GL_ARB_timer_query GL_EXT_disjoint_timer_query
  GL_EXT_multiview_timer_query GL_AMD_performance_monitor GL_INTEL_performance_query
  # For the panel:
  GL_ARB_framebuffer_object GL_ARB_viewport_array GL_EXT_occlusion_query_boolean
  GL_EXT_sRGB_write_control GL_EXT_unpack_subimage GL_NV_pixel_buffer_object
  GL_OES_draw_buffers_indexed GL_OES_viewport_array GL_ARB_clip_control GL_EXT_clip_control)

# The wrappers come from glad's copy of the registries, so that its header has all their types.
execute_process(COMMAND ${Python3_EXECUTABLE} -c "import glad; print(glad.__path__[0])"
  OUTPUT_VARIABLE glad_package OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_QUIET)
find_path(GL_REGISTRY_DIR gl.xml REQUIRED NO_CMAKE_FIND_ROOT_PATH
  HINTS ${glad_package}/files /usr/lib/python3/dist-packages/glad/files /usr/share/khronos-api)

file(GLOB generators CONFIGURE_DEPENDS gen/*.py)
set(generated wrappers.c format_names.c command_count.h exports.inc)
list(TRANSFORM generated PREPEND ${CMAKE_CURRENT_BINARY_DIR}/)
add_custom_command(
  OUTPUT ${generated}
  COMMAND ${DRAWPROF_GENERATOR} ${CMAKE_CURRENT_SOURCE_DIR}/gen/gl_wrappers.py
          ${GL_REGISTRY_DIR} ${CMAKE_CURRENT_BINARY_DIR} ${DRAWPROF_SYSTEM}
  DEPENDS ${generators} ${PROJECT_SOURCE_DIR}/common/capture/stages.py ${GL_REGISTRY_DIR}/gl.xml
  VERBATIM)

drawprof_folder_sources(sources)
set(loader loader/${DRAWPROF_SYSTEM})
add_library(gl_shim OBJECT ${sources} ${generated} ${loader}/arch/entry_${DRAWPROF_ARCH}.S)
target_link_libraries(gl_shim PUBLIC runtime offers)
target_link_libraries(drawprof_library PRIVATE gl_shim)

# A sanitizer's run-time library calls dlsym before it is ready for instrumented code.
set_source_files_properties(${loader}/dlsym.c PROPERTIES
  COMPILE_OPTIONS "-fno-sanitize=all;-fno-builtin")
# Full debug information for thousands of wrappers is not worth the time to compile it.
set_source_files_properties(${CMAKE_CURRENT_BINARY_DIR}/wrappers.c PROPERTIES
  COMPILE_OPTIONS -g1)
