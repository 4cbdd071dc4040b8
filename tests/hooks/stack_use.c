/*
 * stack_use vulkan|gl: draws, and prints how far below its caller each Vulkan command or GL frame
 * has written to the stack. That includes the loader and the driver.
 */
#include <stdint.h>
#include <stdio.h>

#include "tests/layer/support/facts.h"
#include "tests/layer/support/gpu.h"
#include "tests/stress/stress.h"

enum {
    PAINTED_SIZE = 16 << 10,
    OWN_SIZE = 256, /* for the painter's variables */
    PAINT = 0x5a,
    FRAMES = 80,
};

static struct step {
    const char *name;
    size_t most_bytes;
} steps[64], *open_step;
static volatile unsigned char *top;
static bool is_measuring;

static struct step *step_named(const char *name)
{
    struct step *step = steps;
    while (step->name && strcmp(step->name, name) != 0)
        REQUIRE(++step < steps + COUNT_OF(steps) - 1);
    step->name = name;
    return step;
}

/* Also ends the step before. Every VK() calls it. */
void begin_step(const char *name) __asm__("__wrap_facts_count_call");
__attribute__((noinline)) void begin_step(const char *name)
{
    if (open_step) {
        size_t bytes = PAINTED_SIZE;
        while (*(top - bytes) == PAINT)
            bytes--;
        open_step->most_bytes = MAX(open_step->most_bytes, bytes);
    }
    open_step = is_measuring ? step_named(name) : NULL;
    top = __builtin_frame_address(0);
    for (size_t bytes = OWN_SIZE; open_step && bytes <= PAINTED_SIZE; bytes++)
        *(top - bytes) = PAINT;
}

/* Bursts, which leave results to the hooks, and pauses, after which the panel is drawn anew. */
static void pace(int frame)
{
    if (frame % 35 == 34)
        sleep_ms(110);
}

static void use_vulkan(void)
{
    /* This leaves volk with the loader's entry points. */
    VkInstance instance = instance_create((struct gpu_options){.windows = true});
    vkDestroyInstance(instance, NULL);
    struct vulkan_user *user = vulkan_open(true);
    is_measuring = true;
    for (int frame = 0; frame < FRAMES; frame++) {
        for (int i = 0; i < 4; i++)
            vulkan_draw(user, "scene");
        vulkan_draw_with_new_pipeline(user);
        pace(frame);
    }
}

static void use_gl(void)
{
    struct gl_user *user = gl_open();
    /* The first swap asks the dynamic linker for functions. */
    gl_frame(user, "first");
    is_measuring = true;
    for (int frame = 0; frame < FRAMES; frame++) {
        begin_step("frame");
        gl_frame(user, "scene");
        pace(frame);
    }
}

int main(int argc, char **argv)
{
    REQUIRE(argc == 2);
    if (strcmp(argv[1], "gl") == 0)
        use_gl();
    else
        use_vulkan();
    is_measuring = false;
    begin_step("end");
    for (const struct step *step = steps; step->name; step++)
        printf("%s %zu\n", step->name, step->most_bytes);
    return 0;
}
