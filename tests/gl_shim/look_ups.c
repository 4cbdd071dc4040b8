/* usage: gl_look_ups CASE. What dlsym does in a program that is not linked with GL. */
#include <dlfcn.h>
#include <errno.h>
#include <stdbool.h>
#include <unistd.h>

#include "common/util/macros.h"
#include "tests/gl_shim/check.h"

/* Old loaders name their pointers like the functions, and may export them. */
EXPORT void (*glActiveTexture)(unsigned);

extern const char *glGetString(unsigned name) __attribute__((weak));
extern void glDrawArrays(unsigned mode, int first, int count) __attribute__((weak));

static void check_found(void *handle, const char *name, bool expected)
{
    errno = EDOM;
    void *symbol = dlsym(handle, name);
    CHECK(errno == EDOM);
    const char *error = dlerror();
    CHECK(expected ? symbol && !error : !symbol && error && strstr(error, name));
}

static void check_global_scope(const char *name, bool expected)
{
    check_found(RTLD_DEFAULT, name, expected);
    check_found(RTLD_NEXT, name, expected);
    check_found(dlopen(NULL, RTLD_LAZY), name, expected);
}

static void without_gl(void)
{
    check_global_scope("getpid", true);
    check_global_scope("no_such_function", false);
    check_global_scope("glDrawArrays", false);
    check_global_scope("glXGetProcAddress", false);
    check_global_scope("eglSwapBuffers", false);
}

static void local_then_global(void)
{
    void *library = dlopen("libGLESv2.so.2", RTLD_LAZY | RTLD_LOCAL);
    check_found(library, "glDrawArrays", true);
    check_found(library, "glClear", true);
    check_found(library, "glBegin", false);
    check_global_scope("glDrawArrays", false);
    CHECK(dlopen("libGLESv2.so.2", RTLD_LAZY | RTLD_GLOBAL));
    check_global_scope("glDrawArrays", true);
    check_global_scope("glBegin", false);
}

static void pointer_named_like_function(void)
{
    void *library = dlopen("libGL.so.1", RTLD_LAZY);
    CHECK(dlsym(RTLD_DEFAULT, "glActiveTexture") == &glActiveTexture);
    glActiveTexture = (void (*)(unsigned))dlsym(library, "glActiveTexture");
    glActiveTexture(0x84c0);
}

static void export_with_nothing_below(void)
{
    CHECK(glGetString && glDrawArrays);
    errno = EDOM;
    glDrawArrays(0, 0, 0);
    CHECK(!glGetString(0x1f02) && errno == EDOM && !dlerror());
}

/* The plug-in is found through this program's RUNPATH. */
static void plugin_scope(void)
{
    void *plugin = dlopen("libgl_plugin.so", RTLD_LAZY | RTLD_LOCAL);
    CHECK(plugin);
    bool (*plugin_finds)(const char *) = (bool (*)(const char *))dlsym(plugin, "plugin_finds");
    CHECK(plugin_finds("plugin_finds") && plugin_finds("glDrawArrays") && !plugin_finds("glBegin"));
    check_found(RTLD_DEFAULT, "plugin_finds", false);
}

static void closed_library(void)
{
    for (int i = 0; i < 2; i++) {
        void *library = dlopen("libGLESv2.so.2", RTLD_LAZY);
        ((void (*)(unsigned))dlsym(library, "glEnable"))(0);
        CHECK(dlclose(library) == 0);
        /* Takes the place that the library had, so that it comes back at another. */
        CHECK(dlopen("libGLESv1_CM.so.1", RTLD_LAZY));
    }
}

/* Each library's own function must answer, though a wrapper can stand for only one. */
static void two_implementations(void)
{
    const char *(*get_string[2])(unsigned);
    get_string[0] = (__typeof__(*get_string))dlsym(dlopen("libGL.so.1", RTLD_LAZY), "glGetString");
    get_string[1] =
        (__typeof__(*get_string))dlsym(dlopen("libfake_gles.so", RTLD_LAZY), "glGetString");
    CHECK(!get_string[0](0x1f01) && is(get_string[1](0x1f01), "Fake GPU"));
}

/* With tests/gl_shim/interposer.c preloaded. */
static void interposed(void)
{
    CHECK(getppid() == -1);
}

/* With tests/gl_shim/dlsym_hook.c preloaded. */
static void hooked(void)
{
    CHECK(dlsym(RTLD_DEFAULT, "known_to_the_hook"));
}

int main(int argc, char **argv)
{
    static const struct {
        const char *name;
        void (*run)(void);
    } cases[] = {
        {"closed_library", closed_library},
        {"export_with_nothing_below", export_with_nothing_below},
        {"hooked", hooked},
        {"interposed", interposed},
        {"local_then_global", local_then_global},
        {"plugin_scope", plugin_scope},
        {"pointer_named_like_function", pointer_named_like_function},
        {"two_implementations", two_implementations},
        {"without_gl", without_gl},
    };
    for (size_t i = 0; argc == 2 && i < COUNT_OF(cases); i++) {
        if (is(cases[i].name, argv[1])) {
            cases[i].run();
            return 0;
        }
    }
    return 2;
}
