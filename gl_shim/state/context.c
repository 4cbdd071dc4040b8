#include "gl_shim/state/context.h"

#include <stdlib.h>

#include "common/os/lock.h"
#include "common/os/process.h"
#include "gl_shim/state/framebuffer.h"
#include "gl_shim/timing/result_reader.h"
#include "gl_shim/timing/submit_hooks.h"
#include "gl_shim/winsys/surface_query.h"
#include "runtime/calls/thread.h"
#include "runtime/process/process.h"
#include "runtime/process/tier.h"

_Thread_local struct gl_context *gl_current __attribute__((tls_model("initial-exec")));

/* The current context, during a swap. */
static _Thread_local struct gl_context *hidden __attribute__((tls_model("initial-exec")));

/* No driver is called while the lock is held. */
static os_mutex lock = OS_MUTEX_INIT;
static ARRAY(struct gl_context *) contexts;

/* The parent's contexts are of no use to a child, and their locks may be held. */
static void forget_contexts_in_child(void)
{
    lock = (os_mutex)OS_MUTEX_INIT;
    contexts = (__typeof__(contexts)){0};
    gl_current = hidden = NULL;
}

static void watch_for_fork(void)
{
    os_at_fork(NULL, NULL, forget_contexts_in_child);
}

static void lock_contexts(void)
{
    static os_once once = OS_ONCE_INIT;
    os_run_once(&once, watch_for_fork);
    os_mutex_lock(&lock);
}

static bool belongs_to(const struct gl_context *context, enum gl_winsys winsys, const void *display)
{
    return context->winsys == winsys &&
           (!gl_winsys_traits[winsys].display_owns_contexts || context->display == display);
}

static bool is_named(const struct gl_context *context, enum gl_winsys winsys, const void *display,
                     const void *handle)
{
    return context->handle == handle && belongs_to(context, winsys, display);
}

static struct gl_context **find_locked(enum gl_winsys winsys, const void *display,
                                       const void *handle)
{
    ARRAY_FOR_EACH (entry, &contexts) {
        if (is_named(*entry, winsys, display, handle))
            return entry;
    }
    return NULL;
}

static void release_locked(struct gl_context *context)
{
    if (--context->references > 0)
        return;
    gl_surfaces_close(context);
    gl_timeline_finish(&context->timeline);
    gl_hud_finish(&context->hud);
    gl_objects_finish(&context->own_objects);
    map_finish(&context->programs.pipelines_by_names);
    map_finish(&context->programs.pipelines_by_hash);
    map_finish(&context->names_by_key);
    gl_share_group_leave(context->shared);
    free(context->functions);
    free(context);
}

static void remove_locked(struct gl_context **entry)
{
    release_locked(*entry);
    *entry = contexts.items[--contexts.count];
}

static struct gl_context *add_locked(enum gl_winsys winsys, void *display, void *handle,
                                     struct gl_share_group *group)
{
    struct gl_context *context = calloc(1, sizeof *context);
    if (!context || !ARRAY_RESERVE(&contexts, contexts.count + 1) ||
        !(context->shared = gl_share_group_join(group))) {
        free(context);
        return NULL;
    }
    context->winsys = winsys;
    context->display = display;
    context->handle = handle;
    context->references = 1;
    context->misses_draws = !tier_wraps(STAGE_DRAW);
    context->timeline.driver = &context->driver;
    contexts.items[contexts.count++] = context;
    return context;
}

static void set_current_locked(struct gl_context *context)
{
    if (context)
        context->references++;
    if (gl_current)
        release_locked(gl_current);
    gl_current = context;
}

/* A translation layer's calls to the GL below it are its own business. */
static bool should_follow(void)
{
    if (recording_has_ended())
        gl_current = NULL;
    return !recording_has_ended() && !gl_entry_is_in_winsys();
}

void gl_context_created(enum gl_winsys winsys, void *display, void *handle, void *shared_with)
{
    if (!handle || !should_follow())
        return;
    os_error_state saved_error = os_save_error();
    lock_contexts();
    /* Closing a display destroys its contexts unseen, and their handles come back. */
    struct gl_context **stale = find_locked(winsys, display, handle);
    if (stale)
        remove_locked(stale);
    if (gl_current && is_named(gl_current, winsys, display, handle))
        set_current_locked(NULL);

    struct gl_context **sharer = find_locked(winsys, display, shared_with);
    add_locked(winsys, display, handle, sharer ? (*sharer)->shared : NULL);
    os_mutex_unlock(&lock);
    os_restore_error(saved_error);
}

