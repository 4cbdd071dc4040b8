drawprof_unit_tests(util)
