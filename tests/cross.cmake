# The tests of a build for another processor: those that need no real driver.

if(DRAWPROF_ARCH STREQUAL i386)
  # Unlike the libraries, test programs have the frames that compilers usually make.
  add_compile_options(-mincoming-stack-boundary=4)
endif()

if(DRAWPROF_COMPANION)
  # It has only the code that runs inside the program.
  foreach(area common runtime sampler)
    add_subdirectory(${area}/unit)
  endforeach()
  # For install/test_32_bit.py.
  add_subdirectory(fake_driver)
  add_subdirectory(layer EXCLUDE_FROM_ALL)
  set_target_properties(vulkan-scenario PROPERTIES EXCLUDE_FROM_ALL OFF)
else()
  add_subdirectory(support EXCLUDE_FROM_ALL)
  file(GLOB area_lists CONFIGURE_DEPENDS */unit/CMakeLists.txt)
  foreach(area_list ${area_lists})
    cmake_path(GET area_list PARENT_PATH area)
    add_subdirectory(${area})
  endforeach()
endif()
add_subdirectory(gl_shim/abi)

if(CMAKE_CROSSCOMPILING_EMULATOR)
  foreach(test test_mutex_owner test_pe_image test_unwind)
    target_sources(${test} PRIVATE sampler/unit/qemu_system_calls.c)
    target_link_options(${test} PRIVATE LINKER:--wrap=raw_system_call,--wrap=procfs_read_whole)
  endforeach()
endif()
