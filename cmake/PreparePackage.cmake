# CPack runs this on the installed files, before it packs them.

if(CPACK_GENERATOR STREQUAL DEB)
  include(${CMAKE_CURRENT_LIST_DIR}/PrepareDeb.cmake)
elseif(CPACK_GENERATOR STREQUAL TGZ)
  include(${CMAKE_CURRENT_LIST_DIR}/BundleLibraries.cmake)
endif()

# New files and folders took the builder's umask.
execute_process(COMMAND chmod -R u=rwX,go=rX ${CPACK_TEMPORARY_DIRECTORY} COMMAND_ERROR_IS_FATAL ANY)
