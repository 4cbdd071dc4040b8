/* The state of command buffers. Vulkan has the program serialise all use of one pool's buffers. */
#pragma once

#include "layer/objects/render_pass.h"
#include "layer/timing/command_log.h"

enum bind_point {
    BIND_POINT_GRAPHICS,
    BIND_POINT_COMPUTE,
    BIND_POINT_RAYS,
    BIND_POINT_NONE,
    BIND_POINT_COUNT
};

struct command_pool {
    struct device *device;
    struct family *family; /* NULL if the device's work is not followed */
    bool is_protected;
    struct command_buffer *buffers;
};

/* Where recording stands. It starts from all zero with each vkBeginCommandBuffer. */
struct recording_state {
    struct command_log *command_log;
    bool timed;
    bool resets_inline; /* it may run twice with no room for the layer's own buffers in between */
    bool counted;
    bool continues_pass;

    bool in_pass;
    bool pass_has_ended; /* by an unknown command, so its stamp is still to be written */
    bool suspends;
    bool in_transfers;
    bool in_dispatch;
    bool may_be_in_pass;    /* an unknown command may have begun or ended one, so nobody knows */
    bool has_stamp;         /* outside a pass, with no wait since */
    bool has_open_barriers; /* no stamp has followed them yet */
    bool can_share_stamp;   /* `last_stamp` ended a span, and the GPU has had nothing to do since */
    uint32_t last_stamp;
    struct render_pass pass;
    uint32_t subpass;
    uint32_t views;       /* of the open subpass; 0 where nothing may be added */
    bool draws_have_base; /* a stamp precedes the next draw */
    bool counting;
    bool resumes_counting;
    struct query_slot statistics;
    struct query_slot counters; /* its pool is null unless that query is active */

    uint32_t pipelines[BIND_POINT_COUNT];
    VkShaderStageFlags pushed_stages;
    uint64_t own_ticks;
};

struct command_buffer {
    VkCommandBuffer handle;
    struct command_pool *pool;
    struct command_buffer *previous, *next;
    bool secondary;
    struct buffer_work *work;
    uint32_t last_slot_counts[QUERY_KIND_COUNT]; /* the next recording is likely to be alike */
    uint32_t last_counter_slots;
    struct recording_state state;
};

/* NULL if there was no memory for it. */
static inline struct command_buffer *command_buffer_of(const struct device *device,
                                                       VkCommandBuffer handle)
{
    return handle_table_find(&device->command_buffers, HANDLE_KEY(handle)).object;
}

/* NULL unless it has also been begun, and the device's work is followed. */
static inline struct command_buffer *command_buffer_tracked(const struct device *device,
                                                            VkCommandBuffer handle)
{
    struct command_buffer *buffer = command_buffer_of(device, handle);
    return buffer && buffer->state.command_log ? buffer : NULL;
}

static inline bool command_buffer_is_inside_pass(const struct command_buffer *buffer)
{
    return buffer->state.in_pass || buffer->state.continues_pass;
}

void command_pool_track(struct device *device, const VkCommandPoolCreateInfo *info,
                        VkCommandPool handle);
void command_pool_reset(struct device *device, VkCommandPool handle);
void command_pool_forget(struct device *device, VkCommandPool handle);
void command_pool_release(void *object);

void command_buffers_track(struct device *device, const VkCommandBufferAllocateInfo *info,
                           const VkCommandBuffer *handles);
void command_buffers_forget(struct device *device, uint32_t count, const VkCommandBuffer *handles);
void command_buffer_reset(struct device *device, VkCommandBuffer handle);
