/* A compute pipeline and the words that it scrambles, 64 for each group. */
#pragma once

#include "tests/layer/support/commands.h"

enum {
    KERNEL_MAX_GROUPS = 64
};

struct kernel {
    const struct gpu *gpu;
    struct buffer words;
    VkDescriptorPool pool;
    VkDescriptorSet set;
    VkPipeline pipeline; /* with the debug name "scramble" */
};

void kernel_init(struct kernel *kernel, const struct gpu *gpu);

/* Adds the words to the facts. The queue must be idle. */
void kernel_finish(struct kernel *kernel);

/* All that comes before a dispatch whose time grows with `rounds`. */
void kernel_bind(const struct kernel *kernel, VkCommandBuffer commands, uint32_t rounds);

/* A short dispatch. `label` may be NULL. */
void kernel_dispatch(const struct kernel *kernel, VkCommandBuffer commands, const char *label);

/* Two copies within the words, which make one run of transfers. `label` may be NULL. */
void kernel_shuffle(const struct kernel *kernel, VkCommandBuffer commands, const char *label);
