# The manual, and what CPack needs for a .deb, a tarball or a zip. scripts/package* make those.

install(FILES README.md TYPE DOC)
install(DIRECTORY docs TYPE DOC PATTERN man EXCLUDE)
install(DIRECTORY common/stacks/presets DESTINATION ${CMAKE_INSTALL_DOCDIR}/stacks)

set(CPACK_GENERATOR DEB TGZ)
if(WIN32)
  set(CPACK_GENERATOR ZIP)
  # Of the libraries that are linked in.
  install(DIRECTORY ${CMAKE_FIND_ROOT_PATH}/notices DESTINATION . OPTIONAL)
endif()
string(TOLOWER drawprof-${PROJECT_VERSION}-${CMAKE_SYSTEM_NAME}-${DRAWPROF_ARCH}
  CPACK_PACKAGE_FILE_NAME)
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "profiler for Vulkan and OpenGL emulators and games")
set(CPACK_PACKAGE_DESCRIPTION [[
One run of an unmodified program shows where each second went, whether the CPU
or the GPU is the limit, and what caused each stutter. A Vulkan layer and a GL
shim time the API calls and the GPU's passes, and a sampler shows what the
program does in between.]])
set(CPACK_STRIP_FILES ON)
set(CPACK_VERBATIM_VARIABLES ON)

set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS libdebuginfod1)
set(CPACK_DEBIAN_PACKAGE_SUGGESTS llvm)

# CPack's scripts see only variables of this prefix.
foreach(folder BINDIR LIBDIR)
  set(CPACK_DRAWPROF_${folder} ${DRAWPROF_${folder}})
endforeach()
set(CPACK_DRAWPROF_DOCDIR ${CMAKE_INSTALL_DOCDIR})
if(NOT CMAKE_CROSSCOMPILING)
  set(CPACK_DRAWPROF_MULTIARCH ${CMAKE_LIBRARY_ARCHITECTURE})
endif()
set(CPACK_PRE_BUILD_SCRIPTS ${CMAKE_CURRENT_LIST_DIR}/PreparePackage.cmake)
include(CPack)
