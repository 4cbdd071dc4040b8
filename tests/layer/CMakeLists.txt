include(${PROJECT_SOURCE_DIR}/cmake/Shaders.cmake)
pkg_check_modules(XLIB REQUIRED IMPORTED_TARGET x11)
find_package(Threads REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS support/*.c)
file(GLOB shaders CONFIGURE_DEPENDS shaders/*)
add_library(vulkan_test_support STATIC ${sources})
drawprof_shaders(vulkan_test_support ${shaders})
target_link_libraries(vulkan_test_support PUBLIC volk PkgConfig::XLIB Threads::Threads)

file(GLOB sources CONFIGURE_DEPENDS scenarios/*.c)
add_executable(vulkan-scenario ${sources})
target_link_libraries(vulkan-scenario PRIVATE vulkan_test_support)

add_executable(capture-dump capture_dump.c)
target_link_libraries(capture-dump PRIVATE common)

add_library(neighbour_layer MODULE neighbour_layer.c)
target_link_libraries(neighbour_layer PRIVATE ${CMAKE_DL_LIBS})

add_library(failing_malloc MODULE failing_malloc.c)
target_link_libraries(failing_malloc PRIVATE ${CMAKE_DL_LIBS})
