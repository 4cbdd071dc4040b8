/* Takes the input as a capture through the analysis and every view, and checks what they print. */
#include <locale.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "cli/captures/capture_load.h"
#include "cli/diff/output.h"
#include "cli/export/export.h"
#include "cli/report/html/assets.h"
#include "cli/report/html/html_report.h"
#include "cli/report/json.h"
#include "cli/report/text.h"
#include "cli/top/screen.h"
#include "common/stacks/tree_text.h"
#include "tests/fuzz/fuzz.h"
#include "tests/fuzz/perfetto_checks.h"

enum {
    STUDIED_FRAME = 5,
    LEAVES = 5,
};

/* The linker sends two of top's calls here, so that it looks at no process and no time passes. */
static time_t now_s;

bool __wrap_recording_process_writes(uint32_t pid, struct os_file_status file);
bool __wrap_recording_process_writes(uint32_t pid, struct os_file_status file)
{
    (void)file;
    return pid % 2 == 0;
}

int __wrap_clock_gettime(clockid_t clock, struct timespec *time);
int __wrap_clock_gettime(clockid_t clock, struct timespec *time)
{
    (void)clock;
    *time = (struct timespec){now_s};
    return 0;
}

/* Stands in for stdout or stderr. */
struct stream_copy {
    FILE **stream, *real;
    char *bytes;
    size_t size;
};

static struct stream_copy output = {&stdout}, messages = {&stderr};

static void copy_start(struct stream_copy *copy)
{
    free(copy->bytes);
    copy->real = *copy->stream;
    *copy->stream = open_memstream(&copy->bytes, &copy->size);
}

static const char *copy_stop(struct stream_copy *copy)
{
    fclose(*copy->stream);
    *copy->stream = copy->real;
    return copy->bytes;
}

static void check_text(struct stream_copy *copy, const char *allowed)
{
    copy_stop(copy);
    REQUIRE(fuzz_is_printable(copy->bytes, copy->size, allowed));
}

/* Jansson makes nothing of a string that is not UTF-8, so the object that holds it would be lost.
 */
static void check_document(json_t *document)
{
    REQUIRE(json_is_object(document));
    json_decref(document);
}

static void try_report(const struct profile *profile, bool everything)
{
    const struct frame_comparison *comparison = profile->hitches.chosen;
    copy_start(&output);
    struct printer printer = {stdout, .everything = everything};
    report_text(profile, &printer);
    report_text_seconds(profile, &printer);
    report_text_leaves(profile, LEAVES, &printer);
    if (comparison)
        report_text_frame(profile, comparison, &printer);
    check_text(&output, "\n");
}

static void try_json(const struct profile *profile)
{
    json_t *report = report_json(profile, true);
    json_put(report, "leaves", report_json_leaves(profile, LEAVES));
    if (profile->hitches.chosen)
        json_put(report, "frame", report_json_frame(profile, profile->hitches.chosen));
    check_document(report);
}

/* A name from the capture is as odd as any that a user types. */
static void try_function(const struct profile *profile, size_t size)
{
    const struct call_tree *tree = samples_tree(profile->samples);
    const char *name = tree->functions.items[size % tree->functions.count].name;
    struct function_view view;
    if (!function_view_init(&view, profile, name, NULL))
        return;
    copy_start(&output);
    report_text_function(&view, &(struct printer){stdout, .everything = size % 2});
    check_text(&output, "\n");
    check_document(report_json_function(&view));
    function_view_finish(&view);
}

static size_t count_of(const char *text, char wanted)
{
    size_t count = 0;
    for (; *text; text++)
        count += *text == wanted;
    return count;
}

/* The capture adds no tag to the page. */
static void try_html(const struct profile *profile)
{
    static size_t own_tags;
    if (!own_tags)
        own_tags =
            count_of(html_page, '<') + count_of(html_style, '<') + count_of(html_script, '<');
    copy_start(&output);
    html_report_write(profile, "-");
    REQUIRE(count_of(copy_stop(&output), '<') == own_tags);
}

static void try_stacks(const struct profile *profile)
{
    const struct call_tree *tree = samples_tree(profile->samples);
    copy_start(&output);
    REQUIRE(tree_text_write_folded(stdout, tree, &(struct tree_filter){0}));
    check_text(&output, "\n");

    copy_start(&output);
    REQUIRE(tree_text_write_functions(stdout, tree, &(struct tree_filter){0}));
    check_text(&output, "\n\t");
    REQUIRE(count_of(output.bytes, '\t') == 7 * count_of(output.bytes, '\n'));
}

