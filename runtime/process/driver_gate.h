/* Keeps one of drawprof's threads out of a driver whose exit handlers may be running. */
#pragma once

#include <stdatomic.h>
#include <stdbool.h>

/* All zero is open. */
struct driver_gate {
    atomic_bool is_closed;
    atomic_uint entered_in; /* the id of the process, while the thread is inside */
};

/* If it returns true, driver_gate_leave must follow. */
bool driver_gate_enter(struct driver_gate *gate);
void driver_gate_leave(struct driver_gate *gate);

/* False in a forked child. */
bool driver_gate_is_entered(struct driver_gate *gate);

/* For an exit handler that was registered after the driver's. It waits briefly, and takes no lock.
 */
void driver_gate_close(struct driver_gate *gate);
