#include "runtime/hud/hitch_growth.h"

#include "common/capture/hitch_rule.h"

#define ENOUGH 0.5 /* of the excess */
#define NOTABLE_COMPILE_NS (1.0 * NS_PER_MS)
#define NOTABLE_UPLOAD_BYTES 1e6
#define SLOWEST_UPLOAD_NS_PER_BYTE 5.0 /* decoding and copying on the way */
#define PREPARATION_PER_COMPILE 3.0

enum {
    FRAMES_IN_FLIGHT = 3 /* a frame may wait for the GPU's work of so many before it */
};

enum figure {
    FIGURE_LENGTH,
    FIGURE_RUNNING,
    FIGURE_CORE_WAIT,
    FIGURE_CALLS,
    FIGURE_COMPILE,
    FIGURE_UPLOAD,
    FIGURE_READBACK,
    FIGURE_UPLOAD_BYTES,
    FIGURE_GPU,
};

static uint64_t figure_of(const struct recent_frame *frame, enum figure figure)
{
    const uint64_t values[] = {
        [FIGURE_LENGTH] = frame->duration_ns,
        [FIGURE_RUNNING] = frame->cpu_ns,
        [FIGURE_CORE_WAIT] = frame->busiest_runnable_ns,
        [FIGURE_CALLS] = frame->busiest_calls_ns,
        [FIGURE_COMPILE] = frame->stage_ns[STAGE_COMPILE],
        [FIGURE_UPLOAD] = frame->stage_ns[STAGE_UPLOAD],
        [FIGURE_READBACK] = frame->stage_ns[STAGE_READBACK],
        [FIGURE_UPLOAD_BYTES] = frame->upload_bytes,
        [FIGURE_GPU] = frame->gpu_ns,
    };
    return values[figure];
}

/* Over the mean of the ordinary frames around it; 0 where either is not measured. */
static double growth_of(struct frame_list frames, size_t index, enum figure figure)
{
    double sum = 0, count = 0;
    size_t end = MIN(index + HITCH_NEIGHBOURS + 1, frames.count);
    for (size_t i = (size_t)subtract_or_zero(index, HITCH_NEIGHBOURS); i < end; i++) {
        uint64_t value = figure_of(&frames.items[i], figure);
        if (i != index && !frames.is_hitch[i] && value != NOT_MEASURED) {
            sum += (double)value;
            count++;
        }
    }
    uint64_t own = figure_of(&frames.items[index], figure);
    return own == NOT_MEASURED || count == 0 ? 0 : MAX((double)own - sum / count, 0);
}

/* An earlier hitch has had its wait already. */
static double awaited_growth_of(struct frame_list frames, size_t index, enum figure figure)
{
    double most = growth_of(frames, index, figure);
    for (size_t i = index; i-- > subtract_or_zero(index, FRAMES_IN_FLIGHT) && !frames.is_hitch[i];)
        most = MAX(most, growth_of(frames, i, figure));
    return most;
}

struct cause {
    const char *name;
    double ns;
};

const char *hitch_growth_name(struct frame_list frames, size_t index, bool times_draws)
{
    if (frames.items[index].cpu_ns == NOT_MEASURED)
        return "unknown";
    double excess = growth_of(frames, index, FIGURE_LENGTH);
    double running = growth_of(frames, index, FIGURE_RUNNING);
    double core_wait = growth_of(frames, index, FIGURE_CORE_WAIT);
    double calls = growth_of(frames, index, FIGURE_CALLS);
    double compile = growth_of(frames, index, FIGURE_COMPILE);
    double upload = growth_of(frames, index, FIGURE_UPLOAD);
    double readback = growth_of(frames, index, FIGURE_READBACK);
    double bytes = growth_of(frames, index, FIGURE_UPLOAD_BYTES);

    /* On a busy machine more work brings more waiting for a core, and is still the cause. */
    double work = running + MIN(core_wait, 2 * running);
    double app = MAX(work - calls, 0), rest = MAX(excess - running - core_wait, 0);
    double gpu = MIN(awaited_growth_of(frames, index, FIGURE_GPU), excess - running);

    /* The program translates shaders and decodes textures before the calls that take them. */
    double translating = MIN(app, PREPARATION_PER_COMPILE * compile);
    double decoding = bytes >= NOTABLE_UPLOAD_BYTES
                          ? MIN(app - translating, SLOWEST_UPLOAD_NS_PER_BYTE * bytes)
                          : 0;

    /* Some drivers finish a compile in its first draw, and a software driver in the GPU's time. */
    bool has_compiled = awaited_growth_of(frames, index, FIGURE_COMPILE) >= NOTABLE_COMPILE_NS;
    bool has_uploaded =
        awaited_growth_of(frames, index, FIGURE_UPLOAD_BYTES) >= NOTABLE_UPLOAD_BYTES;
    const char *on_gpu = has_compiled ? "gpu+compile" : has_uploaded ? "gpu+upload" : "gpu";
    const struct cause causes[] = {
        {"compile", compile + translating},
        {"upload", upload + decoding},
        {"readback", readback},
        {on_gpu, gpu},
        {times_draws ? "app" : "cpu", app - translating - decoding},
        {has_compiled ? "compile" : "driver", MIN(calls, work) - compile - upload - readback},
        {"preempted", running + core_wait - work},
    };
    const struct cause *most = causes;
    for (const struct cause *cause = causes; cause < causes + COUNT_OF(causes); cause++)
        most = cause->ns > most->ns ? cause : most;
    if (most->ns >= ENOUGH * excess)
        return most->name;
    return rest >= ENOUGH * excess ? "waiting" : "unknown";
}
