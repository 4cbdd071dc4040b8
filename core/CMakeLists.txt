drawprof_folder_sources(sources)
add_library(core STATIC ${sources})
target_link_libraries(core PUBLIC capture ${CMAKE_DL_LIBS} pthread)

string(REGEX REPLACE "x86_64|i386" "x86" family ${DRAWPROF_ARCH})
target_compile_definitions(core PUBLIC CYCLE_COUNTER_HEADER="core/arch/cycle_counter_${family}.h")
