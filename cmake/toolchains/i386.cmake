# For 32-bit x86, with Debian's gcc-i686-linux-gnu or else gcc -m32. The x86-64 build uses it by
# itself.
set(CMAKE_SYSTEM_PROCESSOR i686)
set(debian_architecture i386)
set(multiarch i386-linux-gnu)
include(${CMAKE_CURRENT_LIST_DIR}/cross.cmake)

find_program(cross_compiler i686-linux-gnu-gcc NO_CACHE)
if(cross_compiler)
  return()
endif()

set(CMAKE_C_COMPILER gcc)
set(CMAKE_C_FLAGS_INIT -m32)
set(CMAKE_ASM_FLAGS_INIT -m32)
if(NOT EXISTS ${DRAWPROF_FOREIGN_LIBDIR})
  # Without multiarch the libraries lie beside libc: in /usr/lib32 on Arch, in /usr/lib on Fedora.
  execute_process(COMMAND gcc -m32 -print-file-name=libc.so
    OUTPUT_VARIABLE libc OUTPUT_STRIP_TRAILING_WHITESPACE)
  get_filename_component(folder ${libc} DIRECTORY)
  get_filename_component(folder ${folder} REALPATH)
  take_libraries_from(${folder})
endif()
