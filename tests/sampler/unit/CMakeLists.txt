add_compile_options(-fomit-frame-pointer -fno-optimize-sibling-calls)
drawprof_unit_tests(sampler)

target_link_libraries(test_eh_frame PRIVATE PkgConfig::LIBDW)
target_link_options(test_eh_frame PRIVATE -no-pie LINKER:--wrap=safe_read)
