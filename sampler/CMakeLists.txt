# libdrawprof-sampler.so, which libdrawprof.so opens from its own folder. On Windows it needs no
# library that could be missing, and is a part of drawprof.dll.

if(NOT TARGET stacks)
  return()
endif()

drawprof_folder_sources(sources)
list(FILTER sources EXCLUDE REGEX "^sampler\\.c$")
string(REGEX REPLACE "x86_64|i386" x86 instruction_set ${DRAWPROF_ARCH})
add_library(sampler STATIC ${sources} unwind/arch/${instruction_set}.c)
target_link_libraries(sampler PUBLIC stacks)
if(WIN32)
  target_sources(drawprof_library PRIVATE sampler.c)
  target_link_libraries(drawprof_library PRIVATE sampler)
  return()
endif()

# Only for its constants: a container may lack libdw.
find_path(DWARF_INCLUDE_DIR dwarf.h REQUIRED)
target_include_directories(sampler SYSTEM PRIVATE ${DWARF_INCLUDE_DIR})
target_sources(sampler PRIVATE unwind/linux/arch/${DRAWPROF_ARCH}.c)
# The signal handler may interrupt code that has moved the thread pointer, as Wine does.
set_source_files_properties(
  collect/linux/timer_signal.c unwind/linux/safe_read.c unwind/linux/arch/${DRAWPROF_ARCH}.c
  unwind/wine_frame.c
  PROPERTIES COMPILE_OPTIONS -fno-stack-protector)

add_library(sampler_library SHARED sampler.c)
target_link_libraries(sampler_library PRIVATE sampler)
# now: the signal handler must never enter the dynamic linker.
target_link_options(sampler_library PRIVATE
  LINKER:-z,nodelete LINKER:-z,now LINKER:-z,noexecstack LINKER:--as-needed
  LINKER:--exclude-libs,ALL)
set_target_properties(sampler_library PROPERTIES
  OUTPUT_NAME drawprof-sampler
  LIBRARY_OUTPUT_DIRECTORY ${DRAWPROF_BUILD_LIBDIR})
install(TARGETS sampler_library DESTINATION ${DRAWPROF_LIBDIR})
