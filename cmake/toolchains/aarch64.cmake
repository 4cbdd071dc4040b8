# For aarch64, with Debian's gcc-aarch64-linux-gnu. Tests run under qemu-user.
set(CMAKE_SYSTEM_PROCESSOR aarch64)
set(debian_architecture arm64)
set(multiarch aarch64-linux-gnu)
include(${CMAKE_CURRENT_LIST_DIR}/cross.cmake)

# The library path keeps the compiler's dynamic linker away from a multiarch libc of another build.
set(CMAKE_CROSSCOMPILING_EMULATOR
  qemu-aarch64 -L /usr/${multiarch} -E LD_LIBRARY_PATH=/usr/${multiarch}/lib)
