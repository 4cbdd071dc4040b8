/* Whether drawprof attaches to each Vulkan device and GL driver, and what it can time there. */
#include <stdlib.h>
#include <string.h>

#include "cli/doctor/probe_run.h"

#define LAYER_NAME "VK_LAYER_DRAWPROF_profiler"

static const struct {
    const char *what, *name;
} gl_routes[] = {{"glx", "GLX"}, {"egl", "EGL"}, {"egl-es", "GL ES"}};

static bool has_attached(const struct trial *trial, enum api api)
{
    return trial->recorded && trial->profile.uses_api[api];
}

static void say_gpu_timing(struct checkup *checkup, const struct trial *trial, const char *subject)
{
    const struct gpu_profile *gpu = &trial->profile.gpu;
    if (gpu->span_count == 0 || gpu->queues.count == 0)
        checkup_say(checkup, FINDING_NOTE, "%s: attaches, but GPU time is not measured.", subject);
    else if (gpu->queues.items[0].info.calibrated)
        checkup_say(checkup, FINDING_GOOD, "%s: attaches, with calibrated GPU timestamps.",
                    subject);
    else
        checkup_say(checkup, FINDING_NOTE,
                    "%s: attaches, with GPU timestamps but no calibration. GPU times are exact; "
                    "their place on the CPU's clock is an estimate.",
                    subject);
    trial_say_notes(trial, checkup);
}

static void say_not_attached(struct checkup *checkup, const char *subject, enum api api)
{
    const char *filter = getenv("VK_LOADER_LAYERS_DISABLE");
    checkup_say(checkup, FINDING_PROBLEM, "%s works, but drawprof did not attach. %s", subject,
                api == API_GL ? "Another library in LD_PRELOAD or /etc/ld.so.preload may be "
                                "taking the calls."
                : filter      ? "VK_LOADER_LAYERS_DISABLE may be keeping the layer out: unset it."
                              : "VK_LOADER_DEBUG=layer makes the loader say why.");
}

static void say_timestamps(struct checkup *checkup, const struct trial *trial)
{
    char bytes[1024];
    struct text families = TEXT_IN(bytes);
    const char *family;
    for (size_t i = 0; (family = trial_fact(trial, "timestamp_bits", i)); i++)
        text_append(&families, "%s%s", i ? ", " : "", family);
    print_sentence(&checkup->printer, "           ", "Valid bits by queue: %s. A tick is %s ns.",
                   bytes, trial_fact(trial, "period_ns", 0) ?: "?");
}

static void say_other_layers(struct checkup *checkup, const struct trial *trial)
{
    /* These only choose a device. */
    static const char *const harmless[] = {LAYER_NAME, "VK_LAYER_MESA_device_select",
                                           "VK_LAYER_NV_optimus", "VK_LAYER_AMD_switchable"};
    const char *layer;
    for (size_t i = 0; (layer = trial_fact(trial, "active_layer", i)); i++) {
        bool matters = true;
        for (size_t k = 0; k < COUNT_OF(harmless); k++)
            matters &= strncmp(layer, harmless[k], strlen(harmless[k])) != 0;
        if (matters)
            checkup_say(checkup, FINDING_NOTE,
                        "%s is on too. Its time and its calls will count as the driver's or the "
                        "program's.",
                        layer);
    }
}

static void say_second_copy(struct checkup *checkup, const struct trial *trial)
{
    const char *second = trial_fact(trial, "library", 1);
    if (second)
        checkup_say(checkup, FINDING_PROBLEM,
                    "Two copies of drawprof are loaded, and each writes its own capture: %s and "
                    "%s. Take one out of LD_PRELOAD and the Vulkan loader's search paths.",
                    trial_fact(trial, "library", 0), second);
}

static void check_device(struct checkup *checkup, size_t index, const char *name)
{
    char argument[24];
    snprintf(argument, sizeof argument, "%zu", index);
    struct trial trial;
    struct trial_request request = {checkup->installation.libdir, TRIAL_PROFILED, "vulkan",
                                    argument};
    if (trial_init_or_explain(&trial, checkup, request, name)) {
        checkup->drivers++;
        if (has_attached(&trial, API_VULKAN))
            say_gpu_timing(checkup, &trial, name);
        else
            say_not_attached(checkup, name, API_VULKAN);
        say_timestamps(checkup, &trial);
        if (index == 0) {
            say_other_layers(checkup, &trial);
            say_second_copy(checkup, &trial);
        }
    }
    trial_finish(&trial);
}

