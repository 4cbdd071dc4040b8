#include "gl_shim/winsys/surface_query.h"

#include "gl_shim/loader/win32/opengl32.h"
#include "gl_shim/state/context.h"
#include "gl_shim/state/swap_interval.h"

/* After glad's table, which has members that it takes for macros. */
#include <windows.h>

/* Windows rounds down, so television's 59.94 Hz and its multiples read one less than theirs. */
static uint64_t refresh_ns_of(HWND window)
{
    MONITORINFOEXW monitor = {{sizeof monitor}};
    DEVMODEW mode = {.dmSize = sizeof mode};
    if (!GetMonitorInfoW(MonitorFromWindow(window, MONITOR_DEFAULTTONULL),
                         (MONITORINFO *)&monitor) ||
        !EnumDisplaySettingsW(monitor.szDevice, ENUM_CURRENT_SETTINGS, &mode) ||
        mode.dmDisplayFrequency <= 1)
        return 0;
    uint64_t hz = mode.dmDisplayFrequency;
    return (hz + 1) % 6 == 0 ? NS_PER_S * 1001 / 1000 / (hz + 1) : NS_PER_S / hz;
}

bool gl_surface_query_size(const struct gl_context *context, int *width, int *height)
{
    RECT area = {0};
    GetClientRect((HWND)context->drawable, &area);
    *width = area.right;
    *height = area.bottom;
    return true;
}

void gl_surface_query_prepare(const struct gl_context *context)
{
    (void)context;
}

bool gl_surface_query(const struct gl_context *context, int interval,
                      struct gl_surface_facts *facts)
{
    *facts = (struct gl_surface_facts){0};
    gl_surface_query_size(context, &facts->width, &facts->height);
    if (facts->width == 0)
        return true;
    int (*get_interval)(void) = (int (*)(void))opengl32_look_up("wglGetSwapIntervalEXT");
    facts->has_interval = get_interval || interval != GL_SWAP_INTERVAL_UNSET;
    facts->interval = get_interval ? abs(get_interval()) : MAX(interval, 0);
    if (facts->interval > 0)
        facts->refresh_ns = refresh_ns_of((HWND)context->drawable);
    return true;
}
