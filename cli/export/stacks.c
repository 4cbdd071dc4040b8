/* The formats that are made of stack samples. */
#include "cli/captures/capture_load.h"
#include "cli/export/export.h"
#include "cli/ui/messages.h"
#include "common/stacks/tree_text.h"
#include "common/util/checked_alloc.h"

static void check_thread(const struct call_tree *tree, const struct tree_filter *filter)
{
    char bytes[1024];
    struct text names = TEXT_IN(bytes);
    for (size_t i = 1; i < tree->threads.count; i++) {
        if (tree_filter_takes_thread(filter, &tree->threads.items[i]))
            return;
        text_append(&names, "%s'%s'", i > 1 ? ", " : "", tree->threads.items[i].name);
    }
    fail("no sampled thread matches '%s'; there are %s", filter->thread, bytes);
}

static void export_tree(const struct export_request *request, tree_writer *write_tree)
{
    struct profile profile;
    capture_load(&profile, request->capture, &request->options);
    const struct call_tree *tree = samples_tree(profile.samples);
    if (profile_range_is_empty(&profile)) {
        char bytes[256];
        struct text why = TEXT_IN(bytes);
        say_empty_range(&why, &profile.model);
        fail("%s", bytes);
    }
    if (tree->threads.count == 1)
        fail("the capture has no stack samples; `drawprof report` says why, unless --sample was "
             "off");
    check_thread(tree, &request->filter);
    if (request->filter.stalls && samples_summary(profile.samples).stall_us == 0)
        tell("no sample was taken during a stall");
    export_tell_warnings(&profile);

    FILE *out = output_open(request->output);
    CHECK_ALLOC(write_tree(out, tree, &request->filter));
    output_close(request->output, out);
    profile_finish(&profile);
}

void export_folded(const struct export_request *request)
{
    export_tree(request, tree_text_write_folded);
}

void export_functions(const struct export_request *request)
{
    export_tree(request, tree_text_write_functions);
}
