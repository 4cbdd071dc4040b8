# What the toolchain files share. They set debian_architecture and multiarch first.

set(CMAKE_SYSTEM_NAME Linux)
set(CMAKE_C_COMPILER ${CMAKE_SYSTEM_PROCESSOR}-linux-gnu-gcc)
set(CMAKE_LIBRARY_ARCHITECTURE ${multiarch})

# Headers are the same for every processor, so the system's serve.
macro(take_libraries_from folder)
  set(DRAWPROF_FOREIGN_LIBDIR ${folder})
  set(CMAKE_LIBRARY_PATH ${folder})
  set(ENV{PKG_CONFIG_LIBDIR} ${folder}/pkgconfig:/usr/share/pkgconfig)
  unset(ENV{PKG_CONFIG_PATH})
endmacro()

# The libraries that scripts/setup has unpacked, or else those installed through multiarch.
get_filename_component(foreign_root
  ${CMAKE_CURRENT_LIST_DIR}/../../build-foreign/${debian_architecture} ABSOLUTE)
if(NOT EXISTS ${foreign_root})
  set(foreign_root "")
endif()
take_libraries_from(${foreign_root}/usr/lib/${multiarch})
