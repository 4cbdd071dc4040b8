# For the tarball: copies in every library that the command needs but glibc's, with its notice. The
# copies get names of their own, or the system's libdebuginfod would get our libelf for its own.

find_program(PATCHELF patchelf)
find_program(DPKG_QUERY dpkg-query)
if(NOT PATCHELF OR NOT DPKG_QUERY OR NOT CPACK_DRAWPROF_MULTIARCH)
  message(WARNING "The tarball will need the system's libraries: bundling them takes patchelf, "
    "and a native build on Debian or Ubuntu")
  return()
endif()

function(patch)
  execute_process(COMMAND ${PATCHELF} ${ARGN} COMMAND_ERROR_IS_FATAL ANY)
endfunction()

# Copies what FILE needs, and what that needs, from the folder SOURCE to the folder TARGET.
function(bundle file source target)
  execute_process(COMMAND ${PATCHELF} --print-needed ${file} OUTPUT_VARIABLE needed
    COMMAND_ERROR_IS_FATAL ANY)
  string(REGEX MATCHALL "[^\n]+" needed "${needed}")
  list(FILTER needed EXCLUDE REGEX "^(ld-linux|lib(c|m|dl|rt|pthread)\\.so)")
  if(NOT needed)
    return()
  endif()

  file(MAKE_DIRECTORY ${target})
  foreach(name ${needed})
    string(REPLACE .so -drawprof.so own_name ${name})
    if(NOT EXISTS ${target}/${own_name})
      file(COPY_FILE ${source}/${name} ${target}/${own_name})
      patch(--set-soname ${own_name} ${target}/${own_name})
      bundle(${target}/${own_name} ${source} ${target})
      set_property(GLOBAL APPEND PROPERTY bundled_files */${CPACK_DRAWPROF_MULTIARCH}/${name})
    endif()
    patch(--replace-needed ${name} ${own_name} ${file})
  endforeach()
  cmake_path(GET file PARENT_PATH folder)
  file(RELATIVE_PATH way ${folder} ${target})
  patch(--set-rpath $ORIGIN/${way} ${file})
endfunction()

set(root ${CPACK_TEMPORARY_DIRECTORY})
bundle(${root}/${CPACK_DRAWPROF_BINDIR}/drawprof /usr/lib/${CPACK_DRAWPROF_MULTIARCH}
  ${root}/${CPACK_DRAWPROF_LIBDIR}/bundled)

get_property(files GLOBAL PROPERTY bundled_files)
execute_process(COMMAND ${DPKG_QUERY} --search ${files} OUTPUT_VARIABLE owners
  COMMAND_ERROR_IS_FATAL ANY)
string(REGEX REPLACE ":[^\n]*\n" ";" packages "${owners}")
list(APPEND packages libiberty-dev python3-glad) # compiled in

set(notices ${root}/${CPACK_DRAWPROF_DOCDIR}/notices)
file(MAKE_DIRECTORY ${notices})
execute_process(COMMAND ${DPKG_QUERY} --show
  "--showformat=\${Package}: apt-get source \${source:Package}=\${source:Version}\n" ${packages}
  OUTPUT_VARIABLE commands COMMAND_ERROR_IS_FATAL ANY)
file(STRINGS /etc/os-release system REGEX ^PRETTY_NAME=)
string(REGEX REPLACE "^PRETTY_NAME=|\"" "" system "${system}")
file(CONFIGURE OUTPUT ${notices}/sources.txt CONTENT [[
This folder has the notice of each library that comes with drawprof. All are from
@system@. Those in @CPACK_DRAWPROF_LIBDIR@/bundled/ have only had their names and
search paths changed, with patchelf, and a build of your own may take their place.
libiberty's demangler and glad's loader are linked in. To change one of
those, build drawprof from its source.

libdw, libelf and libiberty are under the LGPL. On that system these commands
fetch the source of the very versions:

@commands@
Versions that have been replaced stay at https://snapshot.debian.org/package/NAME/
for Debian, and at https://launchpad.net/ubuntu/+source/NAME for Ubuntu.
]] @ONLY)
foreach(package ${packages})
  if(NOT EXISTS /usr/share/doc/${package}/copyright)
    message(FATAL_ERROR "The tarball bundles ${package}, whose notice is not in /usr/share/doc")
  endif()
  file(READ /usr/share/doc/${package}/copyright notice)
  file(WRITE ${notices}/${package}.txt "${notice}")
  # Debian's notices only point to the common licences.
  string(REGEX MATCHALL "/usr/share/common-licenses/[A-Za-z0-9.-]*[A-Za-z0-9]" texts "${notice}")
  foreach(text ${texts})
    if(EXISTS ${text})
      file(COPY ${text} DESTINATION ${notices}/common-licenses FOLLOW_SYMLINK_CHAIN)
    endif()
  endforeach()
endforeach()
