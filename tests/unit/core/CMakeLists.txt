drawprof_unit_tests(core)
target_link_options(test_books PRIVATE
                    LINKER:--wrap=procfs_thread_running_ns,--wrap=procfs_thread_runnable_ns)
