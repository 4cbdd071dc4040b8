drawprof_folder_sources(sources)
add_library(runtime STATIC ${sources})
target_link_libraries(runtime PUBLIC common)

string(REGEX REPLACE "x86_64|i386" "x86" family ${DRAWPROF_ARCH})
target_compile_definitions(runtime PUBLIC CYCLE_COUNTER_HEADER="runtime/process/arch/cycle_counter_${family}.h")
