#include "gl_shim/timing/hardware_counters.h"

#include <math.h>
#include <stdlib.h>

#include "runtime/process/frame_counter.h"
#include "runtime/process/log.h"
#include "runtime/process/process.h"
#include "runtime/process/self_stats.h"

enum {
    MAX_OBJECTS = 2048,
    /* Intel's hardware changes sets only once all results are read, which costs about three frames.
     */
    INTEL_FRAMES_PER_TURN = 12,
    SPANS_PER_TURN_WITHOUT_FRAMES = 16,
    AMD_WORDS_PER_RESULT = 4, /* at most: the group, the counter and the value */
};

/* A driver may refuse with a GL error, which the program must not see, nor lose its own to. */
static void keep_program_error(struct gl_hardware_counters *counters)
{
    GLenum error = counters->driver->calls.GetError();
    counters->program_error = counters->program_error ?: error;
}

static bool was_refused(const struct gl_hardware_counters *counters)
{
    return counters->driver->calls.GetError() != GL_NO_ERROR;
}

static bool fits(const void *context, const struct counter_set *set)
{
    const struct gl_hardware_counters *counters = context;
    const struct counter_address *added = &set->addresses[set->count - 1];
    uint32_t in_group = 0;
    for (uint32_t i = 0; i < set->count; i++)
        in_group += set->addresses[i].group == added->group;
    return counters->api == GL_COUNTERS_INTEL ? in_group == set->count
                                              : in_group <= added->group_size;
}

void gl_hardware_counters_start(struct gl_hardware_counters *counters,
                                const struct gl_driver *driver)
{
    if (counters->program_counts)
        return;
    struct counter_offer offer = {0};
    counters->driver = driver;
    keep_program_error(counters);
    counters->api = gl_offer_add(&offer, &driver->calls);
    if (was_refused(counters) || offer.counters.count == 0)
        log_problem("No hardware counters on %s. %s", driver->renderer,
                    gl_offer_explain_lack(driver->renderer));
    else
        counters->plan =
            counter_plan_create(process_settings()->hardware_counters, &offer, fits, counters);
    if (counters->plan)
        counter_plan_announce(counters->plan);
    counter_offer_finish(&offer);
}

static GLuint create_object(const struct gl_hardware_counters *counters,
                            const struct counter_set *set)
{
    const GladGLContext *calls = &counters->driver->calls;
    GLuint name = 0;
    if (counters->api == GL_COUNTERS_INTEL) {
        calls->CreatePerfQueryINTEL(set->addresses[0].group, &name);
        return name;
    }
    calls->GenPerfMonitorsAMD(1, &name);
    for (uint32_t i = 0; name && i < set->count; i++)
        calls->SelectPerfMonitorCountersAMD(name, GL_TRUE, set->addresses[i].group, 1,
                                            &(GLuint){set->addresses[i].index});
    return name;
}

static struct gl_counter_object *find_free_object(struct gl_hardware_counters *counters)
{
    ARRAY_FOR_EACH (object, &counters->objects) {
        if (!object->is_taken && object->set == counters->turn)
            return object;
    }
    size_t count = counters->objects.count;
    if (count == MAX_OBJECTS || !ARRAY_RESERVE(&counters->objects, count + 1))
        return NULL;
    GLuint name = create_object(counters, &counters->plan->sets[counters->turn]);
    if (!name || !ARRAY_PUSH(&counters->objects, (struct gl_counter_object){name, counters->turn}))
        return NULL;
    return &counters->objects.items[count];
}

static void delete_object(const struct gl_hardware_counters *counters,
                          struct gl_counter_object *object)
{
    if (object->name && counters->api == GL_COUNTERS_INTEL)
        counters->driver->calls.DeletePerfQueryINTEL(object->name);
    else if (object->name)
        counters->driver->calls.DeletePerfMonitorsAMD(1, &object->name);
    object->name = 0;
}

/* False if this span has to sit out. */
static bool take_turn(struct gl_hardware_counters *counters)
{
    bool is_intel = counters->api == GL_COUNTERS_INTEL;
    uint64_t n = frame_counter_current() ?: counters->spans++ / SPANS_PER_TURN_WITHOUT_FRAMES;
    uint32_t turn = counter_plan_turn(counters->plan, is_intel ? n / INTEL_FRAMES_PER_TURN : n);
    if (is_intel && turn != counters->turn && counters->unfetched > 0)
        return false;
    counters->turn = turn;
    return true;
}

void gl_hardware_counters_begin(struct gl_hardware_counters *counters, struct gl_monitor *monitor)
{
    const GladGLContext *calls = &counters->driver->calls;
    *monitor = (struct gl_monitor){true, !take_turn(counters)};
    if (monitor->sits_out)
        return;
    keep_program_error(counters);
    struct gl_counter_object *object = find_free_object(counters);
    if (object)
        (counters->api == GL_COUNTERS_INTEL ? calls->BeginPerfQueryINTEL
                                            : calls->BeginPerfMonitorAMD)(object->name);
    if (was_refused(counters)) {
        log_problem("Hardware counters stop here: %s refused to start them. Another profiler may "
                    "be using them, or they may not go together.",
                    counters->driver->renderer);
        gl_hardware_counters_stop(counters);
    } else if (object) {
        object->is_taken = true;
        object->is_fetched = false;
        counters->unfetched++;
        monitor->object = (uint32_t)(object - counters->objects.items) + 1;
    }
}

