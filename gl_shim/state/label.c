#include "gl_shim/state/label.h"

#include <string.h>

#include "gl_shim/timing/pass_tracker.h"
#include "runtime/gpu/pipelines.h"

void gl_group_push(GLsizei length, const GLchar *text)
{
    struct gl_context *context = gl_current;
    gl_pass_tracker_change_group(context);
    label_stack_push(&context->groups, text ? text : "", length < 0 ? SIZE_MAX : (size_t)length);
}

void gl_debug_group_push(GLenum source, GLsizei length, const GLchar *text)
{
    if (source == GL_DEBUG_SOURCE_APPLICATION || source == GL_DEBUG_SOURCE_THIRD_PARTY)
        gl_group_push(length, text);
}

void gl_group_pop(void)
{
    struct gl_context *context = gl_current;
    if (context->groups.depth == 0)
        return;
    gl_pass_tracker_change_group(context);
    label_stack_pop(&context->groups);
}

static void set_label(struct gl_object *object, GLsizei length, const GLchar *text)
{
    if (!object)
        return;
    size_t room = sizeof object->label - 1;
    size_t size = text ? strnlen(text, length < 0 ? room : MIN((size_t)length, room)) : 0;
    memcpy(object->label, size ? text : "", size);
    object->label[size] = '\0';
}

/* EXT_debug_label has names of its own for some kinds. */
static GLenum plain_kind(GLenum kind)
{
    enum {
        PROGRAM_OBJECT_EXT = 0x8b40,
        PROGRAM_PIPELINE_OBJECT_EXT = 0x8a4f,
    };
    if (kind == PROGRAM_OBJECT_EXT)
        return GL_PROGRAM;
    return kind == PROGRAM_PIPELINE_OBJECT_EXT ? GL_PROGRAM_PIPELINE : kind;
}

void gl_object_label(GLenum kind, GLuint name, GLsizei length, const GLchar *text)
{
    struct gl_context *context = gl_current;
    kind = plain_kind(kind);
    if (kind == GL_FRAMEBUFFER || kind == GL_PROGRAM_PIPELINE) {
        set_label(gl_objects_add(&context->own_objects, kind, name), length, text);
    } else if (kind == GL_TEXTURE || kind == GL_RENDERBUFFER || kind == GL_PROGRAM) {
        struct gl_object *object = gl_objects_add(gl_share_group_lock(context->shared), kind, name);
        set_label(object, length, text);
        gl_share_group_note_change_locked(context->shared, object);
        if (kind == GL_PROGRAM && object && object->program.pipeline)
            pipelines_named(object->program.pipeline, object->label, sizeof object->label);
        gl_share_group_unlock(context->shared);
    }
}