static void try_timelines(const struct profile *profile, const char *path)
{
    struct export_request request = {path, .options = profile->options};
    copy_start(&output);
    export_csv(&request);
    check_text(&output, "\n");
    REQUIRE(count_of(output.bytes, '\n') == 1 + profile->frames.count);

    copy_start(&output);
    export_trace(&request);
    check_document(json_loads(copy_stop(&output), JSON_DECODE_INT_AS_REAL, NULL));

    copy_start(&output);
    export_perfetto(&request);
    copy_stop(&output);
    check_perfetto_trace((const uint8_t *)output.bytes, output.size);
}

static void try_diff(struct diff_side *before, struct diff_side *after)
{
    struct diff diff;
    diff_init(&diff, before, after);
    copy_start(&output);
    diff_text(&diff, &before->profile, &after->profile, &(struct printer){stdout});
    check_text(&output, "\n");
    check_document(diff_json(&diff, &before->profile, &after->profile));
    diff_finish(&diff);
}

/* Presses each key and draws the screen, or for no keys draws all views at once. */
static void try_screen(struct capture_tail *tail, const char *keys, int width, int height)
{
    struct screen screen = {.captures_seen = tail->captures_opened};
    do {
        struct canvas canvas = {width};
        if (*keys) {
            screen_press(&screen, tail, *keys++, height);
            screen_draw(&screen, tail, height, &canvas);
            REQUIRE(canvas_height(&canvas) == height);
        } else {
            screen_draw_all(tail, &canvas);
        }
        copy_start(&output);
        canvas_print(&canvas, stdout);
        check_text(&output, "\n");
        canvas_finish(&canvas);
    } while (*keys);
}

static void catch_up(struct capture_tail *tail)
{
    do
        capture_tail_poll(tail);
    while (tail->state == PROGRAM_BEING_READ);
}

/* If it returns true, finish the side. */
static bool side_load(struct diff_side *side, const char *path, struct profile_options options)
{
    struct capture_walk walk;
    if (!capture_walk_try_init(&walk, &side->profile, path, &options))
        return false;
    run_costs_init(&side->costs);
    while (capture_walk_next(&walk)) {
        run_costs_follow(&side->costs, &side->profile);
        run_costs_add_record(&side->costs, &walk.record);
    }
    if (walk.failed) {
        run_costs_finish(&side->costs);
        profile_finish(&side->profile);
    }
    return !walk.failed;
}

static void side_finish(struct diff_side *side)
{
    run_costs_finish(&side->costs);
    profile_finish(&side->profile);
}

/* The input's size chooses the options, so that any change may choose others. */
static struct profile_options choose_options(size_t size)
{
    struct profile_options options = WHOLE_CAPTURE;
    if (size % 3 == 0)
        options = (struct profile_options){350 * NS_PER_MS, 1500 * NS_PER_MS};
    options.keeps_addresses = options.keeps_ranges = true;
    options.has_frame = true;
    options.frame = STUDIED_FRAME;
    return options;
}

static void try_views(struct diff_side *side, const char *path, size_t size)
{
    try_report(&side->profile, size % 2);
    try_json(&side->profile);
    try_function(&side->profile, size);
    try_html(&side->profile);
    try_stacks(&side->profile);
    try_timelines(&side->profile, path);
}

/* The file is written in two steps. top follows it, and the diff compares the two. */
int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    static bool has_locale;
    if (!has_locale)
        has_locale = setlocale(LC_CTYPE, "C.UTF-8");
    REQUIRE(has_locale);
    const char *path = fuzz_empty_file();
    size_t first_part = size * 2 / 3;
    struct diff_side before, after;
    struct capture_tail tail;
    capture_tail_init(&tail, (struct capture_source){path}, &WHOLE_CAPTURE);
    copy_start(&messages);

    now_s = 1;
    fuzz_append(path, bytes, first_part);
    bool has_before = side_load(&before, path, WHOLE_CAPTURE);
    catch_up(&tail);
    try_screen(&tail, size % 2 ? "c" : "5", 1 + (int)(size % 97), 1 + (int)(size % 23));

    fuzz_append(path, bytes + first_part, size - first_part);
    catch_up(&tail);
    now_s += 10;
    catch_up(&tail);
    try_screen(&tail, "l", 80, 24);
    try_screen(&tail, "", 80, 0);
    capture_tail_finish(&tail);

    if (side_load(&after, path, choose_options(size))) {
        try_views(&after, path, size);
        /* The diff takes no range. */
        if (has_before && after.profile.options.from_ns == 0)
            try_diff(&before, &after);
        side_finish(&after);
    }
    if (has_before)
        side_finish(&before);
    check_text(&messages, "\n");
    return 0;
}
