#include "analysis/wording/path_text.h"

#include "analysis/wording/phrases.h"

/* Shares of a frame. */
#define WORTH_LISTING 0.002
#define WORTH_A_WORD 0.02

enum {
    PARTS_IN_A_LINE = 5
};

const char *path_kind_name(enum path_kind kind)
{
    static const char *const names[PATH_KIND_COUNT] = {
        "app", "driver", "preempted", "gpu", "display", "limiter", "blocked", "unknown"};
    return names[kind];
}

struct shown_path shown_path_of(const struct model *model, const struct path *path, bool has_vsync)
{
    struct shown_path shown = {.frame_ms = (float)path->ms, .has_vsync = has_vsync};
    ARRAY_FOR_EACH (part, &path->parts) {
        if (shown.count == SHOWN_PARTS || part->ms < WORTH_LISTING * path->ms)
            break;
        bool has_thread = part->thread && part->kind != PATH_GPU && !part->rival;
        shown.parts[shown.count++] = (struct shown_part){
            has_thread ? thread_label(model->labels, part->tid, part->thread) : NULL,
            (float)part->ms, part->kind, part->is_inferred};
    }
    return shown;
}

static bool is_running(const struct shown_part *part)
{
    return part->kind == PATH_APP || part->kind == PATH_DRIVER;
}

/* A thread's own code and its calls are one part of the line, as are all waits for a core. */
static struct shown_path join_parts(const struct shown_path *path)
{
    struct shown_path joined = {0};
    for (const struct shown_part *part = path->parts; part < path->parts + path->count; part++) {
        struct shown_part *sum = joined.parts;
        while (sum < joined.parts + joined.count &&
               !(is_running(part) ? is_running(sum) && sum->thread == part->thread
                                  : sum->kind == part->kind))
            sum++;
        if (sum < joined.parts + joined.count)
            sum->ms += part->ms;
        else
            joined.parts[joined.count++] = *part;
    }
    return joined;
}

static const char *phrase_of(const struct shown_part *part, bool has_vsync)
{
    static const char *const phrases[PATH_KIND_COUNT] = {[PATH_APP] = "in its own code",
                                                         [PATH_DRIVER] = "in the driver",
                                                         [PATH_PREEMPTED] = "waiting for a core",
                                                         [PATH_GPU] = "waiting for the GPU",
                                                         [PATH_DISPLAY] = "waiting for the display",
                                                         [PATH_LIMITER] = "in a limiter",
                                                         [PATH_BLOCKED] = "blocked",
                                                         [PATH_UNKNOWN] = "unexplained"};
    return part->kind == PATH_DISPLAY && has_vsync ? "waiting for vsync" : phrases[part->kind];
}

static void say_part(struct text *text, const struct shown_part *part, bool has_vsync)
{
    text_append(text, "%s ms ", words_ms(part->ms).text);
    if (is_running(part))
        text_append(text, "on %.60s%s", part->thread ? part->thread : "another thread",
                    part->is_inferred ? " (inferred)" : "");
    else
        text_append(text, "%s", phrase_of(part, has_vsync));
}

struct path_line path_part_words(const struct shown_path *path, const struct shown_part *part)
{
    struct path_line line = {"", 1};
    struct text text = TEXT_IN(line.text);
    if (part->thread || is_running(part))
        text_append(&text, "%.60s, ", part->thread ? part->thread : "another thread");
    text_append(&text, "%s", phrase_of(part, path->has_vsync));
    text_make_utf8(line.text);
    return line;
}

struct path_line path_line_of(const struct shown_path *path)
{
    struct path_line line = {""};
    struct text text = TEXT_IN(line.text);
    struct shown_path joined = join_parts(path);
    for (uint32_t kind = 0; kind < PATH_KIND_COUNT; kind++) {
        for (uint32_t i = 0; i < MIN(joined.count, PARTS_IN_A_LINE); i++) {
            const struct shown_part *part = &joined.parts[i];
            if ((is_running(part) ? PATH_APP : part->kind) != kind ||
                part->ms < WORTH_A_WORD * path->frame_ms)
                continue;
            text_append(&text, line.parts++ ? ", " : "Each frame: ");
            say_part(&text, part, path->has_vsync);
        }
    }
    if (text.length)
        text_append(&text, ".");
    text_make_utf8(line.text);
    return line;
}
