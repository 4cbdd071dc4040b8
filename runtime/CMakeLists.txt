drawprof_folder_sources(sources)
# Nothing refers to this one, so a static library would leave it out.
set(slots recorder/${DRAWPROF_SYSTEM}/public_api_slots.c)
list(REMOVE_ITEM sources ${slots})
add_library(runtime STATIC ${sources})
target_sources(drawprof_library PRIVATE ${slots})
target_link_libraries(runtime PUBLIC common)

string(REGEX REPLACE "x86_64|i386" "x86" family ${DRAWPROF_ARCH})
target_compile_definitions(runtime PUBLIC CYCLE_COUNTER_HEADER="runtime/process/arch/cycle_counter_${family}.h")
