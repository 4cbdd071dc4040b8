#include "gl_shim/state/program.h"

#include <string.h>

#include "common/os/process.h"
#include "common/util/hash.h"
#include "gl_shim/state/shader.h"
#include "runtime/gpu/gpu_sums.h"
#include "runtime/gpu/pipelines.h"
#include "runtime/process/process.h"

void gl_program_use_slowly(struct gl_context *context, GLuint program)
{
    if (context->list_mode && process_settings()->gpu == GPU_DRAW)
        gpu_sums_distrust_draws("a display list changes the program unseen");
    if (context->list_mode != GL_COMPILE)
        context->programs.program = program;
    context->draws_are_plain = false;
}

static uint32_t resolve_program(struct gl_context *context, GLuint name, bool *is_first_use)
{
    struct gl_used_program *cached = &context->programs.used[name % GL_PROGRAM_CACHE_SIZE];
    if (cached->name == name)
        return cached->pipeline;

    struct gl_object *object =
        gl_objects_find(gl_share_group_lock(context->shared), GL_PROGRAM, name);
    *cached = (struct gl_used_program){name, object ? object->program.pipeline : 0};
    if (cached->pipeline) {
        *is_first_use = !object->program.used;
        object->program.used = true;
    }
    gl_share_group_unlock(context->shared);
    return cached->pipeline;
}

/* Adding makes the order irrelevant, and gives separate stages the hash of one linked program. */
static uint64_t hash_stages(const struct gl_context *context, const GLuint *stages)
{
    uint64_t hash = 0;
    const struct gl_objects *shared = gl_share_group_lock(context->shared);
    for (int i = 0; i < GL_PIPELINE_STAGES; i++) {
        const struct gl_object *object = gl_objects_find(shared, GL_PROGRAM, stages[i]);
        int first = 0;
        while (stages[first] != stages[i])
            first++;
        hash += object && first == i ? object->program.hash : 0;
    }
    gl_share_group_unlock(context->shared);
    return hash;
}

/* Each combination of programs is a pipeline, whichever object holds it. */
static uint32_t resolve_stages(struct gl_context *context, const struct gl_object *object,
                               bool *is_first_use)
{
    struct gl_programs *programs = &context->programs;
    uint64_t *by_names = map_insert(&programs->pipelines_by_names,
                                    hash_bytes(HASH_SEED, object->stages, sizeof object->stages));
    if (!by_names)
        return 0;
    if (*by_names)
        return (uint32_t)*by_names;

    uint64_t hash = hash_stages(context, object->stages);
    uint64_t *by_hash = hash ? map_insert(&programs->pipelines_by_hash, hash) : NULL;
    if (!by_hash)
        return 0;
    if (!*by_hash) {
        *by_hash = pipelines_created(&(struct pipeline_record){.hash = hash});
        *is_first_use = true;
        if (object->label[0])
            pipelines_named((uint32_t)*by_hash, object->label, sizeof object->label);
    }
    *by_names = *by_hash;
    return (uint32_t)*by_hash;
}

uint32_t gl_program_resolve(struct gl_context *context, bool *is_first_use)
{
    struct gl_programs *programs = &context->programs;
    unsigned links = atomic_load_explicit(&context->shared->link_count, memory_order_acquire);
    if (links != programs->link_count) {
        programs->link_count = links;
        memset(programs->used, 0, sizeof programs->used);
        map_clear(&programs->pipelines_by_names);
    }

    *is_first_use = false;
    uint32_t pipeline = 0;
    if (programs->program) {
        pipeline = resolve_program(context, programs->program, is_first_use);
    } else if (programs->pipeline_object) {
        const struct gl_object *object =
            gl_objects_find(&context->own_objects, GL_PROGRAM_PIPELINE, programs->pipeline_object);
        pipeline = object ? resolve_stages(context, object, is_first_use) : 0;
    }
    if (*is_first_use)
        pipelines_first_used(pipeline);
    return pipeline;
}

/* Without a hash of its own, the program gets that of its shaders. */
static void define(GLuint name, struct pipeline_record *record)
{
    struct gl_context *context = gl_current;
    os_error_state saved_error = os_save_error();
    struct gl_objects *shared = gl_share_group_lock(context->shared);
    struct gl_object *object = gl_objects_add(shared, GL_PROGRAM, name);
    if (object && !record->hash)
        gl_shaders_describe_locked(shared, &object->program, record);
    if (object && record->hash) {
        object->program.hash = record->hash;
        object->program.pipeline = pipelines_created(record);
        object->program.used = false;
        if (object->label[0])
            pipelines_named(object->program.pipeline, object->label, sizeof object->label);
    }
    gl_share_group_unlock(context->shared);
    atomic_fetch_add_explicit(&context->shared->link_count, 1, memory_order_release);
    context->draws_are_plain = false;
    os_restore_error(saved_error);
}

void gl_program_linked(GLuint program)
{
    define(program, &(struct pipeline_record){0});
}

void gl_program_made_from_source(GLuint program, GLenum type, GLsizei count,
                                 const GLchar *const *strings)
{
    if (!program)
        return;
    struct pipeline_record record = {.hash = gl_shader_take_source(count, strings, NULL)};
    shader_list_add(&record.shaders, gl_shader_code(record.hash, type));
    define(program, &record);
}

void gl_program_made_from_binary(GLuint program, const void *binary, GLsizei size)
{
    if (binary && size > 0)
        define(program,
               &(struct pipeline_record){.hash = hash_bytes(HASH_SEED, binary, (size_t)size)});
}

void gl_program_forget(GLuint program)
{
    struct gl_objects *shared = gl_share_group_lock(gl_current->shared);
    struct gl_object *object = gl_objects_find(shared, GL_PROGRAM, program);
    if (object)
        gl_shaders_detach_all_locked(shared, &object->program);
    gl_share_group_note_change_locked(gl_current->shared, object);
    /* A program that is deleted while it is in use goes on working. */
    if (program != gl_current->programs.program)
        gl_objects_remove(shared, GL_PROGRAM, 1, &program);
    gl_share_group_unlock(gl_current->shared);
}

void gl_program_pipeline_bind(GLuint pipeline)
{
    gl_current->programs.pipeline_object = pipeline;
    gl_current->draws_are_plain = false;
}

void gl_program_pipeline_use(GLuint pipeline, GLbitfield stages, GLuint program)
{
    struct gl_object *object =
        gl_objects_add(&gl_current->own_objects, GL_PROGRAM_PIPELINE, pipeline);
    for (int i = 0; object && i < GL_PIPELINE_STAGES; i++) {
        if (stages >> i & 1)
            object->stages[i] = program;
    }
    gl_current->draws_are_plain = false;
}

void gl_program_pipelines_delete(GLsizei count, const GLuint *pipelines)
{
    gl_objects_remove(&gl_current->own_objects, GL_PROGRAM_PIPELINE, count, pipelines);
}
