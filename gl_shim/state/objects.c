#include "gl_shim/state/objects.h"

#include <stdlib.h>

#include "common/os/process.h"

static uint64_t key_of(GLenum kind, GLuint name)
{
    return (uint64_t)kind << 32 | name;
}

static struct gl_object *object_at(const uint64_t *value)
{
    return value ? (struct gl_object *)(uintptr_t)*value : NULL;
}

struct gl_object *gl_objects_find(const struct gl_objects *objects, GLenum kind, GLuint name)
{
    return object_at(map_find(&objects->by_key, key_of(kind, name)));
}

struct gl_object *gl_objects_add(struct gl_objects *objects, GLenum kind, GLuint name)
{
    os_error_state saved_error = os_save_error();
    uint64_t *value = name ? map_insert(&objects->by_key, key_of(kind, name)) : NULL;
    if (value && !*value)
        *value = (uintptr_t)calloc(1, sizeof(struct gl_object));
    os_restore_error(saved_error);
    return object_at(value);
}

void gl_objects_remove(struct gl_objects *objects, GLenum kind, GLsizei count, const GLuint *names)
{
    for (GLsizei i = 0; names && i < count; i++) {
        free(gl_objects_find(objects, kind, names[i]));
        map_remove(&objects->by_key, key_of(kind, names[i]));
    }
}

void gl_objects_finish(struct gl_objects *objects)
{
    MAP_FOR_EACH (entry, &objects->by_key)
        free(object_at(&entry->value));
    map_finish(&objects->by_key);
}

struct gl_share_group *gl_share_group_join(struct gl_share_group *group)
{
    if (!group && (group = calloc(1, sizeof *group)))
        group->lock = (os_mutex)OS_MUTEX_INIT;
    if (group)
        atomic_fetch_add_explicit(&group->references, 1, memory_order_relaxed);
    return group;
}

void gl_share_group_leave(struct gl_share_group *group)
{
    if (atomic_fetch_sub_explicit(&group->references, 1, memory_order_acq_rel) > 1)
        return;
    gl_objects_finish(&group->objects);
    free(group);
}

struct gl_objects *gl_share_group_lock(struct gl_share_group *group)
{
    os_mutex_lock(&group->lock);
    return &group->objects;
}

void gl_share_group_unlock(struct gl_share_group *group)
{
    os_mutex_unlock(&group->lock);
}

const struct gl_object *gl_share_group_use_in_name_locked(struct gl_share_group *group, GLenum kind,
                                                          GLuint name)
{
    struct gl_object *object = gl_objects_find(&group->objects, kind, name);
    if (object)
        object->is_in_name = true;
    else if (name)
        group->name_lacks_object = true;
    return object;
}

/* Programs make and delete textures in every frame. Few of those name anything. */
void gl_share_group_note_change_locked(struct gl_share_group *group, struct gl_object *object)
{
    if (!object || (!object->is_in_name && !group->name_lacks_object))
        return;
    object->is_in_name = group->name_lacks_object = false;
    atomic_fetch_add_explicit(&group->name_changes, 1, memory_order_relaxed);
}
