#include "gl_shim/timing/span_name.h"

#include <string.h>

#include "common/util/hash.h"
#include "gl_shim/state/framebuffer.h"
#include "runtime/process/names.h"

/* A program's labels, and a driver's names for objects, may be endless. */
#define MAX_CACHED_NAMES 4096

static const char *group_path(const struct gl_context *context)
{
    return context->has_many_groups ? "" : context->groups.path;
}

static const char *find_label_locked(const struct gl_context *context)
{
    if (group_path(context)[0])
        return group_path(context);
    if (gl_task_is_pass(context->task))
        return gl_framebuffer_label_locked(context, context->task_framebuffer);
    if (context->task != GL_TASK_DISPATCH)
        return "";
    const struct gl_object *program =
        gl_share_group_use_in_name_locked(context->shared, GL_PROGRAM, context->programs.program);
    return program ? program->label : "";
}

static uint32_t make_name_locked(const struct gl_context *context)
{
    static const char *const task_names[] = {
        [GL_TASK_DISPATCH] = "dispatch", [GL_TASK_UPLOAD] = "upload",   [GL_TASK_COPY] = "copy",
        [GL_TASK_BLIT] = "blit",         [GL_TASK_MIPMAPS] = "mipmaps", [GL_TASK_CLEAR] = "clear",
    };
    if (context->has_many_targets)
        return names_add("several passes");
    const char *label = find_label_locked(context);
    uint32_t name = label[0] ? names_add_label(label) : 0;
    if (name)
        return name;
    if (!gl_task_is_pass(context->task))
        return names_add(task_names[context->task]);

    char description[LABEL_PATH_SIZE];
    struct text text = TEXT_IN(description);
    gl_framebuffer_describe_locked(context, context->task_framebuffer, &text);
    return names_add(description);
}

/* Covers all that a name depends on, except the shared objects, whose changes are counted. */
static uint64_t key_of(const struct gl_context *context)
{
    GLuint object =
        context->task == GL_TASK_DISPATCH ? context->programs.program : context->task_framebuffer;
    uint64_t key = gl_hash_pair(HASH_SEED, context->task, object);
    key = hash_bytes(key, &context->has_many_targets, sizeof context->has_many_targets);
    key = hash_bytes(key, group_path(context), strlen(group_path(context)) + 1);
    return gl_task_is_pass(context->task)
               ? gl_framebuffer_hash(context, context->task_framebuffer, key)
               : key;
}

uint32_t gl_span_name(struct gl_context *context)
{
    /* Relaxed: the program itself orders a change before another context's use of the object. */
    unsigned changes = atomic_load_explicit(&context->shared->name_changes, memory_order_relaxed);
    if (changes != context->name_changes || context->names_by_key.count >= MAX_CACHED_NAMES)
        map_clear(&context->names_by_key);
    context->name_changes = changes;

    uint64_t *cached = map_insert(&context->names_by_key, key_of(context));
    if (cached && *cached)
        return (uint32_t)*cached;
    gl_share_group_lock(context->shared);
    uint32_t name = make_name_locked(context);
    gl_share_group_unlock(context->shared);
    if (cached)
        *cached = name;
    return name;
}
