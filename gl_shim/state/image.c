#include "gl_shim/state/image.h"

#include <string.h>

#include "gl_shim/state/context.h"
#include "gl_shim/state/pixels.h"

/* A version that no context has. */
#define NEVER 99

/* Asking for a binding that the context lacks would be an error, even if the program made one. */
static const struct binding {
    GLenum first_target, last_target;
    GLenum name;
    int version, es_version;
} bindings[] = {
    {GL_TEXTURE_2D, GL_TEXTURE_2D, GL_TEXTURE_BINDING_2D, 11, 11},
    {GL_TEXTURE_3D, GL_TEXTURE_3D, GL_TEXTURE_BINDING_3D, 12, 30},
    {GL_TEXTURE_CUBE_MAP, GL_TEXTURE_CUBE_MAP, GL_TEXTURE_BINDING_CUBE_MAP, 13, 20},
    {GL_TEXTURE_CUBE_MAP_POSITIVE_X, GL_TEXTURE_CUBE_MAP_NEGATIVE_Z, GL_TEXTURE_BINDING_CUBE_MAP,
     13, 20},
    {GL_RENDERBUFFER, GL_RENDERBUFFER, GL_RENDERBUFFER_BINDING, 30, 20},
    {GL_TEXTURE_2D_ARRAY, GL_TEXTURE_2D_ARRAY, GL_TEXTURE_BINDING_2D_ARRAY, 30, 30},
    {GL_TEXTURE_RECTANGLE, GL_TEXTURE_RECTANGLE, GL_TEXTURE_BINDING_RECTANGLE, 31, NEVER},
    {GL_TEXTURE_2D_MULTISAMPLE, GL_TEXTURE_2D_MULTISAMPLE, GL_TEXTURE_BINDING_2D_MULTISAMPLE, 32,
     31},
    {GL_TEXTURE_2D_MULTISAMPLE_ARRAY, GL_TEXTURE_2D_MULTISAMPLE_ARRAY,
     GL_TEXTURE_BINDING_2D_MULTISAMPLE_ARRAY, 32, 32},
    {GL_TEXTURE_CUBE_MAP_ARRAY, GL_TEXTURE_CUBE_MAP_ARRAY, GL_TEXTURE_BINDING_CUBE_MAP_ARRAY, 40,
     32},
};

void gl_image_define(GLenum kind, GLuint name, GLsizei width, GLsizei height, GLenum format)
{
    if (!gl_credible_extent(width) || !gl_credible_extent(height))
        return;
    struct gl_object *object = gl_objects_add(gl_share_group_lock(gl_current->shared), kind, name);
    struct gl_image image = {width, height, format};
    if (object && memcmp(&object->image, &image, sizeof image) != 0) {
        object->image = image;
        gl_share_group_note_change_locked(gl_current->shared, object);
    }
    gl_share_group_unlock(gl_current->shared);
}

void gl_image_define_bound(GLenum target, GLsizei width, GLsizei height, GLenum format)
{
    const struct gl_context *context = gl_context_unsealed();
    if (!context || context->timeline.state == GL_TIMELINE_OFF)
        return;
    const struct gl_driver *driver = &context->driver;
    for (const struct binding *each = bindings; each < bindings + COUNT_OF(bindings); each++) {
        if (target >= each->first_target && target <= each->last_target &&
            driver->version >= (driver->es ? each->es_version : each->version))
            gl_image_define(target == GL_RENDERBUFFER ? GL_RENDERBUFFER : GL_TEXTURE,
                            (GLuint)gl_driver_integer(driver, each->name), width, height, format);
    }
}

void gl_images_delete(GLenum kind, GLsizei count, const GLuint *names)
{
    struct gl_objects *shared = gl_share_group_lock(gl_current->shared);
    for (GLsizei i = 0; names && i < count; i++)
        gl_share_group_note_change_locked(gl_current->shared,
                                          gl_objects_find(shared, kind, names[i]));
    gl_objects_remove(shared, kind, count, names);
    gl_share_group_unlock(gl_current->shared);
}
