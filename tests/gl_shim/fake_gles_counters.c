/*
 * The fake driver's GL_AMD_performance_monitor, with etnaviv's names, and its
 * GL_INTEL_performance_query, with Intel's. It ends the process where Mesa would wait or fail.
 */
#define GL_GLEXT_PROTOTYPES
#include <GLES3/gl31.h>

#include <GLES2/gl2ext.h>

#include "common/util/macros.h"
#include "tests/gl_shim/check.h"
#include "tests/gl_shim/fake_gles_queue.h"

// NOLINTBEGIN(misc-unused-parameters)

enum {
    GROUPS = 2,
    PER_GROUP = 3,
    ACTIVE_PER_GROUP = 2,
    MAX_OBJECTS = 256,
};

struct counter {
    const char *name;
    GLenum type;
    double value; /* for each microsecond of work, unless it is a share */
    const char *meaning;
};

static const struct counter amd[GROUPS][PER_GROUP] = {
    {{"hi-total-cycles", GL_UNSIGNED_INT64_AMD, 100},
     {"hi-idle-cycles", GL_UNSIGNED_INT, 25},
     {"hi-total-read-bytes", GL_UNSIGNED_INT64_AMD, 4000}},
    {{"sh-ps-inst-counter", GL_UNSIGNED_INT, 60},
     {"sh-rendered-pixel-counter", GL_UNSIGNED_INT, 5},
     {"some share", GL_PERCENTAGE_AMD, 42}},
};

#define COUNT GL_PERFQUERY_COUNTER_DATA_UINT64_INTEL
#define SHARE GL_PERFQUERY_COUNTER_DATA_FLOAT_INTEL

static const struct counter intel[GROUPS][PER_GROUP] = {
    {{"GTI Read Throughput", COUNT, 4000, "Unit: bytes."},
     {"L3 Misses", COUNT, 7, ""},
     {"Typed Bytes Read", COUNT, 1, "Unit: bytes."}},
    {{"EU Active", SHARE, 20, "Unit: percent."},
     {"EU Stall", SHARE, 65, "Unit: percent."},
     {"GTI Read Throughput", COUNT, 4000, "Unit: bytes."}},
};

static struct object {
    bool exists, is_active, is_unread;
    unsigned selected[GROUPS]; /* a bit for each counter */
    GLuint query;
    uint64_t work_us, marker;
} objects[MAX_OBJECTS];

static GLuint last_name;
static uint64_t work_us;
static GLenum error;

void fake_counters_add_work(uint64_t us)
{
    work_us += us;
}

static void raise_error(GLenum new_error)
{
    error = error ? error : new_error;
}

GLenum glGetError(void)
{
    GLenum found = error;
    error = GL_NO_ERROR;
    return found;
}

void glEnable(GLenum cap)
{
    if (cap == 0)
        raise_error(GL_INVALID_ENUM);
}

static struct object *object_named(GLuint name)
{
    CHECK(name < MAX_OBJECTS && objects[name].exists);
    return &objects[name];
}

static GLuint create(GLuint query)
{
    CHECK(++last_name < MAX_OBJECTS);
    objects[last_name] = (struct object){true, .query = query};
    return last_name;
}

static void begin(struct object *object)
{
    CHECK(!object->is_unread);
    for (GLuint name = 1; name <= last_name; name++) {
        const struct object *other = &objects[name];
        CHECK(!other->exists ||
              !(other->is_active || (other->is_unread && other->query != object->query)));
    }
    if (getenv("FAKE_GLES_REFUSES")) {
        raise_error(GL_INVALID_OPERATION);
        return;
    }
    object->is_active = true;
    object->work_us = work_us;
}

static void end(struct object *object)
{
    CHECK(object->is_active);
    object->is_active = false;
    object->is_unread = true;
    object->work_us = work_us - object->work_us;
    object->marker = fake_queue_mark();
}

static bool is_ready(const struct object *object)
{
    CHECK(object->is_unread);
    uint64_t reached_ns = fake_queue_reached_ns(object->marker);
    return reached_ns && reached_ns <= fake_now_ns();
}

/* Returns its size. */
static size_t write_value(const struct counter *counter, const struct object *object, void *out)
{
    uint64_t wide = (uint64_t)counter->value * object->work_us;
    if (counter->type == GL_PERCENTAGE_AMD || counter->type == SHARE)
        memcpy(out, &(float){(float)counter->value}, sizeof(float));
    else
        memcpy(out, &wide, counter->type == GL_UNSIGNED_INT ? sizeof(GLuint) : sizeof wide);
    return counter->type == GL_UNSIGNED_INT64_AMD ? sizeof wide : sizeof(GLuint);
}

/* Its groups are numbered from 10, and their counters from 20. */
void glGetPerfMonitorGroupsAMD(GLint *numGroups, GLsizei groupsSize, GLuint *groups)
{
    if (numGroups)
        *numGroups = GROUPS;
    for (GLsizei i = 0; i < MIN(groupsSize, GROUPS); i++)
        groups[i] = 10 + i;
}

void glGetPerfMonitorCountersAMD(GLuint group, GLint *numCounters, GLint *maxActiveCounters,
                                 GLsizei counterSize, GLuint *counters)
{
    if (numCounters)
        *numCounters = PER_GROUP;
    if (maxActiveCounters)
        *maxActiveCounters = ACTIVE_PER_GROUP;
    for (GLsizei i = 0; i < MIN(counterSize, PER_GROUP); i++)
        counters[i] = 20 + i;
}

