drawprof_unit_tests(hud)