static void say_where_layer_is_found(struct checkup *checkup, const struct trial *under_run)
{
    struct trial plain;
    trial_init(&plain, checkup,
               (struct trial_request){checkup->installation.libdir, TRIAL_PLAIN, "vulkan"});
    const char *loader = trial_fact(under_run, "loader", 0) ?: "?";
    if (!trial_has_fact(under_run, "layer", LAYER_NAME))
        checkup_say(checkup, FINDING_PROBLEM, "Loader %s does not find the layer under %s/vulkan.",
                    loader, checkup->installation.datadir);
    else if (trial_has_fact(&plain, "layer", LAYER_NAME))
        checkup_say(checkup, FINDING_GOOD, "Loader %s finds the layer, also without `run`.",
                    loader);
    else if (getenv("VK_LAYER_PATH") || getenv("VK_IMPLICIT_LAYER_PATH"))
        checkup_say(checkup, FINDING_NOTE,
                    "Loader %s finds the layer under `run` only. VK_LAYER_PATH and "
                    "VK_IMPLICIT_LAYER_PATH replace its search paths: add the folders under "
                    "%s/vulkan to them.",
                    loader, checkup->installation.datadir);
    else
        checkup_say(checkup, FINDING_NOTE,
                    "Loader %s finds the layer under `run` only. For DRAWPROF=1 and "
                    "VK_INSTANCE_LAYERS, add %s to XDG_DATA_DIRS.",
                    loader, checkup->installation.datadir);
    trial_finish(&plain);
}

void check_vulkan(struct checkup *checkup)
{
    print_heading(&checkup->printer, "Vulkan", "%s", "");
    struct trial listing;
    struct trial_request request = {checkup->installation.libdir, TRIAL_PROFILED, "vulkan"};
    if (trial_init_or_explain(&listing, checkup, request, "Vulkan")) {
        say_where_layer_is_found(checkup, &listing);
        const char *device;
        for (size_t i = 0; (device = trial_fact(&listing, "device", i)); i++)
            check_device(checkup, i, device);
    }
    trial_finish(&listing);
}

void check_gl(struct checkup *checkup)
{
    print_heading(&checkup->printer, "OpenGL", "%s", "");
    for (size_t i = 0; i < COUNT_OF(gl_routes); i++) {
        struct trial trial;
        struct trial_request request = {checkup->installation.libdir, TRIAL_PROFILED,
                                        gl_routes[i].what};
        if (trial_init_or_explain(&trial, checkup, request, gl_routes[i].name)) {
            checkup->drivers++;
            char subject[256];
            snprintf(subject, sizeof subject, "%s on %s", gl_routes[i].name,
                     trial_fact(&trial, "renderer", 0) ?: "?");
            if (has_attached(&trial, API_GL))
                say_gpu_timing(checkup, &trial, subject);
            else
                say_not_attached(checkup, subject, API_GL);
        }
        trial_finish(&trial);
    }
}

/* Few machines have each 32-bit driver, so a missing one gets no line. Returns whether it exists.
 */
static bool check_32_bit_driver(struct checkup *checkup, struct trial_request request,
                                const char *subject, enum api api)
{
    struct trial trial;
    trial_init(&trial, checkup, request);
    bool exists = !trial_fact(&trial, "missing", 0);
    if (trial.failure[0])
        checkup_say(checkup, FINDING_PROBLEM, "%s: the test program %s.", subject, trial.failure);
    else if (exists && !has_attached(&trial, api))
        say_not_attached(checkup, subject, api);
    else if (exists)
        checkup_say(checkup, FINDING_GOOD, "%s: attaches.", subject);
    trial_finish(&trial);
    return exists;
}

void check_32_bit_drivers(struct checkup *checkup)
{
    const char *folder = checkup->installation.libdir_32;
    struct trial_request vulkan = {folder, TRIAL_PROFILED, "vulkan", "0"};
    bool has_driver = check_32_bit_driver(checkup, vulkan, "Vulkan", API_VULKAN);
    for (size_t i = 0; i < COUNT_OF(gl_routes); i++) {
        struct trial_request gl = {folder, TRIAL_PROFILED, gl_routes[i].what};
        has_driver |= check_32_bit_driver(checkup, gl, gl_routes[i].name, API_GL);
    }
    if (!has_driver)
        checkup_say(checkup, FINDING_NOTE, "No 32-bit driver is installed, so none was tried.");
}
