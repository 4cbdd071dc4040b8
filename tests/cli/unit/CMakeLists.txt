drawprof_unit_tests(cli synthetic)
