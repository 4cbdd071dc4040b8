drawprof_unit_tests(core)
