include(${PROJECT_SOURCE_DIR}/cmake/Glad.cmake)
pkg_check_modules(XLIB REQUIRED IMPORTED_TARGET x11)
pkg_check_modules(SDL REQUIRED IMPORTED_TARGET sdl2)

add_library(hud_test_support STATIC show.c)
target_link_libraries(hud_test_support PUBLIC PkgConfig::XLIB)

add_executable(hud-vulkan vulkan.c vulkan_screen.c)
target_link_libraries(hud-vulkan PRIVATE hud_test_support vulkan_test_support)

add_executable(hud-gl gl.c gl_state.c)
target_link_libraries(hud-gl PRIVATE hud_test_support glad PkgConfig::SDL)

add_executable(hud-replay replay.c)
target_link_libraries(hud-replay PRIVATE runtime)

# The shim's own cases, in a window that the panel fits in.
foreach(property SOURCES SOURCE_DIR)
  get_target_property(cases_${property} gl_cases ${property})
  get_target_property(support_${property} gl_test_support ${property})
endforeach()
set(sources ${cases_SOURCES} ${support_SOURCES})
list(TRANSFORM sources PREPEND ${cases_SOURCE_DIR}/ REGEX "^[^/]")
add_executable(hud-gl-cases ${sources})
target_compile_definitions(hud-gl-cases PRIVATE WINDOW_WIDTH=256 WINDOW_HEIGHT=176
  $<TARGET_PROPERTY:gl_cases,COMPILE_DEFINITIONS>)
target_link_libraries(hud-gl-cases PRIVATE $<TARGET_PROPERTY:gl_cases,LINK_LIBRARIES>)
