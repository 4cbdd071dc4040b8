#include "common/capture/stage.h"

const char *stage_name(enum stage stage)
{
    static const char *const names[STAGE_COUNT] = {
        [STAGE_APP] = "app",
        [STAGE_DRAW] = "draw",
        [STAGE_DISPATCH] = "dispatch",
        [STAGE_CLEAR] = "clear",
        [STAGE_DESCRIPTORS] = "descriptors",
        [STAGE_CONSTANTS] = "constants",
        [STAGE_BUFFERS] = "buffers",
        [STAGE_PIPELINE] = "pipeline",
        [STAGE_STATE] = "state",
        [STAGE_TARGETS] = "targets",
        [STAGE_UPLOAD] = "upload",
        [STAGE_READBACK] = "readback",
        [STAGE_COPY] = "copy",
        [STAGE_COMPILE] = "compile",
        [STAGE_BARRIER] = "barrier",
        [STAGE_QUERY] = "query",
        [STAGE_COMMANDS] = "commands",
        [STAGE_RESOURCES] = "resources",
        [STAGE_SUBMIT] = "submit",
        [STAGE_WAIT] = "wait",
        [STAGE_PRESENT] = "present",
    };
    return names[stage];
}

const char *api_name(enum api api)
{
    return api == API_VULKAN ? "vulkan" : "gl";
}
