#include "cli/report/html/html_report.h"

#include <stdlib.h>
#include <string.h>

#include "cli/captures/output.h"
#include "cli/report/html/assets.h"
#include "cli/report/html/page_data.h"
#include "cli/report/json.h"
#include "common/util/checked_alloc.h"

enum {
    MAX_PAGE_BYTES = 14000000,
    MAX_EXCERPT_BYTES = 6000000,
    LEAST_EXCERPT_BYTES = 1000000,
};

#define JSON_STYLE (JSON_COMPACT | JSON_ENSURE_ASCII | JSON_REAL_PRECISION(12))

uint32_t page_lane(struct page *page, uint32_t tid, const char *name)
{
    return PAGE_LIST_INDEX(
        &page->lanes, tid,
        json_pack("[oo]", page_name(thread_label(page->profile->model.labels, tid, name)),
                  json_count(tid)));
}

/* The list of modules and their paths stays out, since the page is meant to be passed on. */
static void put_report(json_t *page, const struct profile *profile)
{
    static const char *const keys[] = {"program",    "apis",     "seconds", "warnings",
                                       "frames",     "overhead", "startup", "pauses",
                                       "recorded_s", "gaps",     "marks"};
    json_t *report = report_json(profile, false), *gpu = json_object_get(report, "gpu");
    for (size_t i = 0; i < COUNT_OF(keys); i++)
        json_put(page, keys[i], json_incref(json_object_get(report, keys[i])));
    json_put(page, "device", json_incref(json_object_get(gpu, "device")));
    json_put(page, "times_gpu", json_boolean(profile->gpu.span_count > 0));
    json_put(page, "draws_trusted", json_boolean(profile->detail.draws_are_trusted));
    json_decref(report);
}

static void put_run(json_t *data, const struct profile *profile)
{
    put_report(data, profile);
    json_put(data, "version", json_string(DRAWPROF_VERSION));
    json_put(data, "started_unix_s", json_count(profile->run.process.start_unix_ns / NS_PER_S));
    json_put(data, "start_s", json_seconds(profile->start_ns));
    json_put(data, "end_s", json_seconds(profile->end_ns));
    json_put(data, "presented", json_boolean(profile->frames.all.count > 0));
    json_put(data, "counts_draws", json_boolean(run_info_counts_draws(&profile->run)));
    json_put(data, "hitches", page_hitches(profile));
    json_put(data, "stages", page_stages(profile));
    json_put(data, "gap_seconds", page_gap_seconds(profile));
    json_put(data, "points", page_points(profile));
}

/* Excerpts get the room that the rest leaves. */
static json_t *page_json(const struct profile *profile)
{
    profile_end_ranges(profile);
    struct page page = {profile, {json_array()}, {json_array()}, {json_array()}};
    json_t *data = json_pack("{so so so}", "names", page.names.items, "pipelines",
                             page.pipelines.items, "lanes", page.lanes.items);
    put_run(data, profile);
    json_put(data, "verdicts", page_verdicts(&page));
    json_put(data, "tables", page_tables(&page));
    json_put(data, "stacks", page_stacks(&page));
    json_put(data, "sums", page_sums(&page));
    size_t room = subtract_or_zero(MAX_PAGE_BYTES, json_dumpb(data, NULL, 0, JSON_STYLE));
    json_put(data, "excerpts",
             page_excerpts(&page, MIN(MAX(room, LEAST_EXCERPT_BYTES), MAX_EXCERPT_BYTES)));

    page_list_finish(&page.names);
    page_list_finish(&page.pipelines);
    page_list_finish(&page.lanes);
    free(page.stacks_of_nodes);
    free(page.stacks_of_addresses);
    return data;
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
    json_dump_callback(page, write_escaped, out, JSON_STYLE);
    rest = write_until(out, rest, "@SCRIPT@");
    fputs(html_script, out);
    fputs(rest, out);
    output_close(out_path, out);
    json_decref(page);
}
