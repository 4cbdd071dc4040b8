/* `drawprof counters`. It asks the drivers through the probe, since they can crash. */
#include <stdlib.h>
#include <string.h>

#include "cli/commands.h"
#include "cli/doctor/probe_run.h"
#include "cli/options/options.h"
#include "cli/ui/json.h"
#include "cli/ui/messages.h"

enum {
    COUNTERS_SHOWN = 80
};

static const char usage[] =
    "usage: drawprof counters [OPTIONS]\n\n"
    "Lists the hardware counters that each GPU offers to `run --hardware-counters`,\n"
    "or says why it offers none and what would change that.\n";

static const char *value_if_named(const char *fact, const char *name)
{
    size_t length = strlen(name);
    return strncmp(fact, name, length) == 0 && fact[length] == ' ' ? fact + length + 1 : NULL;
}

static json_t *take_field(const char **fields)
{
    size_t length = strcspn(*fields, "\t");
    json_t *field = json_stringn(*fields, length);
    *fields += length + ((*fields)[length] != '\0');
    return field;
}

static json_t *add_device(json_t *devices, const char *api, const char *name, const char *lack)
{
    json_t *device =
        json_pack("{ss? ss s[] ss?}", "device", name, "api", api, "counters", "reason", lack);
    json_push(devices, device);
    return device;
}

/* Returns why the probe has found no device, which the caller frees, or NULL. */
static json_t *ask_probe(json_t *devices, const struct doctor *doctor, const char *api,
                         const char *route)
{
    struct probe_run run;
    probe_run_init(&run, doctor,
                   (struct probe_run_request){doctor->installation.libdir, PROBE_RUN_PLAIN,
                                              "counters", route});
    json_t *device = NULL;
    ARRAY_FOR_EACH (fact, &run.facts) {
        text_make_utf8(*fact);
        const char *name = value_if_named(*fact, "device"), *lack = value_if_named(*fact, "lack");
        const char *fields = value_if_named(*fact, "counter");
        if (name)
            device = add_device(devices, api, name, NULL);
        if (device && lack)
            json_put(device, "reason", json_string(lack));
        if (device && fields) {
            json_t *counter =
                json_pack("{sO ss}", "device", json_object_get(device, "device"), "api", api);
            json_put(counter, "name", take_field(&fields));
            json_put(counter, "unit", take_field(&fields));
            json_put(counter, "description", take_field(&fields));
            json_push(json_object_get(device, "counters"), counter);
        }
    }
    text_make_utf8(run.failure);
    json_t *why = NULL;
    if (run.failure[0])
        why = json_sprintf("The program that asks the driver %s.", run.failure);
    else if (!device)
        why = json_sprintf("It does not work here: %s.",
                           probe_run_fact(&run, "missing", 0) ?: "no answer");
    if (device && why) {
        json_put(device, "reason", why);
        why = NULL;
    }
    probe_run_finish(&run);
    return why;
}

/* The first of GL's routes that works speaks for all. */
static json_t *find_devices(const struct doctor *doctor)
{
    json_t *devices = json_array();
    for (int api = 0; api < API_COUNT; api++) {
        json_t *why =
            ask_probe(devices, doctor, api_name(api), api == API_GL ? gl_routes[0].what : "vulkan");
        for (size_t i = 1; api == API_GL && why && i < gl_route_count; i++) {
            json_decref(why);
            why = ask_probe(devices, doctor, api_name(api), gl_routes[i].what);
        }
        if (why)
            add_device(devices, api_name(api), NULL, json_string_value(why));
        json_decref(why);
    }
    return devices;
}

static const char *member(const json_t *object, const char *key)
{
    return json_string_value(json_object_get(object, key));
}

static void print_device(const json_t *device, struct printer *printer)
{
    const json_t *counters = json_object_get(device, "counters");
    size_t count = json_array_size(counters);
    const char *api = strcmp(member(device, "api"), api_name(API_GL)) == 0 ? "OpenGL" : "Vulkan";
    print_heading(printer, api, "%s%s%zu counters", member(device, "device") ?: "",
                  member(device, "device") ? ": " : "", count);
    if (member(device, "reason"))
        print_sentence(printer, "  ", "%s", member(device, "reason"));
    if (count == 0)
        return;
    struct text_table table = table_with("lln");
    TABLE_HEADING(&table, "name", "unit", "meaning");
    for (size_t i = 0; i < count; i++) {
        const json_t *counter = json_array_get(counters, i);
        TABLE_ROW(&table, member(counter, "name"), member(counter, "unit"),
                  member(counter, "description"));
    }
    table_print_first(&table, printer, COUNTERS_SHOWN, "counters");
}

static void print_json(json_t *devices)
{
    json_t *all = json_array();
    for (size_t i = 0; i < json_array_size(devices); i++) {
        json_t *device = json_array_get(devices, i),
               *counters = json_object_get(device, "counters");
        json_array_extend(all, counters);
        json_put(device, "counters", json_count(json_array_size(counters)));
    }
    json_print(json_pack("{so sO}", "counters", all, "devices", devices), stdout);
}

int command_counters(int argc, char **argv)
{
    bool json = false, everything = false;
    const struct option_row rows[] = {ALL_OPTION(&everything), JSON_OPTION(&json)};
    struct command_syntax syntax = {usage, rows, COUNT_OF(rows)};
    char **operands = options_parse(&syntax, argc, argv);
    if (!operands)
        return options_print_help(&syntax);
    refuse_operands(argv[0], operands);

    struct doctor doctor = {installation_find(), .printer = printer_to(stdout, everything)};
    json_t *devices = find_devices(&doctor);
    if (json)
        print_json(devices);
    for (size_t i = 0; !json && i < json_array_size(devices); i++)
        print_device(json_array_get(devices, i), &doctor.printer);
    json_decref(devices);
    return EXIT_SUCCESS;
}
