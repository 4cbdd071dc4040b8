#include "tests/layer/scenarios/scenario.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static struct {
    const char *name;
    void (*run)(void);
} scenarios[128];
static size_t scenario_count;
static char **words;

void scenario_register(const char *name, void (*run)(void))
{
    REQUIRE(scenario_count < COUNT_OF(scenarios));
    scenarios[scenario_count].name = name;
    scenarios[scenario_count++].run = run;
}

bool scenario_has(const char *word)
{
    for (char **given = words; *given; given++) {
        if (strcmp(*given, word) == 0)
            return true;
    }
    return false;
}

void scene_init(struct scene *scene, struct gpu_options gpu, struct canvas_options canvas)
{
    canvas.dynamic |= scenario_has("dynamic");
    gpu_init(&scene->gpu, gpu);
    canvas_init(&scene->canvas, &scene->gpu, canvas);
    kernel_init(&scene->kernel, &scene->gpu);
}

void scene_init_default(struct scene *scene)
{
    scene_init(scene, (struct gpu_options){0}, (struct canvas_options){0});
}

void scene_finish(struct scene *scene)
{
    canvas_finish(&scene->canvas);
    kernel_finish(&scene->kernel);
    gpu_finish(&scene->gpu);
}

void scene_record(struct scene *scene, VkCommandBuffer commands)
{
    canvas_pass(&scene->canvas, commands, "scene", 3);
    kernel_dispatch(&scene->kernel, commands, "blur");
    kernel_shuffle(&scene->kernel, commands, "shuffle");
}

VkCommandBuffer scene_primary(struct scene *scene, VkCommandBufferUsageFlags usage)
{
    VkCommandBuffer commands = primary_begin(&scene->gpu, usage);
    scene_record(scene, commands);
    commands_end(commands);
    return commands;
}

int main(int argc, char **argv)
{
    for (size_t i = 0; argc > 1 && i < scenario_count; i++) {
        if (strcmp(scenarios[i].name, argv[1]) == 0) {
            words = argv + 2;
            atexit(facts_print_totals);
            scenarios[i].run();
            return 0;
        }
    }
    fprintf(stderr, "usage: %s SCENARIO [WORD...]\nscenarios:\n", argv[0]);
    for (size_t i = 0; i < scenario_count; i++)
        fprintf(stderr, "  %s\n", scenarios[i].name);
    return 2;
}
