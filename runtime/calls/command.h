/* The commands that are timed. Each API numbers its own within a fixed range. */
#pragma once

#include <stddef.h>
#include <stdint.h>

#include "common/capture/records_cpu.h"

enum {
    COMMAND_NONE = 0,
    COMMAND_FIRST_VULKAN = 1,
    COMMAND_FIRST_GL = 1024,
};

struct command {
    const char *name;
    void (*wrapper)(void); /* is on the stack for the whole call, so samples can tell the stage */
    uint8_t stage;
    bool polls; /* a `wait` that never blocks, so it needs no system call to tell running time */
    void (*shortcut)(void); /* or NULL; serves the usual call itself, in place of `wrapper` */
};

/* Whether it hands work over or may wait for some, so that its moment matters however brief. */
static inline bool command_synchronizes(const struct command *command)
{
    return command->stage == STAGE_SUBMIT || (stage_is_waiting(command->stage) && !command->polls);
}

/* Entry i of `table` is the API's first number plus i. Call it before that API's first call. */
void command_register(enum api api, const struct command *table, size_t count);

/* NULL for a number that no registered table has. */
const struct command *command_get(uint32_t id);

/* Defines the command in the capture, unless that has been done. Any thread. */
void command_announce(uint32_t id);
