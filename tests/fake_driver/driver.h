/*
 * A Vulkan driver that draws nothing, but has the queues and the clock of a real GPU, and checks
 * the rules for queries, passes and submits. A broken rule is a line "violation: ..." on standard
 * output. config.h lists its settings.
 *
 * The GPU runs in real time, but is simulated only when the host asks about it. A draw or a
 * dispatch takes as many microseconds as the fourth word of the push constants says, and at least
 * one. A wait for the GPU sleeps, so any number of frames can be in flight without using a core.
 *
 * A surface needs no X server: give vkCreateXlibSurfaceKHR no display, or make a headless one. The
 * swapchain's `presentMode` picks FIFO, mailbox or immediate presents, and its `minImageCount` the
 * number of images, from 2 to 8. Only FIFO waits for the display, and only if there is one.
 *
 * With a profile, the facts "gpu_work_ms" and "gpu_barriers_ms" give the true GPU time of the
 * program's commands when the device is destroyed, and "gpu_queries_ms" that of all queries.
 */
#pragma once

#include <pthread.h>
#include <stdatomic.h>
#include <stdbool.h>

/* All but the loader's entry points are static functions, under the commands' own names. */
#define VK_NO_PROTOTYPES
#include <vulkan/vulkan.h>
#undef VK_NO_PROTOTYPES
#include <vulkan/vk_icd.h>

#include "common/util/array.h"
#include "common/util/macros.h"
#include "tests/fake_driver/config.h"

