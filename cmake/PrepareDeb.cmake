# For the .deb: what Debian's policy asks for, and the dependencies.

# Whoever builds the package maintains it. These are the variables of Debian's own tools.
set(CPACK_DEBIAN_PACKAGE_MAINTAINER drawprof)
if(DEFINED ENV{DEBEMAIL})
  string(STRIP "$ENV{DEBFULLNAME} <$ENV{DEBEMAIL}>" CPACK_DEBIAN_PACKAGE_MAINTAINER)
endif()

set(changelog ${CPACK_TEMPORARY_DIRECTORY}/usr/${CPACK_DRAWPROF_DOCDIR}/changelog)
execute_process(COMMAND date --rfc-email OUTPUT_VARIABLE now COMMAND_ERROR_IS_FATAL ANY)
file(WRITE ${changelog} "drawprof (${CPACK_PACKAGE_VERSION}) unstable; urgency=medium\n\n"
  "  * Built from the source of this version.\n\n -- ${CPACK_DEBIAN_PACKAGE_MAINTAINER}  ${now}")

file(GLOB_RECURSE pages ${CPACK_TEMPORARY_DIRECTORY}/*.1)
foreach(page ${pages} ${changelog})
  execute_process(COMMAND gzip -9n ${page} COMMAND_ERROR_IS_FATAL ANY)
endforeach()

# CPack's own search would take in the 32-bit files, whose libraries only 32-bit programs need.
file(GLOB_RECURSE binaries ${CPACK_TEMPORARY_DIRECTORY}/*drawprof*)
list(FILTER binaries INCLUDE REGEX "/(bin|drawprof)/(drawprof[^/.]*|libdrawprof[^/]*\\.so)$")
set(work ${CPACK_TOPLEVEL_DIRECTORY}/dependencies)
file(WRITE ${work}/debian/control "")
execute_process(COMMAND dpkg-shlibdeps -O ${binaries} WORKING_DIRECTORY ${work}
  OUTPUT_VARIABLE found OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_VARIABLE problems
  RESULT_VARIABLE status)
if(NOT status EQUAL 0)
  message(FATAL_ERROR "dpkg-shlibdeps failed (${status}): ${problems}")
endif()
string(REPLACE "shlibs:Depends=" "" CPACK_DEBIAN_PACKAGE_DEPENDS "${found}")
