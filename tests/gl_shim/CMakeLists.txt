include(${PROJECT_SOURCE_DIR}/cmake/Glad.cmake)
pkg_check_modules(WINDOW_SYSTEMS REQUIRED IMPORTED_TARGET x11 wayland-client wayland-egl)

add_library(gl_test_support STATIC paint.c route.c window.c window_egl.c window_glx.c)
target_link_libraries(gl_test_support PUBLIC glad PkgConfig::WINDOW_SYSTEMS ${CMAKE_DL_LIBS})

# Gives TARGET the test support, and links it with the named sets of route_linked.c.
function(link_gl target gl_names window_system_names)
  target_sources(${target} PRIVATE route_linked.c)
  target_compile_definitions(${target} PRIVATE
    LINKED_GL=${gl_names}_NAMES LINKED_WINDOW_SYSTEM=${window_system_names}_NAMES)
  target_link_libraries(${target} PRIVATE gl_test_support ${ARGN})
endfunction()

foreach(variant "" _libGL _libOpenGL _libGLESv2 _asan)
  add_executable(gl_scene${variant} scene.c)
endforeach()
add_library(gl_scene_plugin MODULE scene.c)
link_gl(gl_scene NO NO)
link_gl(gl_scene_libGL GL GLX GL)
link_gl(gl_scene_libOpenGL GL EGL OpenGL EGL)
link_gl(gl_scene_libGLESv2 GL EGL GLESv2 EGL)
link_gl(gl_scene_plugin GL EGL GLESv2 EGL)
link_gl(gl_scene_asan NO NO)
if(NOT DRAWPROF_SANITIZE)
  target_compile_options(gl_scene_asan PRIVATE -fsanitize=address)
  target_link_options(gl_scene_asan PRIVATE -fsanitize=address)
endif()

file(GLOB cases CONFIGURE_DEPENDS cases*.c)
add_executable(gl_cases ${cases})
link_gl(gl_cases NO NO volk pthread)

add_executable(gl_frames frames.c)
target_link_libraries(gl_frames PRIVATE GL PkgConfig::WINDOW_SYSTEMS pthread)

# A plug-in that leaves its GL calls to a library of its own.
add_library(gl_frames_library SHARED frames.c)
target_link_libraries(gl_frames_library PRIVATE GL PkgConfig::WINDOW_SYSTEMS pthread)
target_link_options(gl_frames_library PRIVATE LINKER:-z,lazy)
add_library(gl_frames_plugin MODULE plugin.c)
target_link_libraries(gl_frames_plugin PRIVATE -Wl,--no-as-needed gl_frames_library)

add_executable(gl_plugin_host plugin_host.c)
add_executable(gl_look_ups look_ups.c)
set_target_properties(gl_look_ups PROPERTIES ENABLE_EXPORTS ON BUILD_RPATH "$ORIGIN")
if(DRAWPROF_SANITIZE)
  # The sanitizer becomes the caller of dlopen, and only the older RPATH holds for other callers.
  target_link_options(gl_look_ups PRIVATE LINKER:--disable-new-dtags)
endif()

add_executable(gl_unloading unloading.c)
set_target_properties(gl_unloading PROPERTIES ENABLE_EXPORTS ON)
add_library(gl_expiring_paths MODULE expiring_paths.c)
add_library(gl_counted_locks MODULE counted_locks.c)

add_library(gl_plugin MODULE plugin.c)
target_link_libraries(gl_plugin PRIVATE -Wl,--no-as-needed GLESv2)
add_library(gl_interposer MODULE interposer.c)
add_library(gl_dlsym_hook MODULE dlsym_hook.c)
# A sanitizer calls dlsym before it is ready, and with RTLD_NEXT, which needs a tail call.
target_compile_options(gl_dlsym_hook PRIVATE -fno-sanitize=all -O2)

add_library(fake_gles MODULE fake_gles.c fake_gles_counters.c fake_gles_queue.c)
add_library(fake_glx MODULE fake_gles.c fake_gles_counters.c fake_gles_queue.c fake_glx.c)
foreach(fake fake_gles fake_glx)
  target_link_libraries(${fake} PRIVATE common pthread)
  target_compile_options(${fake} PRIVATE -Wno-unused-parameter)
  set_target_properties(${fake} PROPERTIES C_VISIBILITY_PRESET default)
endforeach()

add_executable(gl_swap_intervals swap_intervals.c)
link_gl(gl_swap_intervals NO NO)
