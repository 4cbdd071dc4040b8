#include "cli/captures/capture_load.h"

#include "cli/captures/captures.h"
#include "cli/ui/messages.h"

enum {
    RECORDS_BETWEEN_PROGRESS = 4096
};

bool capture_walk_try_init(struct capture_walk *walk, struct profile *profile, const char *path,
                           const struct profile_options *options)
{
    capture_check_operand(NULL, path);
    path = capture_or_newest(path);
    *walk = (struct capture_walk){profile, capture_name(path)};
    enum capture_status status = capture_open(&walk->reader, path);
    if (status != CAPTURE_OK) {
        tell("%s: %s", walk->path, capture_status_text(status));
        return false;
    }
    progress_init(&walk->progress, "reading", os_input_status(walk->reader.fd).size);
    profile_init(profile, options);
    return true;
}

static void end_walk(struct capture_walk *walk, enum capture_status status)
{
    char bytes[sizeof walk->profile->range_problem];
    struct text why = TEXT_IN(bytes);
    bool has_a_start = (status == CAPTURE_DAMAGED || status == CAPTURE_JOINED) &&
                       walk->profile->run.process.program;
    if (status != CAPTURE_OK && status != CAPTURE_NO_MORE && !has_a_start)
        text_append(&why, "%s", capture_status_text(status));
    if (why.length == 0 && !profile_is_refused(walk->profile))
        profile_update(walk->profile);

    progress_finish(&walk->progress);
    walk->failed = why.length > 0 || profile_tell_refusal(walk->profile, &why);
    if (walk->failed)
        tell("%s: %s", walk->path, bytes);
    capture_reader_close(&walk->reader);
    if (walk->failed && walk->exits_on_failure)
        exit(EXIT_FAILURE);
}

bool capture_walk_next(struct capture_walk *walk)
{
    enum capture_status status = profile_read_record(walk->profile, &walk->reader, &walk->record);
    if (status != CAPTURE_OK || profile_is_refused(walk->profile)) {
        end_walk(walk, status);
        return false;
    }
    if (++walk->count % RECORDS_BETWEEN_PROGRESS == 0)
        progress_update(&walk->progress, walk->reader.offset);
    return true;
}

void capture_walk_init(struct capture_walk *walk, struct profile *profile, const char *path,
                       const struct profile_options *options)
{
    if (!capture_walk_try_init(walk, profile, path, options))
        exit(EXIT_FAILURE);
    walk->exits_on_failure = true;
}

bool capture_try_load(struct profile *profile, const char *path,
                      const struct profile_options *options)
{
    struct capture_walk walk;
    if (!capture_walk_try_init(&walk, profile, path, options))
        return false;
    while (capture_walk_next(&walk))
        continue;
    if (walk.failed)
        profile_finish(profile);
    return !walk.failed;
}

void capture_load(struct profile *profile, const char *path, const struct profile_options *options)
{
    if (!capture_try_load(profile, path, options))
        exit(EXIT_FAILURE);
}