/* Defines a command and offers it to the loader. The body follows. */
#define COMMAND(result, name, ...)                                 \
    static VKAPI_ATTR result VKAPI_CALL name(__VA_ARGS__);         \
    __attribute__((constructor)) static void register_##name(void) \
    {                                                              \
        PFN_##name checked = name;                                 \
        entry_register(#name, (PFN_vkVoidFunction)checked);        \
    }                                                              \
    static VKAPI_ATTR result VKAPI_CALL name(__VA_ARGS__)

#define RULE(condition, text) ((condition) ? (void)0 : violation(__func__, text))

/* Returns from a command that has been chosen to run out of memory. */
#define MAY_FAIL()                                \
    do {                                          \
        if (call_fails(__func__))                 \
            return VK_ERROR_OUT_OF_DEVICE_MEMORY; \
    } while (0)

/* The object behind a handle that is not dispatchable, and back. */
#define OBJECT(type, handle) ((struct type *)(uintptr_t)(handle))
#define HANDLE(type, object) ((type)(uintptr_t)(object))

/* Work of this duration hangs the GPU, and the device is lost. */
#define HANG_US UINT32_MAX

enum family {
    FAMILY_GRAPHICS,
    FAMILY_COMPUTE,
    FAMILY_TRANSFER,
    FAMILY_UNTIMED, /* compute, with no valid bits */
    FAMILY_COUNT,
};

enum {
    QUEUES_PER_FAMILY = 3,
    SIGNAL_IS_FENCE = 1, /* a flag of OPERATION_SIGNAL */
};

/* Begins every object that is not dispatchable. Its memory lasts as long as the device. */
struct object {
    const char *made_by;
    bool destroyed;
    uint32_t pending_uses;
    void *owned; /* freed with it */
};

struct memory {
    struct object object;
    uint8_t *bytes;
    bool mappable;
};

struct buffer {
    struct object object;
    VkDeviceSize size;
    uint8_t *bytes;
};

/* A fence, a semaphore or an event. All but a timeline hold 0 or 1. */
struct signal {
    struct object object;
    bool is_timeline;
    uint64_t value;
    uint64_t time_ns; /* of the last change */
};

struct render_pass {
    struct object object;
    uint32_t view_mask;
};

struct query {
    enum {
        QUERY_NEVER_RESET,
        QUERY_RESET,
        QUERY_ACTIVE,
        QUERY_AVAILABLE
    } state;
    uint64_t value; /* a timestamp, or else the vertices drawn */
    uint64_t barrier_number;
    uint64_t work_us;
};

struct query_pool {
    struct object object; /* owns the queries */
    VkQueryType type;
    VkQueryPipelineStatisticFlags statistics;
    uint32_t count;
    uint32_t family, counter_count; /* of performance queries */
    uint32_t counters[16];
};

enum operation_kind {
    OPERATION_WORK,
    OPERATION_BEGIN_PASS,
    OPERATION_END_PASS,
    OPERATION_BARRIER,
    OPERATION_EXECUTE,
    OPERATION_FILL,
    OPERATION_COPY,
    OPERATION_TIMESTAMP,
    OPERATION_RESET_QUERIES,
    OPERATION_COPY_QUERIES,
    OPERATION_BEGIN_QUERY,
    OPERATION_END_QUERY,
    OPERATION_SIGNAL,
    OPERATION_WAIT,    /* this and the rest come from submits */
    OPERATION_START,   /* value: the time of the submit */
    OPERATION_RELEASE, /* the command buffer has run */
    OPERATION_PRESENT, /* first: the image */
};

struct operation {
    enum operation_kind kind;
    uint32_t flags;
    void *target;
    uint32_t first, count; /* queries; for work, `count` is its vertices */
    uint64_t value;        /* microseconds of work, a word to fill with, a stride, a source */
    struct buffer *buffer;
    VkDeviceSize offset;
};

typedef ARRAY(struct operation) operation_list;

struct command_pool {
    struct object object;
    uint32_t family;
    VkCommandPoolCreateFlags flags;
    struct VkCommandBuffer_T *buffers;
};

struct VkCommandBuffer_T {
    VK_LOADER_DATA loader_data;
    VkDevice device;
    struct command_pool *pool;
    VkCommandBuffer next, *link; /* in the pool */
    bool is_secondary;
    enum {
        BUFFER_INITIAL,
        BUFFER_RECORDING,
        BUFFER_EXECUTABLE,
        BUFFER_INVALID
    } state;
    VkCommandBufferUsageFlags usage;
    uint32_t pending_uses;
    bool in_pass, secondaries_only;
    uint32_t view_mask;
    enum {
        NO_QUERY,
        QUERY_OUTSIDE_PASS,
        QUERY_INSIDE_PASS
    } open_query;
    bool began_locked, counts;
    struct query_pool *counter_pool; /* the one that it has used */
    uint32_t work_us;
    operation_list operations;
};

struct VkQueue_T {
    VK_LOADER_DATA loader_data;
    VkDevice device;
    uint32_t family, index;
    VkDeviceQueueCreateFlags flags;
    atomic_bool in_use;
    operation_list operations;
    size_t done;      /* operations that have run */
    uint64_t time_ns; /* when the next one starts */
    uint64_t barrier_number;
    uint64_t vertices, work_us;
    bool unflushed_results;
};

struct VkDevice_T {
    VK_LOADER_DATA loader_data;
    pthread_mutex_t lock; /* for all that the GPU touches, and `objects` */
    ARRAY(struct object *) objects;
    struct VkQueue_T queues[FAMILY_COUNT * QUEUES_PER_FAMILY];
    uint32_t queue_count;
    uint32_t group_size;
    uint64_t created_ns;
    bool host_query_reset, synchronization2, statistics, nesting, display_timing;
    bool counters, executables, present_ids, present_waits;
    bool has_profiling_lock;
    enum calibration calibration;
    bool lost;
    pthread_cond_t changed; /* a wait may end sooner than it had worked out */
    double slowdown;        /* of work and barriers, from 1 */
    uint64_t work_ns, barriers_ns, queries_ns;
    uint64_t governed_ns, governed_busy_ns; /* at the last change of `slowdown` */
};

/* entry.c */
void entry_register(const char *name, PFN_vkVoidFunction function);
void violation(const char *where, const char *rule);
bool call_fails(const char *command);
void *zeroed(size_t size);
const void *chain_find(const void *chain, VkStructureType type);

/* Answers a query for a list, as Vulkan does. */
VkResult enumerate(uint32_t *count, void *out, const void *items, uint32_t item_count, size_t size);

/* physical_device.c */
VkQueueFamilyProperties family_properties(uint32_t family);
bool extension_is_offered(const char *name);

/* objects.c */
void *object_create(VkDevice device, size_t size, const char *made_by);
void objects_take_memory_away(void);
void object_destroy(VkDevice device, struct object *object);

/* clock.c */
uint64_t now_ns(void);
uint64_t clock_ticks(VkDevice device, uint64_t time_ns);

/* command_buffer.c */
void operation_append(operation_list *list, struct operation operation);

/* record.c */
void record(VkCommandBuffer commands, struct operation operation);
void record_print_spent_time(void);

/* queries.c */
void query_run_locked(VkQueue queue, const struct operation *operation);

/* counters.c */
void counters_init_pool(VkDevice device, struct query_pool *pool,
                        const VkQueryPoolCreateInfo *info);
void counters_begin(VkCommandBuffer commands, struct query_pool *pool);
void counters_end(VkCommandBuffer commands);
void counters_check_recording(VkCommandBuffer commands);
void counters_write(const struct query_pool *pool, const struct query *query,
                    VkPerformanceCounterResultKHR *results);

/* sync.c */
void signal_set(VkDevice device, struct signal *signal, uint64_t value);

/* Sleeps until `holds`, which is called under the device's lock. */
typedef bool condition(const void *subject);
VkResult wait_until(VkDevice device, condition *holds, const void *subject, uint64_t timeout_ns);

/* swapchain.c */
void swapchain_run_present_locked(VkQueue queue, const struct operation *present);
void swapchain_number_present(VkDevice device, VkSwapchainKHR handle, uint64_t id);
void swapchain_finish_present(VkDevice device, VkSwapchainKHR handle);

/* gpu.c: runs all that is due. Returns when a wait may next end, or UINT64_MAX. */
uint64_t gpu_advance_locked(VkDevice device);

/* Sets the GPU's speed by how busy it has been. Once a frame. */
void gpu_govern_locked(VkDevice device, uint64_t time_ns);

/* Counts a use, by work in flight, of all that the operation refers to. */
void operation_count_uses_locked(const struct operation *operation, int change);
