#include "gl_shim/state/shader.h"

#include <string.h>

#include "common/os/process.h"
#include "common/util/hash.h"
#include "gl_shim/state/context.h"
#include "runtime/gpu/shader_files.h"

static size_t length_of(const GLchar *const *strings, const GLint *lengths, GLsizei index)
{
    return strnlen(strings[index],
                   lengths && lengths[index] >= 0 ? (size_t)lengths[index] : SIZE_MAX);
}

uint64_t gl_shader_take_source(GLsizei count, const GLchar *const *strings, const GLint *lengths)
{
    uint64_t hash = HASH_SEED;
    size_t size = 0;
    GLsizei valid = 0;
    for (; strings && valid < count && strings[valid]; valid++) {
        size_t length = length_of(strings, lengths, valid);
        hash = hash_bytes(hash, strings[valid], length);
        size += length;
    }

    os_error_state saved_error = os_save_error();
    char *code = size ? shader_files_begin(hash, SHADER_GLSL, size) : NULL;
    for (size_t i = 0, at = 0; code && i < (size_t)valid; i++) {
        size_t length = length_of(strings, lengths, (GLsizei)i);
        memcpy(code + at, strings[i], length);
        at += length;
    }
    if (code)
        shader_files_end(code);
    os_restore_error(saved_error);
    return hash;
}

struct shader_code gl_shader_code(uint64_t hash, GLenum type)
{
    static const struct {
        GLenum type;
        const char *name;
    } stages[] = {
        {GL_VERTEX_SHADER, "vertex"},
        {GL_TESS_CONTROL_SHADER, "tessellation control"},
        {GL_TESS_EVALUATION_SHADER, "tessellation evaluation"},
        {GL_GEOMETRY_SHADER, "geometry"},
        {GL_FRAGMENT_SHADER, "fragment"},
        {GL_COMPUTE_SHADER, "compute"},
    };
    struct shader_code code = {hash, SHADER_GLSL, "other"};
    for (size_t i = 0; i < COUNT_OF(stages); i++)
        code.stage = stages[i].type == type ? stages[i].name : code.stage;
    return code;
}

static void set_hashes(GLsizei count, const GLuint *shaders, uint64_t hash, bool is_source)
{
    struct gl_objects *shared = gl_share_group_lock(gl_current->shared);
    for (GLsizei i = 0; i < count; i++) {
        struct gl_object *object = gl_objects_add(shared, GL_SHADER, shaders[i]);
        if (object) {
            object->shader.hash = hash;
            object->shader.is_source = is_source;
        }
    }
    gl_share_group_unlock(gl_current->shared);
}

void gl_shader_sourced(GLuint shader, GLsizei count, const GLchar *const *strings,
                       const GLint *lengths)
{
    set_hashes(1, &shader, gl_shader_take_source(count, strings, lengths), true);
}

void gl_shaders_made_from_binary(GLsizei count, const GLuint *shaders, const void *binary,
                                 GLsizei size)
{
    if (shaders && binary && size > 0)
        set_hashes(count, shaders, hash_bytes(HASH_SEED, binary, (size_t)size), false);
}

/* With 0, finds a free entry. */
static GLuint *entry_of(struct gl_program *program, GLuint shader)
{
    for (int i = 0; i < GL_PROGRAM_SHADERS; i++) {
        if (program->shaders[i] == shader)
            return &program->shaders[i];
    }
    return NULL;
}

void gl_shader_attach(GLuint program, GLuint shader)
{
    struct gl_objects *shared = gl_share_group_lock(gl_current->shared);
    struct gl_object *whole = gl_objects_add(shared, GL_PROGRAM, program);
    struct gl_object *part = gl_objects_add(shared, GL_SHADER, shader);
    GLuint *entry =
        whole && part && !entry_of(&whole->program, shader) ? entry_of(&whole->program, 0) : NULL;
    if (entry) {
        *entry = shader;
        part->shader.attachments++;
    }
    gl_share_group_unlock(gl_current->shared);
}

/* As in GL, a deleted shader lives on while it is attached. */
static void remove_if_unused_locked(struct gl_objects *shared, const struct gl_shader *shader,
                                    GLuint name)
{
    if (shader->deleted && shader->attachments == 0)
        gl_objects_remove(shared, GL_SHADER, 1, &name);
}

static void detach_locked(struct gl_objects *shared, GLuint *entry)
{
    struct gl_object *part = gl_objects_find(shared, GL_SHADER, *entry);
    if (part) {
        part->shader.attachments--;
        remove_if_unused_locked(shared, &part->shader, *entry);
    }
    *entry = 0;
}

void gl_shader_detach(GLuint program, GLuint shader)
{
    struct gl_objects *shared = gl_share_group_lock(gl_current->shared);
    struct gl_object *whole = gl_objects_find(shared, GL_PROGRAM, program);
    GLuint *entry = whole ? entry_of(&whole->program, shader) : NULL;
    if (entry)
        detach_locked(shared, entry);
    gl_share_group_unlock(gl_current->shared);
}

void gl_shaders_detach_all_locked(struct gl_objects *shared, struct gl_program *program)
{
    for (int i = 0; i < GL_PROGRAM_SHADERS; i++)
        detach_locked(shared, &program->shaders[i]);
}

void gl_shader_delete(GLuint shader)
{
    struct gl_objects *shared = gl_share_group_lock(gl_current->shared);
    struct gl_object *object = gl_objects_find(shared, GL_SHADER, shader);
    if (object) {
        object->shader.deleted = true;
        remove_if_unused_locked(shared, &object->shader, shader);
    }
    gl_share_group_unlock(gl_current->shared);
}

void gl_shader_created(GLuint shader, GLenum type)
{
    struct gl_objects *shared = gl_share_group_lock(gl_current->shared);
    gl_objects_remove(shared, GL_SHADER, 1, &shader);
    struct gl_object *object = gl_objects_add(shared, GL_SHADER, shader);
    if (object)
        object->shader.type = type;
    gl_share_group_unlock(gl_current->shared);
}

void gl_shaders_describe_locked(const struct gl_objects *shared, const struct gl_program *program,
                                struct pipeline_record *record)
{
    for (int i = 0; i < GL_PROGRAM_SHADERS; i++) {
        const struct gl_object *object = gl_objects_find(shared, GL_SHADER, program->shaders[i]);
        record->hash += object ? object->shader.hash : 0;
        if (object && object->shader.is_source)
            shader_list_add(&record->shaders,
                            gl_shader_code(object->shader.hash, object->shader.type));
    }
}
