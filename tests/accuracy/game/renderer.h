/* What the game asks of Vulkan or GL. A slot is one of the frames in flight. */
#pragma once

#include <stdint.h>

enum {
    RENDERER_MAX_SLOTS = 3,
    RENDERER_TEXTURE_SIDE = 1024, /* in texels of 4 bytes */
};

struct frame_costs {
    uint64_t gpu_ns;
    uint64_t draws; /* at least one for each pass */
};

void renderer_open(void);

/* The GPU's time for the whole run is then printed, as "gpu_work_ms" and "gpu_barriers_ms". */
void renderer_close(void);

/* Waits until the GPU is done with the slot, where that is the program's job. */
void renderer_wait(unsigned slot);

/* One pipeline or texture, for the frame that is recorded next. */
void renderer_compile(void);
void renderer_upload(void);

void renderer_record(unsigned slot, struct frame_costs costs);

/* Submits and presents. */
void renderer_show(unsigned slot);
