# With libFuzzer's sanitizer, as scripts/fuzz builds them, the targets fuzz. Otherwise each is a
# test that replays its seeds, among which are the inputs that once found a fault.

add_custom_target(fuzzers)
add_library(fuzz_support STATIC fuzz.c)

# Makes fuzz_NAME from fuzz_NAME.c. Its seeds are seeds/NAME/* and the SEEDS.
function(drawprof_fuzz_target name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "LIBRARIES;SEEDS")
  file(GLOB seeds CONFIGURE_DEPENDS seeds/${name}/*)
  list(APPEND seeds ${arg_SEEDS})
  add_executable(fuzz_${name} fuzz_${name}.c ${arg_SEEDS})
  target_link_libraries(fuzz_${name} PRIVATE fuzz_support ${arg_LIBRARIES})
  add_dependencies(fuzzers fuzz_${name})

  if(DRAWPROF_SANITIZE MATCHES fuzzer)
    # Older clangs' ASan fails at random where the kernel may place a program anywhere.
    target_link_options(fuzz_${name} PRIVATE -fsanitize=fuzzer -no-pie)
    list(JOIN seeds "," seed_list)
    file(GENERATE OUTPUT ${name}.seeds CONTENT "${seed_list}")
  else()
    target_sources(fuzz_${name} PRIVATE replay.c)
    add_test(NAME fuzz/${name} COMMAND fuzz_${name} ${seeds})
    set_tests_properties(fuzz/${name} PROPERTIES LABELS fuzz TIMEOUT 300)
  endif()
endfunction()

file(GLOB presets CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/common/stacks/presets/*.ini)
drawprof_fuzz_target(stage_rules LIBRARIES stacks SEEDS ${presets})

drawprof_fuzz_target(settings LIBRARIES common)
drawprof_fuzz_target(control LIBRARIES common)

# Each takes its parser alone, which spares it the libraries of the other symbol files.
set(generated ${PROJECT_SOURCE_DIR}/common/symbols/generated)
add_library(fuzz_name_file STATIC name_file_checks.c ${generated}/code_blocks.c
  ${generated}/jitdump.c ${generated}/perf_map.c ${generated}/name_file.c)
target_link_libraries(fuzz_name_file PUBLIC fuzz_support common)
drawprof_fuzz_target(perf_map LIBRARIES fuzz_name_file)
drawprof_fuzz_target(jitdump LIBRARIES fuzz_name_file)

add_executable(capture-seed capture_seed.c)
target_link_libraries(capture-seed PRIVATE synthetic)
file(GLOB captures CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/tests/captures/*.dprof)
foreach(api vulkan gl)
  add_custom_command(OUTPUT ${api}.dprof COMMAND capture-seed ${api}.dprof ${api}
    DEPENDS capture-seed)
  list(APPEND captures ${CMAKE_CURRENT_BINARY_DIR}/${api}.dprof)
endforeach()

add_executable(plain-capture plain_capture.c)
target_link_libraries(plain-capture PRIVATE common)
set(paged ${PROJECT_SOURCE_DIR}/tests/captures/version-2.dprof)
add_custom_command(OUTPUT version-2-plain.dprof COMMAND plain-capture ${paged} version-2-plain.dprof
  DEPENDS plain-capture ${paged})
list(APPEND captures ${CMAKE_CURRENT_BINARY_DIR}/version-2-plain.dprof)

drawprof_fuzz_target(capture LIBRARIES cli no_elf_files SEEDS ${captures})
target_sources(fuzz_capture PRIVATE capture_mutator.c perfetto_checks.c)
target_link_options(fuzz_capture PRIVATE LINKER:--wrap=recording_process_writes,--wrap=clock_gettime)
if(DRAWPROF_SANITIZE MATCHES fuzzer)
  # Tracing comparisons would take a third of its time, and its mutator knows where numbers are.
  foreach(target common analysis cli fuzz_support fuzz_capture)
    target_compile_options(${target} PRIVATE -fno-sanitize-coverage=trace-cmp)
  endforeach()
endif()