void glGetPerfMonitorCounterStringAMD(GLuint group, GLuint counter, GLsizei bufSize,
                                      GLsizei *length, GLchar *counterString)
{
    snprintf(counterString, bufSize, "%s", amd[group - 10][counter - 20].name);
}

void glGetPerfMonitorCounterInfoAMD(GLuint group, GLuint counter, GLenum pname, void *data)
{
    *(GLuint *)data = amd[group - 10][counter - 20].type;
}

void glGenPerfMonitorsAMD(GLsizei n, GLuint *monitors)
{
    for (GLsizei i = 0; i < n; i++)
        monitors[i] = create(0);
}

void glDeletePerfMonitorsAMD(GLsizei n, GLuint *monitors)
{
    for (GLsizei i = 0; i < n; i++)
        object_named(monitors[i])->exists = false;
}

void glSelectPerfMonitorCountersAMD(GLuint monitor, GLboolean enable, GLuint group,
                                    GLint numCounters, GLuint *counterList)
{
    unsigned *selected = &object_named(monitor)->selected[group - 10];
    for (GLint i = 0; i < numCounters; i++)
        *selected |= 1U << (counterList[i] - 20);
    CHECK(enable && __builtin_popcount(*selected) <= ACTIVE_PER_GROUP);
}

void glBeginPerfMonitorAMD(GLuint monitor)
{
    begin(object_named(monitor));
}

void glEndPerfMonitorAMD(GLuint monitor)
{
    end(object_named(monitor));
}

void glGetPerfMonitorCounterDataAMD(GLuint monitor, GLenum pname, GLsizei dataSize, GLuint *data,
                                    GLint *bytesWritten)
{
    struct object *object = object_named(monitor);
    if (pname == GL_PERFMON_RESULT_AVAILABLE_AMD) {
        *data = is_ready(object);
        return;
    }
    CHECK(pname == GL_PERFMON_RESULT_AMD && is_ready(object));
    size_t words = 0;
    for (GLuint i = GROUPS * PER_GROUP; i-- > 0;) {
        GLuint group = i / PER_GROUP, counter = i % PER_GROUP;
        if (!(object->selected[group] >> counter & 1))
            continue;
        CHECK((words + 4) * sizeof *data <= (size_t)dataSize);
        data[words++] = 10 + group;
        data[words++] = 20 + counter;
        words += write_value(&amd[group][counter], object, &data[words]) / sizeof *data;
    }
    *bytesWritten = (GLint)(words * sizeof *data);
    object->is_unread = false;
}

void glGetFirstPerfQueryIdINTEL(GLuint *queryId)
{
    *queryId = 1;
}

void glGetNextPerfQueryIdINTEL(GLuint queryId, GLuint *nextQueryId)
{
    *nextQueryId = queryId < GROUPS ? queryId + 1 : 0;
}

void glGetPerfQueryInfoINTEL(GLuint queryId, GLuint queryNameLength, GLchar *queryName,
                             GLuint *dataSize, GLuint *noCounters, GLuint *noInstances,
                             GLuint *capsMask)
{
    *dataSize = PER_GROUP * sizeof(uint64_t);
    *noCounters = PER_GROUP;
}

void glGetPerfCounterInfoINTEL(GLuint queryId, GLuint counterId, GLuint counterNameLength,
                               GLchar *counterName, GLuint counterDescLength, GLchar *counterDesc,
                               GLuint *counterOffset, GLuint *counterDataSize,
                               GLuint *counterTypeEnum, GLuint *counterDataTypeEnum,
                               GLuint64 *rawCounterMaxValue)
{
    const struct counter *counter = &intel[queryId - 1][counterId - 1];
    snprintf(counterName, counterNameLength, "%s", counter->name);
    snprintf(counterDesc, counterDescLength, "%s", counter->meaning);
    *counterOffset = (counterId - 1) * sizeof(uint64_t);
    *counterTypeEnum = GL_PERFQUERY_COUNTER_RAW_INTEL;
    *counterDataTypeEnum = counter->type;
}

void glCreatePerfQueryINTEL(GLuint queryId, GLuint *queryHandle)
{
    *queryHandle = create(queryId);
}

void glDeletePerfQueryINTEL(GLuint queryHandle)
{
    object_named(queryHandle)->exists = false;
}

void glBeginPerfQueryINTEL(GLuint queryHandle)
{
    begin(object_named(queryHandle));
}

void glEndPerfQueryINTEL(GLuint queryHandle)
{
    end(object_named(queryHandle));
}

void glGetPerfQueryDataINTEL(GLuint queryHandle, GLuint flags, GLsizei dataSize, void *data,
                             GLuint *bytesWritten)
{
    struct object *object = object_named(queryHandle);
    CHECK(flags == GL_PERFQUERY_DONOT_FLUSH_INTEL && dataSize == PER_GROUP * sizeof(uint64_t));
    *bytesWritten = is_ready(object) ? dataSize : 0;
    for (int i = 0; *bytesWritten && i < PER_GROUP; i++)
        write_value(&intel[object->query - 1][i], object, (uint64_t *)data + i);
    object->is_unread = *bytesWritten == 0;
}

// NOLINTEND(misc-unused-parameters)
