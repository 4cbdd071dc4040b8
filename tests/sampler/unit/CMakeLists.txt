add_compile_options(-fomit-frame-pointer -fno-optimize-sibling-calls)
drawprof_unit_tests(sampler)
