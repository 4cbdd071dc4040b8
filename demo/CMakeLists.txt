include(${PROJECT_SOURCE_DIR}/cmake/Glad.cmake)
include(${PROJECT_SOURCE_DIR}/cmake/Shaders.cmake)
pkg_check_modules(SDL2 REQUIRED IMPORTED_TARGET sdl2)

drawprof_folder_sources(sources)
add_executable(drawprof-demo ${sources})
target_link_libraries(drawprof-demo PRIVATE drawprof_header volk glad PkgConfig::SDL2 m)
set_target_properties(drawprof-demo PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${DRAWPROF_BUILD_BINDIR})
# A function that ends in a call stays on the stack, where the sampler can see it.
target_compile_options(drawprof-demo PRIVATE -fno-optimize-sibling-calls)

# Both back ends use the same shaders: Vulkan as SPIR-V, and GL as text.
file(GLOB shaders CONFIGURE_DEPENDS shaders/*)
drawprof_shaders(drawprof-demo ${shaders})
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${shaders})
foreach(shader ${shaders})
  cmake_path(GET shader FILENAME name)
  string(MAKE_C_IDENTIFIER ${name} array)
  file(READ ${shader} text)
  string(REPLACE "\n" "\\n\"\n\"" text "${text}")
  string(APPEND texts "static const char ${array}[] =\n\"${text}\";\n")
endforeach()
file(CONFIGURE OUTPUT shader_text.h CONTENT "@texts@" @ONLY)
