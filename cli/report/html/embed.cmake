# cmake -D OUTPUT=FILE.c -D "PARTS=NAME=FILE,FILE;NAME=FILE" -P embed.cmake
# Writes a C string for each NAME, which holds its files one after the other.

set(code "#include \"cli/report/html/assets.h\"\n")
foreach(part ${PARTS})
  string(REGEX REPLACE "[=,]" ";" files ${part})
  list(POP_FRONT files name)
  string(APPEND code "const char ${name}[] =\n")
  foreach(file ${files})
    file(READ ${CMAKE_CURRENT_LIST_DIR}/${file} digits HEX)
    string(REGEX REPLACE ".." "\\\\x\\0" bytes ${digits})
    string(APPEND code "\"${bytes}\"\n")
  endforeach()
  string(APPEND code ";\n")
endforeach()
file(WRITE ${OUTPUT} "${code}")
