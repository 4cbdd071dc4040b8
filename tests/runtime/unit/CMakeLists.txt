drawprof_unit_tests(runtime)
target_link_options(test_thread_snapshot PRIVATE
                    LINKER:--wrap=procfs_thread_running_ns,--wrap=procfs_thread_runnable_ns)
