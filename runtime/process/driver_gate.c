#include "runtime/process/driver_gate.h"

#include "common/os/process.h"
#include "common/os/thread.h"
#include "runtime/process/own_threads.h"

enum {
    EXIT_WAIT_MS = 500
};

bool driver_gate_enter(struct driver_gate *gate)
{
    atomic_store(&gate->entered_in, os_process_id());
    bool is_open = !atomic_load(&gate->is_closed) && !own_threads_are_ending();
    if (!is_open)
        driver_gate_leave(gate);
    return is_open;
}

void driver_gate_leave(struct driver_gate *gate)
{
    atomic_store(&gate->entered_in, 0);
}

bool driver_gate_is_entered(struct driver_gate *gate)
{
    return atomic_load(&gate->entered_in) == os_process_id();
}

void driver_gate_close(struct driver_gate *gate)
{
    atomic_store(&gate->is_closed, true);
    for (int i = 0; i < EXIT_WAIT_MS && driver_gate_is_entered(gate); i++)
        os_sleep_ms(1);
}