/* WGL allows it only for a context without objects. One that another thread has keeps its group. */
void gl_context_shared(enum gl_winsys winsys, void *first, void *joining)
{
    if (!should_follow())
        return;
    lock_contexts();
    struct gl_context **sharer = find_locked(winsys, NULL, first);
    struct gl_context **entry = find_locked(winsys, NULL, joining);
    if (sharer && entry && (*entry)->references == 1U + (*entry == gl_current)) {
        struct gl_share_group *group = gl_share_group_join((*sharer)->shared);
        gl_share_group_leave((*entry)->shared);
        (*entry)->shared = group;
    }
    os_mutex_unlock(&lock);
}

static bool is_really_current(const struct gl_context *context)
{
    return !context->driver.current_context || context->driver.current_context() == context->handle;
}

/* An exception or a longjmp has left the last swap, and what followed was taken to be inside it. */
static void recover_hidden(void)
{
    if (!gl_current && is_really_current(hidden)) {
        gl_current = hidden;
    } else {
        lock_contexts();
        release_locked(hidden);
        os_mutex_unlock(&lock);
    }
    hidden = NULL;
}

struct gl_context *gl_context_hide(void)
{
    if (hidden && thread_current && thread_current->depth == 1)
        recover_hidden();
    struct gl_context *context = gl_current;
    if (context)
        hidden = context;
    gl_current = NULL;
    return context;
}

void gl_context_show(struct gl_context *context)
{
    if (context) {
        gl_current = context;
        hidden = NULL;
    }
}

/* The last chance to call the current context, unless it has gone with its display. */
static void settle_current(bool for_good)
{
    struct gl_context *context = gl_context_unsealed();
    if (!context || context->timeline.state != GL_TIMELINE_ON || !is_really_current(context))
        return;
    os_error_state saved_error = os_save_error();
    gl_flush_begin(context);
    if (for_good)
        gl_result_reader_drain(&context->timeline);
    else
        gl_result_reader_poll(&context->timeline);
    os_restore_error(saved_error);
}

void gl_context_leaving(void *next_handle, uintptr_t next_drawable)
{
    if (should_follow() && gl_current &&
        (gl_current->handle != next_handle || gl_current->drawable != next_drawable))
        settle_current(false);
}

static void switch_to(enum gl_winsys winsys, void *display, void *handle)
{
    lock_contexts();
    struct gl_context **entry = find_locked(winsys, display, handle);
    if (entry)
        set_current_locked(*entry);
    else
        set_current_locked(handle ? add_locked(winsys, display, handle, NULL) : NULL);
    os_mutex_unlock(&lock);
}

void gl_context_entered(enum gl_winsys winsys, uint32_t command, void *display, void *handle,
                        uintptr_t drawable)
{
    /* Releasing through one window system leaves the other's context current. */
    if (!should_follow() || (!handle && gl_current && gl_current->winsys != winsys))
        return;
    os_error_state saved_error = os_save_error();
    if (!gl_current || !is_named(gl_current, winsys, display, handle))
        switch_to(winsys, display, handle);

    struct gl_context *context = gl_current;
    if (context && !context->driver_is_known) {
        context->driver_is_known = true;
        gl_driver_init(&context->driver, winsys, command);
        gl_surface_query_prepare(context);
    }
    if (context) {
        context->drawable = drawable;
        frame_ends_draw_to(drawable);
        if (!context->surface.width)
            gl_surface_estimate_size(context);
    }
    os_restore_error(saved_error);
}

void gl_context_destroying(enum gl_winsys winsys, void *display, void *handle)
{
    if (!should_follow())
        return;
    /* A current context lives on until it is released, and keeps the thread's reference. */
    if (gl_current && is_named(gl_current, winsys, display, handle))
        settle_current(true);
    lock_contexts();
    struct gl_context **entry = find_locked(winsys, display, handle);
    if (entry)
        remove_locked(entry);
    os_mutex_unlock(&lock);
}

void gl_context_destroying_all(enum gl_winsys winsys, void *display)
{
    if (!should_follow())
        return;
    if (gl_current && belongs_to(gl_current, winsys, display))
        settle_current(true);
    lock_contexts();
    for (size_t i = contexts.count; i-- > 0;) {
        if (belongs_to(contexts.items[i], winsys, display))
            remove_locked(&contexts.items[i]);
    }
    os_mutex_unlock(&lock);
}
