# Each folder builds programs for the sections of scripts/bench.
file(GLOB program_lists CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(program_list ${program_lists})
  cmake_path(GET program_list PARENT_PATH folder)
  add_subdirectory(${folder})
endforeach()
