/*
 * The kernel does not say whether a signal was sent to this process or to its whole group. The
 * witness is an idle child in the group, which nobody would signal by itself.
 */
#pragma once

#include <signal.h>
#include <stdbool.h>

/* The signals that will be asked about must be blocked. */
void group_witness_start(void);

/* Whether the witness got this signal too. It then forgets it, so ask about every one. */
bool group_witness_saw(const siginfo_t *signal);

void group_witness_stop(void);
