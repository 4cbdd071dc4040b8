#include "gl_shim/state/framebuffer.h"

#include <string.h>

#include "common/util/hash.h"
#include "gl_shim/state/pixels.h"
#include "gl_shim/timing/pass_tracker.h"

enum {
    DEPTH_SLOT = GL_ATTACHMENT_SLOTS - 2,
    STENCIL_SLOT,
};

void gl_framebuffer_bind(GLenum target, GLuint framebuffer)
{
    struct gl_context *context = gl_current;
    if (context->in_primitive)
        return;
    if (target == GL_FRAMEBUFFER || target == GL_READ_FRAMEBUFFER)
        context->read_framebuffer = framebuffer;
    if ((target == GL_FRAMEBUFFER || target == GL_DRAW_FRAMEBUFFER) &&
        framebuffer != context->draw_framebuffer) {
        gl_pass_tracker_change_target(context);
        context->draw_framebuffer = framebuffer;
    }
}

void gl_framebuffers_delete(GLsizei count, const GLuint *framebuffers)
{
    struct gl_context *context = gl_current;
    if (!framebuffers)
        return;
    for (GLsizei i = 0; i < count; i++) {
        if (framebuffers[i] == context->draw_framebuffer)
            gl_framebuffer_bind(GL_DRAW_FRAMEBUFFER, 0);
        if (framebuffers[i] == context->read_framebuffer)
            gl_framebuffer_bind(GL_READ_FRAMEBUFFER, 0);
    }
    gl_objects_remove(&context->own_objects, GL_FRAMEBUFFER, count, framebuffers);
}

static void attach_at(struct gl_context *context, GLuint framebuffer, unsigned slot,
                      struct gl_attachment attachment)
{
    struct gl_object *object = gl_objects_add(&context->own_objects, GL_FRAMEBUFFER, framebuffer);
    if (object)
        object->attachments[slot] = attachment;
}

void gl_framebuffer_attach(GLuint framebuffer, GLenum point, struct gl_attachment attachment)
{
    struct gl_context *context = gl_current;
    if (attachment.level < 0)
        return;
    if (framebuffer == context->draw_framebuffer)
        gl_pass_tracker_change_target(context);
    if (point - GL_COLOR_ATTACHMENT0 < DEPTH_SLOT)
        attach_at(context, framebuffer, point - GL_COLOR_ATTACHMENT0, attachment);
    if (point == GL_DEPTH_ATTACHMENT || point == GL_DEPTH_STENCIL_ATTACHMENT)
        attach_at(context, framebuffer, DEPTH_SLOT, attachment);
    if (point == GL_STENCIL_ATTACHMENT || point == GL_DEPTH_STENCIL_ATTACHMENT)
        attach_at(context, framebuffer, STENCIL_SLOT, attachment);
}

void gl_framebuffer_attach_bound(GLenum target, GLenum point, struct gl_attachment attachment)
{
    gl_framebuffer_attach(target == GL_READ_FRAMEBUFFER ? gl_current->read_framebuffer
                                                        : gl_current->draw_framebuffer,
                          point, attachment);
}

static const struct gl_object *find_framebuffer(const struct gl_context *context, GLuint name)
{
    static const struct gl_object unknown;
    const struct gl_object *object = gl_objects_find(&context->own_objects, GL_FRAMEBUFFER, name);
    return object ? object : &unknown;
}

bool gl_framebuffer_defeats_timers(const struct gl_context *context)
{
    const struct gl_object *object = find_framebuffer(context, context->draw_framebuffer);
    bool multiview = false;
    for (int i = 0; i < GL_ATTACHMENT_SLOTS; i++)
        multiview |= object->attachments[i].name && object->attachments[i].views > 1;
    return multiview && !context->driver.calls.EXT_multiview_timer_query;
}

uint64_t gl_framebuffer_hash(const struct gl_context *context, GLuint framebuffer, uint64_t hash)
{
    if (!framebuffer)
        return gl_hash_pair(hash, context->surface.width, context->surface.height);
    const struct gl_object *object = find_framebuffer(context, framebuffer);
    for (int i = 0; i < GL_ATTACHMENT_SLOTS; i++) {
        const struct gl_attachment *each = &object->attachments[i];
        if (each->name)
            hash = gl_hash_pair(gl_hash_pair(hash, i, each->level), each->kind, each->name);
    }
    return hash_bytes(hash, object->label, strlen(object->label) + 1);
}

static const struct gl_object *image_in(const struct gl_context *context,
                                        const struct gl_attachment *attachment)
{
    return gl_share_group_use_in_name_locked(context->shared, attachment->kind, attachment->name);
}

const char *gl_framebuffer_label_locked(const struct gl_context *context, GLuint framebuffer)
{
    const struct gl_object *object = find_framebuffer(context, framebuffer);
    const char *label = object->label;
    for (int i = 0; i < GL_ATTACHMENT_SLOTS && !label[0]; i++) {
        const struct gl_object *image = image_in(context, &object->attachments[i]);
        label = image ? image->label : "";
    }
    return label;
}

static GLsizei size_at_level(GLsizei size, GLint level)
{
    return MAX(size >> MIN(level, 30), 1);
}

struct gl_size gl_framebuffer_size_locked(const struct gl_context *context, GLuint framebuffer)
{
    if (!framebuffer)
        return context->surface;
    struct gl_size size = {0};
    const struct gl_attachment *attachments = find_framebuffer(context, framebuffer)->attachments;
    for (int i = 0; i < GL_ATTACHMENT_SLOTS && !size.width; i++) {
        const struct gl_object *object = image_in(context, &attachments[i]);
        if (object && object->image.width)
            size = (struct gl_size){size_at_level(object->image.width, attachments[i].level),
                                    size_at_level(object->image.height, attachments[i].level)};
    }
    return size;
}

static void append_formats(const struct gl_context *context, GLuint framebuffer, struct text *text)
{
    const struct gl_attachment *attachments = find_framebuffer(context, framebuffer)->attachments;
    const struct gl_object *previous = NULL;
    for (int i = 0; i < GL_ATTACHMENT_SLOTS; i++) {
        const struct gl_object *object = image_in(context, &attachments[i]);
        if (!object || !object->image.width || (i == STENCIL_SLOT && object == previous))
            continue;
        text_append(text, "%s%s", previous ? "+" : "", gl_format_name(object->image.format));
        previous = object;
    }
}

void gl_framebuffer_describe_locked(const struct gl_context *context, GLuint framebuffer,
                                    struct text *text)
{
    struct gl_size size = gl_framebuffer_size_locked(context, framebuffer);
    if (size.width)
        text_append(text, "%dx%d ", size.width, size.height);
    if (!framebuffer)
        text_append(text, "window");
    else if (size.width)
        append_formats(context, framebuffer, text);
    else
        text_append(text, "framebuffer %u", framebuffer);
}

void gl_surface_estimate_size(struct gl_context *context)
{
    if (!context->driver.version || !context->drawable || context->draw_framebuffer ||
        gl_context_refuses_calls(context))
        return;
    GLint viewport[4] = {0};
    context->driver.calls.GetIntegerv(GL_VIEWPORT, viewport);
    if (viewport[0] || viewport[1])
        return;

    /* A smaller viewport that stays the same from swap to swap is only a part of the surface. */
    struct gl_size size = {viewport[2], viewport[3]};
    bool changed =
        context->last_viewport.width && memcmp(&size, &context->last_viewport, sizeof size) != 0;
    context->last_viewport = context->surface.width ? size : (struct gl_size){0};
    if (changed || size.width > context->surface.width || size.height > context->surface.height)
        context->surface = size;
}
