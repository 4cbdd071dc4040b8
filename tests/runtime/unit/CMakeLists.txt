drawprof_unit_tests(runtime)
target_link_options(test_thread_snapshot PRIVATE
                    LINKER:--wrap=os_thread_running_ns,--wrap=os_thread_runnable_ns)
target_link_options(test_sampled_calls PRIVATE LINKER:--wrap=os_monotonic_ns,--wrap=clock_init)
