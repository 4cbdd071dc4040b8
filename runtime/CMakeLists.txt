drawprof_folder_sources(sources)
# Nothing refers to these, so a static library would leave them out.
drawprof_folder_sources(constructors recorder/${DRAWPROF_SYSTEM})
list(REMOVE_ITEM sources ${constructors})
add_library(runtime STATIC ${sources})
target_sources(drawprof_library PRIVATE ${constructors})
target_link_libraries(runtime PUBLIC common)
if(NOT WIN32)
  # Binding a function at its first call saves all vector registers on the caller's stack.
  target_link_options(drawprof_library PRIVATE LINKER:-z,now)
endif()

string(REGEX REPLACE "x86_64|i386" "x86" family ${DRAWPROF_ARCH})
target_compile_definitions(runtime PUBLIC CYCLE_COUNTER_HEADER="runtime/process/arch/cycle_counter_${family}.h")
