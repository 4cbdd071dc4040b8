#include "gl_shim/state/driver.h"

#include <string.h>

#include "common/offers/gl_offer.h"
#include "common/util/text.h"
#include "gl_shim/winsys/wgl.h"

struct function_source {
    uint32_t make_current;
    gl_function (*get_proc_address)(const char *name);
};

static gl_function load(void *argument, const char *name)
{
    const struct function_source *source = argument;
    gl_function function = source->get_proc_address ? source->get_proc_address(name) : NULL;
    /* In WGL, and before EGL 1.5, core functions need not be found that way. */
    return wgl_is_function(function) ? gl_entry_unwrap(name, function)
                                     : gl_entry_beside(source->make_current, name);
}

GLint gl_driver_integer(const struct gl_driver *driver, GLenum name)
{
    GLint value = 0;
    driver->calls.GetIntegerv(name, &value);
    return value;
}

static bool contains_any(const char *text, const char *const *words)
{
    while (*words && !strstr(text, *words))
        words++;
    return *words;
}

static bool has_legacy_calls(const struct gl_driver *driver)
{
    if (driver->version >= 32)
        return gl_driver_integer(driver, GL_CONTEXT_PROFILE_MASK) &
               GL_CONTEXT_COMPATIBILITY_PROFILE_BIT;
    return driver->version < 31 || driver->calls.ARB_compatibility;
}

static bool read_desktop_abilities(struct gl_driver *driver)
{
    const GladGLContext *calls = &driver->calls;
    driver->has_legacy_calls = has_legacy_calls(driver);
    driver->has_unpack_buffers = driver->version >= 21;
    driver->has_query_buffers =
        driver->version >= 44 || calls->ARB_query_buffer_object || calls->AMD_query_buffer_object;
    driver->has_statistics = driver->version >= 46 || calls->ARB_pipeline_statistics_query;
    driver->tells_time = driver->version >= 32;
    return driver->version >= 33 || calls->ARB_timer_query;
}

static bool read_es_abilities(struct gl_driver *driver)
{
    GladGLContext *calls = &driver->calls;
    driver->has_unpack_buffers = driver->tells_time = driver->version >= 30;
    if (!calls->EXT_disjoint_timer_query)
        return false;
    calls->GenQueries = calls->GenQueriesEXT;
    calls->DeleteQueries = calls->DeleteQueriesEXT;
    calls->QueryCounter = calls->QueryCounterEXT;
    calls->GetQueryiv = calls->GetQueryivEXT;
    calls->GetQueryObjectuiv = calls->GetQueryObjectuivEXT;
    calls->GetQueryObjectui64v = calls->GetQueryObjectui64vEXT;
    return true;
}

static unsigned read_timer_bits(const GladGLContext *calls)
{
    GLint bits = 0;
    if (calls->GenQueries && calls->DeleteQueries && calls->QueryCounter && calls->GetQueryiv &&
        calls->GetQueryObjectuiv && calls->GetQueryObjectui64v && calls->Flush)
        calls->GetQueryiv(GL_TIMESTAMP, GL_QUERY_COUNTER_BITS, &bits);
    return MAX(bits, 0);
}

void gl_driver_init(struct gl_driver *driver, enum gl_winsys winsys, uint32_t make_current)
{
    const struct gl_winsys_traits *names = &gl_winsys_traits[winsys];
    struct function_source source = {make_current, (gl_function(*)(const char *))gl_entry_beside(
                                                       make_current, names->get_proc_address)};
    *driver = (struct gl_driver){
        .current_context =
            (void *(*)(void))gl_entry_beside(make_current, names->get_current_context),
        .make_current = make_current,
    };

    PFNGLGETSTRINGPROC get_string = (PFNGLGETSTRINGPROC)load(&source, "glGetString");
    const char *version = get_string ? (const char *)get_string(GL_VERSION) : NULL;
    if (!version)
        return;
    const char *renderer = (const char *)get_string(GL_RENDERER);
    text_print(driver->renderer, sizeof driver->renderer, "%s", renderer ? renderer : "");
    driver->software = gl_renderer_is_software(driver->renderer);
    driver->tiled = contains_any(driver->renderer,
                                 (const char *[]){"Adreno", "FD3", "FD4", "FD5", "FD6", "FD7",
                                                  "Mali", "PowerVR", "V3D", "VC4", "Apple", NULL});

    driver->es = strncmp(version, "OpenGL ES", strlen("OpenGL ES")) == 0;
    int loaded = driver->es ? gladLoadGLES2ContextUserPtr(&driver->calls, load, &source)
                            : gladLoadGLContextUserPtr(&driver->calls, load, &source);
    if (!loaded || !driver->calls.GetIntegerv)
        return;
    driver->version = 10 * GLAD_VERSION_MAJOR(loaded) + GLAD_VERSION_MINOR(loaded);
    if (driver->es ? read_es_abilities(driver) : read_desktop_abilities(driver))
        driver->timer_bits = read_timer_bits(&driver->calls);
    driver->tells_time &= driver->calls.GetInteger64v != NULL;
}
