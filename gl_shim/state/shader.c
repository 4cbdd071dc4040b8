#include "gl_shim/state/shader.h"

#include <string.h>

#include "common/util/hash.h"
#include "gl_shim/state/context.h"

uint64_t gl_shader_hash_source(GLsizei count, const GLchar *const *strings, const GLint *lengths)
{
    uint64_t hash = HASH_SEED;
    for (GLsizei i = 0; strings && i < count && strings[i]; i++) {
        size_t limit = lengths && lengths[i] >= 0 ? (size_t)lengths[i] : SIZE_MAX;
        hash = hash_bytes(hash, strings[i], strnlen(strings[i], limit));
    }
    return hash;
}

static void set_hashes(GLsizei count, const GLuint *shaders, uint64_t hash)
{
    struct gl_objects *shared = gl_share_group_lock(gl_current->shared);
    for (GLsizei i = 0; i < count; i++) {
        struct gl_object *object = gl_objects_add(shared, GL_SHADER, shaders[i]);
        if (object)
            object->shader.hash = hash;
    }
    gl_share_group_unlock(gl_current->shared);
}

void gl_shader_sourced(GLuint shader, GLsizei count, const GLchar *const *strings,
                       const GLint *lengths)
{
    set_hashes(1, &shader, gl_shader_hash_source(count, strings, lengths));
}

void gl_shaders_made_from_binary(GLsizei count, const GLuint *shaders, const void *binary,
                                 GLsizei size)
{
    if (shaders && binary && size > 0)
        set_hashes(count, shaders, hash_bytes(HASH_SEED, binary, (size_t)size));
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

void gl_shader_created(GLuint shader)
{
    gl_objects_remove(gl_share_group_lock(gl_current->shared), GL_SHADER, 1, &shader);
    gl_share_group_unlock(gl_current->shared);
}

uint64_t gl_shaders_hash_locked(const struct gl_objects *shared, const struct gl_program *program)
{
    uint64_t hash = 0;
    for (int i = 0; i < GL_PROGRAM_SHADERS; i++) {
        const struct gl_object *object = gl_objects_find(shared, GL_SHADER, program->shaders[i]);
        hash += object ? object->shader.hash : 0;
    }
    return hash;
}
