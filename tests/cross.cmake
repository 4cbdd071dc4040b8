# The tests of a build for another processor: those that need no real driver.

if(DRAWPROF_ARCH STREQUAL i386)
  # Unlike the libraries, test programs have the frames that compilers usually make.
  add_compile_options(-mincoming-stack-boundary=4)
endif()

if(DRAWPROF_COMPANION)
  # It has only the code that runs inside the program.
  foreach(area capture core hud sampler stacks util)
    add_subdirectory(unit/${area})
  endforeach()
  # For e2e/test_32_bit.py.
  add_subdirectory(fake_driver)
  add_subdirectory(vulkan EXCLUDE_FROM_ALL)
  set_target_properties(vulkan-scenario PROPERTIES EXCLUDE_FROM_ALL OFF)
else()
  add_subdirectory(support EXCLUDE_FROM_ALL)
  file(GLOB area_lists CONFIGURE_DEPENDS unit/*/CMakeLists.txt)
  foreach(area_list ${area_lists})
    cmake_path(GET area_list PARENT_PATH area)
    add_subdirectory(${area})
  endforeach()
endif()
add_subdirectory(abi)

if(CMAKE_CROSSCOMPILING_EMULATOR)
  foreach(test test_pe_image test_unwind)
    target_sources(${test} PRIVATE emulator/system_calls.c)
    target_link_options(${test} PRIVATE LINKER:--wrap=arch_system_call,--wrap=procfs_read_whole)
  endforeach()
endif()
