# For 32-bit x86, with Debian's gcc-i686-linux-gnu. The x86-64 build uses it by itself.
set(CMAKE_SYSTEM_PROCESSOR i686)
set(debian_architecture i386)
set(multiarch i386-linux-gnu)
include(${CMAKE_CURRENT_LIST_DIR}/cross.cmake)
