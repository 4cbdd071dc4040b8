/* What drawprof remembers of the program's objects, so that it need not ask while drawing. */
#pragma once

#include <glad/gl.h>
#include <stdatomic.h>

#include "common/os/lock.h"
#include "common/util/map.h"

enum {
    GL_OBJECT_LABEL_SIZE = 96,
    /* Eight for colour, then depth and stencil. */
    GL_ATTACHMENT_SLOTS = 10,
    /* One for each bit of glUseProgramStages. */
    GL_PIPELINE_STAGES = 8,
    /* Further shaders of one program are left out of its hash. */
    GL_PROGRAM_SHADERS = 32,
};

struct gl_attachment {
    GLenum kind; /* GL_TEXTURE or GL_RENDERBUFFER */
    GLuint name; /* 0 for none */
    GLint level;
    GLsizei views; /* 0 unless it is a multiview attachment */
};

struct gl_image {
    GLsizei width, height;
    GLenum format;
};

struct gl_program {
    uint64_t hash;
    uint32_t pipeline; /* its number in the capture, since its last link */
    bool used;
    GLuint shaders[GL_PROGRAM_SHADERS]; /* 0 for none */
};

struct gl_shader {
    uint64_t hash;
    GLenum type;
    bool is_source;
    uint32_t attachments;
    bool deleted;
};

struct gl_object {
    char label[GL_OBJECT_LABEL_SIZE];
    bool is_in_name; /* a context may have cached a span's name that depends on it */
    union {
        struct gl_image image;
        struct gl_attachment attachments[GL_ATTACHMENT_SLOTS];
        struct gl_program program;
        struct gl_shader shader;
        GLuint stages[GL_PIPELINE_STAGES];
    };
};

/* Adds two numbers to a hash, at a fraction of the cost of hash_bytes. */
static inline uint64_t gl_hash_pair(uint64_t hash, uint32_t first, uint32_t second)
{
    hash = (hash ^ ((uint64_t)first << 32 | second)) * UINT64_C(0x9e3779b97f4a7c15);
    return hash ^ hash >> 29;
}

/* Objects by kind, such as GL_TEXTURE, and name. All zero is empty. Not thread-safe. */
struct gl_objects {
    struct map by_key;
};

/* NULL if nothing is known of it. The pointer holds until the object is removed. */
struct gl_object *gl_objects_find(const struct gl_objects *objects, GLenum kind, GLuint name);

/* Adds a missing object, all zero. NULL for the name 0, and when out of memory. */
struct gl_object *gl_objects_add(struct gl_objects *objects, GLenum kind, GLuint name);

/* Takes the arguments of a glDelete call, valid or not. */
void gl_objects_remove(struct gl_objects *objects, GLenum kind, GLsizei count, const GLuint *names);

void gl_objects_finish(struct gl_objects *objects);

/* The objects that contexts share. No driver is called while its lock is held. */
struct gl_share_group {
    atomic_uint references;
    atomic_uint link_count; /* tells contexts when a program's name may have changed its meaning */
    atomic_uint name_changes; /* tells them when the names that they have cached may be wrong */
    os_mutex lock;
    struct gl_objects objects;
    bool name_lacks_object; /* such a name depends on an object that was not known */
};

/* Another reference to `group`, or for NULL a new group. NULL when out of memory. */
struct gl_share_group *gl_share_group_join(struct gl_share_group *group);
void gl_share_group_leave(struct gl_share_group *group);

struct gl_objects *gl_share_group_lock(struct gl_share_group *group);
void gl_share_group_unlock(struct gl_share_group *group);

/* As gl_objects_find, and notes that a span's name depends on the answer. */
const struct gl_object *gl_share_group_use_in_name_locked(struct gl_share_group *group, GLenum kind,
                                                          GLuint name);

/* For a change of an object's label, size or format, and before its removal. Takes NULL. */
void gl_share_group_note_change_locked(struct gl_share_group *group, struct gl_object *object);