/* NULL if it has none, or counting has stopped. */
static struct gl_counter_object *object_of(const struct gl_hardware_counters *counters,
                                           const struct gl_monitor *monitor)
{
    return counters->plan && monitor->object ? &counters->objects.items[monitor->object - 1] : NULL;
}

void gl_hardware_counters_end(struct gl_hardware_counters *counters,
                              const struct gl_monitor *monitor)
{
    const struct gl_counter_object *object = object_of(counters, monitor);
    if (object)
        (counters->api == GL_COUNTERS_INTEL
             ? counters->driver->calls.EndPerfQueryINTEL
             : counters->driver->calls.EndPerfMonitorAMD)(object->name);
}

static bool fetch_from_intel(struct gl_hardware_counters *counters, const struct counter_set *set,
                             struct gl_counter_object *object)
{
    GLuint size = set->addresses[0].group_size, written = 0;
    if (ARRAY_RESERVE(&counters->results, size / sizeof(GLuint) + 1))
        counters->driver->calls.GetPerfQueryDataINTEL(object->name, GL_PERFQUERY_DONOT_FLUSH_INTEL,
                                                      (GLsizei)size, counters->results.items,
                                                      &written);
    for (uint32_t i = 0; i < set->count; i++) {
        const struct counter_address *address = &set->addresses[i];
        if (address->index + counter_storage_size(address->storage) <= written)
            object->values[i] = counter_storage_read(
                address->storage, (char *)counters->results.items + address->index);
    }
    return written > 0;
}

static bool fetch_from_amd(struct gl_hardware_counters *counters, const struct counter_set *set,
                           struct gl_counter_object *object)
{
    PFNGLGETPERFMONITORCOUNTERDATAAMDPROC get =
        counters->driver->calls.GetPerfMonitorCounterDataAMD;
    GLuint is_available = 0;
    GLint written = 0;
    size_t room = (size_t)set->count * AMD_WORDS_PER_RESULT;
    get(object->name, GL_PERFMON_RESULT_AVAILABLE_AMD, sizeof is_available, &is_available, NULL);
    if (!is_available || !ARRAY_RESERVE(&counters->results, room))
        return false;
    const GLuint *words = counters->results.items;
    get(object->name, GL_PERFMON_RESULT_AMD, (GLsizei)(room * sizeof *words),
        counters->results.items, &written);

    for (size_t at = 0, end = (size_t)written / sizeof *words; at + 2 < end;) {
        uint32_t i = 0;
        while (i < set->count &&
               (set->addresses[i].group != words[at] || set->addresses[i].index != words[at + 1]))
            i++;
        if (i == set->count)
            break;
        object->values[i] = counter_storage_read(set->addresses[i].storage, &words[at + 2]);
        at += 2 + counter_storage_size(set->addresses[i].storage) / sizeof *words;
    }
    return true;
}

bool gl_hardware_counters_fetch(struct gl_hardware_counters *counters,
                                const struct gl_monitor *monitor)
{
    struct gl_counter_object *object = object_of(counters, monitor);
    if (!object || object->is_fetched)
        return true;
    const struct counter_set *set = &counters->plan->sets[object->set];
    keep_program_error(counters);
    for (uint32_t i = 0; i < set->count; i++)
        object->values[i] = NAN;
    object->is_fetched = counters->api == GL_COUNTERS_INTEL
                             ? fetch_from_intel(counters, set, object)
                             : fetch_from_amd(counters, set, object);
    if (was_refused(counters)) {
        for (uint32_t i = 0; i < set->count; i++)
            object->values[i] = NAN;
        object->is_fetched = true;
    }
    counters->unfetched -= object->is_fetched;
    return object->is_fetched;
}

void gl_hardware_counters_abandon(struct gl_hardware_counters *counters,
                                  const struct gl_monitor *monitor)
{
    struct gl_counter_object *object = object_of(counters, monitor);
    delete_object(counters, object);
    counters->unfetched--;
}

void gl_hardware_counters_send(const struct gl_hardware_counters *counters,
                               const struct gl_monitor *monitor, struct counted_pass pass)
{
    const struct gl_counter_object *object = object_of(counters, monitor);
    if (monitor->sits_out) {
        counters_add(SOURCE_HARDWARE, pass, 0, NULL, NULL);
    } else if (object && object->is_fetched) {
        const struct counter_set *set = &counters->plan->sets[object->set];
        counters_add(SOURCE_HARDWARE, pass, set->count, set->ids, object->values);
    } else {
        self_stats_add_drops(DROP_GPU_COUNTERS, monitor->is_wanted);
    }
}

/* One that was abandoned stays taken. */
void gl_hardware_counters_release(struct gl_hardware_counters *counters,
                                  const struct gl_monitor *monitor)
{
    struct gl_counter_object *object = object_of(counters, monitor);
    if (object && object->is_fetched)
        object->is_taken = false;
}

void gl_hardware_counters_stop(struct gl_hardware_counters *counters)
{
    ARRAY_FOR_EACH (object, &counters->objects)
        delete_object(counters, object);
    gl_hardware_counters_finish(counters);
}

void gl_hardware_counters_finish(struct gl_hardware_counters *counters)
{
    free(counters->plan);
    counters->plan = NULL;
    ARRAY_FINISH(&counters->objects);
    ARRAY_FINISH(&counters->results);
}
