#include "analysis/lifetimes.h"

#include <stdlib.h>

#include "analysis/must.h"

struct lifetime *lifetimes_of(const struct profile *profile)
{
    const struct frame_table *frames = &profile->frames;
    struct lifetime *lifetimes = MUST(calloc(profile->cpu.threads.count + 1, sizeof *lifetimes));
    for (size_t place = 0; place < frames->all.count; place++) {
        const struct frame *frame = &frames->all.items[place];
        for (size_t i = 0; i < frame->thread_count; i++) {
            uint32_t thread = frames->threads.items[frame->first_thread + i].thread;
            size_t first = lifetimes[thread].end ? lifetimes[thread].first : place;
            lifetimes[thread] = (struct lifetime){thread, first, place + 1};
        }
    }
    return lifetimes;
}

double lifetime_slept_ms(const struct lifetime *lifetime, const struct frame_table *frames,
                         size_t first, size_t end)
{
    double ms = 0;
    for (size_t place = MAX(first, lifetime->first); place < MIN(end, lifetime->end); place++) {
        const struct frame *frame = &frames->all.items[place];
        bool has_part = false;
        for (size_t i = 0; i < frame->thread_count; i++)
            has_part |= frames->threads.items[frame->first_thread + i].thread == lifetime->thread;
        ms += has_part ? 0 : ms_of(frame->duration_ns);
    }
    return ms;
}
