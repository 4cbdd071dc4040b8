#include "analysis/wording/freeze_text.h"

#include "common/stacks/tree_text.h"

enum {
    STUCK_DEPTH = 8,
    OTHER_DEPTH = 4,
};

static const char *doing(const struct stuck_thread *thread)
{
    static const char *const waits[] = {
        [WAIT_UNKNOWN] = "is blocked",
        [WAIT_SYSTEM] = "is blocked",
        [WAIT_THREAD] = "waits for another thread",
        [WAIT_EVENT] = "waits for an event",
        [WAIT_FILE] = "waits for a file",
        [WAIT_LOCK] = "waits for a lock",
        [WAIT_SLEEP] = "sleeps",
    };
    if (!thread->blocked)
        return "keeps running";
    return waits[thread->stage == STAGE_APP ? thread->wait : WAIT_UNKNOWN];
}

static bool is_rest(enum wait_kind wait)
{
    return wait == WAIT_SLEEP || wait == WAIT_EVENT || wait == WAIT_THREAD;
}

static void say_thread(struct text *text, const struct model *model,
                       const struct stuck_thread *thread, size_t depth)
{
    const struct call_tree *tree = samples_tree(model->samples);
    text_append(text, "%s %s", thread_label(model->labels, thread->tid, thread->name),
                doing(thread));
    if (thread->node) {
        text_append(text, " in ");
        tree_text_append_stack(text, tree, tree_text_wait_entry(tree, thread->node), depth);
    } else if (thread->stage != STAGE_APP) {
        text_append(text, " in the stage %s", stage_name(thread->stage));
    } else {
        text_append(text, " outside the API");
    }
    text_append(text, thread->node ? "." : "; without samples its stack is not known.");
}

void freeze_text_append(struct text *text, const struct model *model, const struct freeze *freeze)
{
    if (freeze->cause == CAUSE_STOPPED) {
        text_append(text, "The whole process stood still.");
        return;
    }
    if (freeze->stuck.name)
        say_thread(text, model, &freeze->stuck, STUCK_DEPTH);
    else
        text_append(text, "The thread that presented has ended, or was not measured.");
    if (freeze->other.name) {
        text_append(text, " ");
        say_thread(text, model, &freeze->other, OTHER_DEPTH);
    }
    if (freeze->stuck.stage == STAGE_PRESENT && freeze->stuck.blocked)
        text_append(text, " A hidden window can do that.");
    else if (!freeze->other.name && freeze->stuck.stage == STAGE_APP && is_rest(freeze->stuck.wait))
        text_append(text, " A program that was left paused looks the same.");
}
