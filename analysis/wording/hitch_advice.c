#include "analysis/wording/hitch_advice.h"

/* Nothing says why a present, a condition or the like took long. */
static const char *advice_on_block(const struct path_part *part)
{
    if (part->stage != STAGE_APP)
        return "";
    if (part->wait == WAIT_FILE)
        return "Use that file ahead of time, or on a thread that frames do not wait for.";
    return part->wait == WAIT_SLEEP ? "Keep that sleep off the threads that frames wait for." : "";
}

const char *hitch_advice(const struct hitch_cause *found)
{
    if (found->waited_for.waker && found->waited_for.wait == WAIT_LOCK)
        return "Do that work outside the lock, or let frames go on without the lock.";

    /* Work that is on another thread already gains nothing by moving. */
    bool is_elsewhere = found->waited_for.waker && !found->part.calls_api;
    switch (found->cause) {
    case CAUSE_UNKNOWN:
        return "Compare the frame with a normal one: --frame N.";
    case CAUSE_COMPILE:
        return "Compile ahead of use and cache it, or draw without it until it is ready.";
    case CAUSE_UPLOAD:
        return "Upload ahead of use, or spread it over several frames.";
    case CAUSE_READBACK:
        return "Read back into a buffer, and use it a frame or two later.";
    case CAUSE_GPU:
        return "Make the GPU's work cheaper, or spread it over several frames.";
    case CAUSE_APP:
        return is_elsewhere ? "Spread that work over frames, or let them go on without it."
                            : "Spread that work over frames, or move it to another thread.";
    case CAUSE_DRIVER:
        return is_elsewhere || stage_is_waiting(found->part.stage)
                   ? ""
                   : "Make those calls fewer, earlier or on another thread.";
    case CAUSE_BLOCKED:
        return advice_on_block(&found->part);
    case CAUSE_PREEMPTED:
        return "Other threads or programs held the cores.";
    default:
        return "It was stopped from outside; --from and --to leave that time out.";
    }
}
