drawprof_unit_tests(stacks)
