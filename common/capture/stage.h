/* The stages that a thread's time is divided into, the same for every API. */
#pragma once

#include <stdbool.h>

/* Captures store these numbers. */
enum stage {
    STAGE_APP,
    STAGE_DRAW,
    STAGE_DISPATCH,
    STAGE_CLEAR,
    STAGE_DESCRIPTORS,
    STAGE_CONSTANTS,
    STAGE_BUFFERS,
    STAGE_PIPELINE,
    STAGE_STATE,
    STAGE_TARGETS,
    STAGE_UPLOAD,
    STAGE_READBACK,
    STAGE_COPY,
    STAGE_COMPILE,
    STAGE_BARRIER,
    STAGE_QUERY,
    STAGE_COMMANDS,
    STAGE_RESOURCES,
    STAGE_SUBMIT,
    STAGE_WAIT,
    STAGE_PRESENT,
    STAGE_COUNT,
};

/* How many stages of its own a program can get from stage rules. */
enum {
    STAGE_RULES_MAX_STAGES = 64
};

enum api {
    API_VULKAN,
    API_GL,
    API_COUNT,
};

const char *stage_name(enum stage stage);
const char *api_name(enum api api);

/* Stages in which a thread waits for the GPU or the display, and does no work of its own. */
static inline bool stage_is_waiting(enum stage stage)
{
    return stage == STAGE_WAIT || stage == STAGE_PRESENT;
}

/* Stages whose calls are few and long. They are timed exactly, even on the light path. */
static inline bool stage_is_slow(enum stage stage)
{
    return stage_is_waiting(stage) || stage == STAGE_SUBMIT || stage == STAGE_COMPILE;
}
