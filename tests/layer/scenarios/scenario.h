/* vulkan-scenario NAME [WORD...] runs one scenario and prints its facts. */
#pragma once

#include "tests/layer/support/canvas.h"
#include "tests/layer/support/kernel.h"

/* Defines a scenario. The body follows. */
#define SCENARIO(name)                                             \
    static void name(void);                                        \
    __attribute__((constructor)) static void register_##name(void) \
    {                                                              \
        scenario_register(#name, name);                            \
    }                                                              \
    static void name(void)

void scenario_register(const char *name, void (*run)(void));

/* Whether the word follows the name on the command line. */
bool scenario_has(const char *word);

/* What most scenarios work with. It must not move. */
struct scene {
    struct gpu gpu;
    struct canvas canvas;
    struct kernel kernel;
};

/* The word "dynamic" turns on dynamic rendering. */
void scene_init(struct scene *scene, struct gpu_options gpu, struct canvas_options canvas);
void scene_init_default(struct scene *scene);
void scene_finish(struct scene *scene);

/* Records a pass of 3 draws, a dispatch and a run of transfers: "scene", "blur" and "shuffle". */
void scene_record(struct scene *scene, VkCommandBuffer commands);

/* A finished primary buffer that holds just that. */
VkCommandBuffer scene_primary(struct scene *scene, VkCommandBufferUsageFlags usage);
