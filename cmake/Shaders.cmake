# Compiles GLSL to SPIR-V at build time.
include_guard(GLOBAL)

find_program(GLSLANG_VALIDATOR glslangValidator REQUIRED)

# For each FILE such as shaders/quad.vert, gives TARGET the header "quad.vert.h", which defines
# the array quad_vert. Include it in one source file only.
function(drawprof_shaders target)
  set(folder ${CMAKE_CURRENT_BINARY_DIR}/${target}-spirv)
  file(MAKE_DIRECTORY ${folder})
  foreach(source ${ARGN})
    cmake_path(ABSOLUTE_PATH source)
    cmake_path(GET source FILENAME name)
    string(MAKE_C_IDENTIFIER ${name} array)
    add_custom_command(OUTPUT ${folder}/${name}.h
      COMMAND ${GLSLANG_VALIDATOR} --quiet -V --vn ${array} -o ${folder}/${name}.h ${source}
      DEPENDS ${source} VERBATIM)
    target_sources(${target} PRIVATE ${folder}/${name}.h)
  endforeach()
  target_include_directories(${target} SYSTEM PRIVATE ${folder})
endfunction()
