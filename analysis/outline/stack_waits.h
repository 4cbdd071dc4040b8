/* What each blocked sample waits for. It keeps a byte or two for each id, and no names or trees. */
#pragma once

#include "common/capture/reader.h"
#include "common/capture/records_sample.h"
#include "common/symbols/wait_names.h"
#include "common/util/array.h"

/* All zero is empty. The arrays hold wait kinds by id; WAIT_UNKNOWN is the program's own code. */
struct stack_waits {
    ARRAY(uint8_t) modules, functions, locations;
    ARRAY(uint8_t) calls; /* with their callers, as far as those are the system's */
};

/* Takes any record. */
void stack_waits_add(struct stack_waits *waits, const struct record *record);
void stack_waits_finish(struct stack_waits *waits);

enum wait_kind stack_waits_of(const struct stack_waits *waits, const struct sample *sample);
