add_executable(sampler-workload workload.c ${PROJECT_SOURCE_DIR}/tests/sampler/work.c)
target_compile_options(sampler-workload PRIVATE -fomit-frame-pointer -fno-optimize-sibling-calls)
target_link_libraries(sampler-workload PRIVATE stub_driver common)

add_executable(sampler-long-capture long_capture.c)
target_link_libraries(sampler-long-capture PRIVATE common)
