# The build folder is laid out like an installation, and every path between the parts is relative,
# so both work wherever they are moved.
#
# For PART in BIN, LIB and DATA, DRAWPROF_<PART>DIR is where it is installed, from the prefix, and
# DRAWPROF_BUILD_<PART>DIR where it is built.

# What the dynamic linker of a 32-bit x86 process puts for $PLATFORM.
set(DRAWPROF_FOLDER_32 i686)

if(WIN32)
  foreach(part BIN LIB DATA)
    set(DRAWPROF_${part}DIR .)
    set(DRAWPROF_BUILD_${part}DIR ${PROJECT_BINARY_DIR}/bin)
  endforeach()
  return()
endif()

if(DRAWPROF_COMPANION)
  # The 64-bit build has given us its own folders.
  string(APPEND DRAWPROF_LIBDIR /${DRAWPROF_FOLDER_32})
  string(APPEND DRAWPROF_BUILD_LIBDIR /${DRAWPROF_FOLDER_32})
  return()
endif()

# An absolute folder may lie outside the prefix; the build folder stands for what holds them all.
cmake_path(SET prefix NORMALIZE "${CMAKE_INSTALL_PREFIX}/")
set(common_root ${prefix})
foreach(part BIN LIB DATA)
  set(folder ${CMAKE_INSTALL_FULL_${part}DIR})
  while(TRUE)
    cmake_path(IS_PREFIX common_root ${folder} NORMALIZE is_inside)
    if(is_inside)
      break()
    endif()
    cmake_path(GET common_root PARENT_PATH common_root)
  endwhile()
endforeach()

foreach(part BIN LIB DATA)
  set(folder ${CMAKE_INSTALL_FULL_${part}DIR})
  file(RELATIVE_PATH DRAWPROF_${part}DIR ${prefix} ${folder})
  file(RELATIVE_PATH from_root ${common_root} ${folder})
  set(DRAWPROF_BUILD_${part}DIR ${PROJECT_BINARY_DIR}/${from_root})
endforeach()
string(APPEND DRAWPROF_LIBDIR /drawprof)
string(APPEND DRAWPROF_BUILD_LIBDIR /drawprof)
