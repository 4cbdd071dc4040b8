#include "cli/report/html/html_report.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "cli/captures/output.h"
#include "cli/report/html/assets.h"
#include "cli/report/html/page_data.h"
#include "cli/report/json.h"
#include "common/util/checked_alloc.h"

json_t *page_name(const char *name)
{
    size_t length = strnlen(name, PAGE_LONGEST_NAME);
    if (!name[length])
        return json_string(name);
    while ((name[length] & 0xc0) == 0x80)
        length--;
    return json_sprintf("%.*s...%s", (int)length, name, text_address_ending(name));
}

json_t *page_figure(double value)
{
    return value == 0 ? json_integer(0) : json_figure(round(value * 1000) / 1000);
}

/* The list of modules and their paths stays out, since the page is meant to be passed on. */
static void put_report(json_t *page, const struct profile *profile)
{
    static const char *const keys[] = {"program",    "apis",     "seconds",      "warnings",
                                       "frames",     "overhead", "hitch_causes", "pauses",
                                       "recorded_s", "gaps",     "marks"};
    json_t *report = report_json(profile, false), *gpu = json_object_get(report, "gpu");
    for (size_t i = 0; i < COUNT_OF(keys); i++)
        json_put(page, keys[i], json_incref(json_object_get(report, keys[i])));
    json_put(page, "device", json_incref(json_object_get(gpu, "device")));
    json_put(page, "gpu_busy_share", json_incref(json_object_get(gpu, "busy_share")));
    json_put(page, "draws_trusted", json_boolean(profile->detail.draws_are_trusted));
    json_decref(report);
}

static json_t *verdict_json(const struct profile *profile)
{
    const struct verdicts *verdicts = &profile->verdicts;
    json_t *ranges = json_array();
    for (size_t i = 0, first = 0; i < verdicts->windows.count; i++) {
        enum bound bound = verdicts->windows.items[i].bound;
        const struct window *window = &profile->cpu.windows.items[i];
        if (i + 1 < verdicts->windows.count && verdicts->windows.items[i + 1].bound == bound &&
            window[1].start_ns == window->end_ns)
            continue;
        json_push(ranges,
                  json_pack("[ooss]", json_seconds(profile->cpu.windows.items[first].start_ns),
                            json_seconds(window->end_ns), bound_name(bound), bound_title(bound)));
        first = i + 1;
    }
    return json_pack("{ss ss ss ss so so}", "advice", verdicts->advice, "path",
                     path_line_of(&verdicts->run.path).text, "bound",
                     bound_name(verdicts->run.bound), "title", bound_title(verdicts->run.bound),
                     "evidence", json_string(verdicts->run.evidence), "stretches", ranges);
}

static json_t *page_json(const struct profile *profile)
{
    json_t *page = json_object();
    put_report(page, profile);
    json_put(page, "version", json_string(DRAWPROF_VERSION));
    json_put(page, "started_unix_s", json_count(profile->run.process.start_unix_ns / NS_PER_S));
    json_put(page, "start_s", json_seconds(profile->start_ns));
    json_put(page, "end_s", json_seconds(profile->end_ns));
    json_put(page, "startup_frames", json_count(MAX(profile->hitches.startup_frames, 1)));
    json_put(page, "verdict", verdict_json(profile));
    json_put(page, "presented", json_boolean(profile->frames.all.count > 0));
    json_put(page, "hitches", page_hitches(profile));
    json_put(page, "details", page_details(profile));
    json_put(page, "stages", page_stages(profile));
    json_put(page, "tables", page_tables(profile));
    json_put(page, "flame", page_flame(profile));
    json_put(page, "counts_draws", json_boolean(run_info_counts_draws(&profile->run)));
    json_put(page, "gap_seconds", page_gap_seconds(profile));
    json_put(page, "points", page_points(profile));
    return page;
}

/* Within a script element only '<' has a meaning, and in JSON it can stand only in a string. */
static int write_escaped(const char *bytes, size_t size, void *out)
{
    for (size_t i = 0; i < size; i++) {
        if (bytes[i] == '<')
            fputs("\\u003c", out);
        else
            putc_unlocked(bytes[i], out);
    }
    return 0;
}

/* Writes up to the marker, and returns what follows it. */
static const char *write_until(FILE *out, const char *rest, const char *marker)
{
    const char *found = CHECK_ALLOC(strstr(rest, marker));
    fwrite(rest, 1, (size_t)(found - rest), out);
    return found + strlen(marker);
}

void html_report_write(const struct profile *profile, const char *out_path)
{
    json_t *page = page_json(profile);
    FILE *out = output_open(out_path);
    const char *rest = write_until(out, html_page, "@STYLE@");
    fputs(html_style, out);
    rest = write_until(out, rest, "@DATA@");
    json_dump_callback(page, write_escaped, out,
                       JSON_COMPACT | JSON_ENSURE_ASCII | JSON_REAL_PRECISION(12));
    rest = write_until(out, rest, "@SCRIPT@");
    fputs(html_script, out);
    fputs(rest, out);
    output_close(out_path, out);
    json_decref(page);
}
