#include "demo/video.h"

#include <string.h>

enum {
    NONE = -1,
    MAX_TEXELS = MOON_TEXTURE_SIZE * MOON_TEXTURE_SIZE,
};

static const struct backend *backend;

static struct {
    enum texture texture;
    struct {
        int32_t combiner;
        uint8_t others[252];
    } pipeline;
} registers;

/* Where the current list holds each texture's new colour and texels, until they are uploaded. */
static const uint32_t *texture_writes[TEXTURE_COUNT];

static uint64_t pipeline_keys[COMBINER_COUNT];
static uint32_t pipeline_count;
static int bound_pipeline, bound_texture;

void video_init(const struct backend *chosen, SDL_Window *window)
{
    backend = chosen;
    backend->init(window);
}

STAGE static uint64_t hash_pipeline_state(void)
{
    const uint8_t *bytes = (const uint8_t *)&registers.pipeline;
    uint64_t hash = 1;
    for (size_t i = 0; i < sizeof registers.pipeline; i++)
        hash = (hash ^ bytes[i]) * 0x100000001b3;
    return hash;
}

STAGE static void compile_pipeline(uint64_t key)
{
    uint32_t slot = pipeline_count++;
    pipeline_keys[slot] = key;
    backend->compile_pipeline(slot, registers.pipeline.combiner);
}

STAGE static void look_up_pipeline(void)
{
    DRAWPROF_ZONE("pipeline lookup");
    uint64_t key = hash_pipeline_state();
    uint32_t slot = 0;
    while (slot < pipeline_count && pipeline_keys[slot] != key)
        slot++;
    if (slot == pipeline_count)
        compile_pipeline(key);
    if (bound_pipeline != (int)slot)
        backend->bind_pipeline(slot);
    bound_pipeline = slot;
}

STAGE static void decode_texture(uint32_t *texels, size_t count, uint32_t colour,
                                 const uint8_t *brightness)
{
    for (size_t i = 0; i < count; i++) {
        texels[i] = brightness[i] ? 0xff000000 : 0;
        for (int shift = 0; shift < 24; shift += 8)
            texels[i] |= (colour >> shift & 0xff) * brightness[i] / 255 << shift;
    }
}

STAGE static void upload_texture(enum texture texture)
{
    DRAWPROF_ZONE("texture upload");
    static uint32_t texels[MAX_TEXELS];
    const uint32_t *write = texture_writes[texture];
    uint32_t size = texture_size(texture);
    decode_texture(texels, size * size, write[0], (const uint8_t *)&write[1]);
    backend->upload_texture(texture, texels);
    texture_writes[texture] = NULL;
    bound_texture = NONE;
}

STAGE static void sync_descriptors(void)
{
    DRAWPROF_ZONE("descriptor sync");
    if (bound_texture != (int)registers.texture)
        backend->bind_texture(registers.texture);
    bound_texture = registers.texture;
}

STAGE static struct sprite transform_sprite(uint32_t brightness, const uint32_t *operands)
{
    int16_t box[4];
    memcpy(box, operands, sizeof box);
    float grey = brightness / 255.0F;
    return (struct sprite){(float)box[0] / GUEST_WIDTH,
                           (float)box[1] / GUEST_HEIGHT,
                           (float)box[2] / GUEST_WIDTH,
                           (float)box[3] / GUEST_HEIGHT,
                           {grey, grey, grey, 1}};
}

STAGE static void draw_sprite(uint32_t brightness, const uint32_t *operands)
{
    look_up_pipeline();
    if (texture_writes[registers.texture])
        upload_texture(registers.texture);
    sync_descriptors();
    struct sprite sprite = transform_sprite(brightness, operands);
    backend->draw(&sprite);
}

STAGE static void parse_commands(const uint32_t *word)
{
    DRAWPROF_ZONE("command parsing");
    for (;;) {
        enum opcode opcode = *word & 0xff;
        uint32_t value = *word++ >> 8;
        switch (opcode) {
        case OP_END:
            return;
        case OP_SKY:
            backend->compute_sky(value / 60.0F);
            backend->begin_scene();
            break;
        case OP_WRITE_TEXTURE:
            texture_writes[value] = word;
            word += 1 + texture_size(value) * texture_size(value) / sizeof *word;
            break;
        case OP_SET_TEXTURE:
            registers.texture = value;
            break;
        case OP_SET_COMBINER:
            registers.pipeline.combiner = value;
            break;
        case OP_SPRITE:
            draw_sprite(value, word);
            word += 2;
            break;
        }
    }
}

STAGE void video_run_frame(const struct display_list *list)
{
    DRAWPROF_ZONE("video");
    bound_pipeline = bound_texture = NONE;
    backend->begin_frame();
    parse_commands(list->words);
    /* The list is about to go back to the guest. */
    for (enum texture texture = 0; texture < TEXTURE_COUNT; texture++) {
        if (texture_writes[texture])
            upload_texture(texture);
    }
    backend->end_frame();
}
