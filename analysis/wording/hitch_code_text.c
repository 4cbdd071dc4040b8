#include "analysis/wording/hitch_code_text.h"

#include "analysis/wording/phrases.h"

#define WORTH_A_SENTENCE 0.5 /* of the growth of the first function */

enum {
    WAY_START = 2,
    WAY_END = 2,
};

static void say_way(struct text *text, const struct model *model, const struct grown_call *call)
{
    const struct call_tree *tree = samples_tree(model->samples);
    call_nodes way = grown_call_way(call, tree);
    text_append(text, "%s", words_function(call->name).text);
    for (size_t i = 1; i < way.count; i++) {
        if (i == WAY_START && way.count > WAY_START + WAY_END + 1) {
            text_append(text, " -> ...");
            i = way.count - WAY_END;
        }
        text_append(text, " -> %s",
                    words_function(call_tree_function_of(tree, way.items[i])->name).text);
    }
    ARRAY_FINISH(&way);
    if (call->library)
        text_append(text, " (%s ms in %s)", words_ms(call->library_ms).text,
                    words_function(call->library).text);
}

static void say_growth(struct text *text, const struct model *model, const struct grown_call *call)
{
    const char *thread = thread_label(model->labels, call->tid, call->thread);
    text_append(text, "%s %s %s ms%s in ", thread, call->blocked ? "was blocked" : "ran",
                words_ms(call->excess_ms).text, call->is_new ? "" : " longer");
}

static void say_call(struct text *text, const struct model *model, const struct grown_call *call)
{
    say_growth(text, model, call);
    say_way(text, model, call);
    text_append(text, ". ");
}

static bool has_samples(const struct model *model)
{
    return samples_tree(model->samples)->nodes.count > 1;
}

static void say_lock(struct text *text, const struct model *model, const struct path_handover *wait,
                     const struct hitch_functions *functions)
{
    const struct grown_call *waiter = hitch_functions_of_thread(functions, wait->tid);
    const struct grown_call *owner = hitch_functions_of_thread(functions, wait->waker_tid);
    text_append(text, "%s was blocked %s ms ", thread_label(model->labels, wait->tid, wait->thread),
                words_ms(wait->ms).text);
    if (waiter && waiter->blocked)
        text_append(text, "in %s", words_function(waiter->name).text);
    else
        text_append(text, "on a lock");
    text_append(text, " while %s", thread_label(model->labels, wait->waker_tid, wait->waker));
    if (owner) {
        text_append(text, owner->blocked ? " waited in " : " ran ");
        say_way(text, model, owner);
        text_append(text, " and");
    }
    text_append(text, " %s %s. ", wait->is_inferred ? "seems to have held" : "held",
                waiter && waiter->blocked ? "the lock" : "it");
}

static void say_unsampled(struct text *text, const struct model *model,
                          const struct hitch_cause *found)
{
    const struct path_handover *wait = &found->waited_for;
    if (wait->waker && wait->waker_is_unsampled && has_samples(model) &&
        (wait->wait == WAIT_LOCK || found->part.stage == STAGE_APP))
        text_append(text, "Run with --sample all to see what %s did. ",
                    thread_label(model->labels, wait->waker_tid, wait->waker));
}

void hitch_code_text_append(struct text *text, const struct model *model,
                            const struct hitch_cause *found,
                            const struct hitch_functions *functions)
{
    const struct path_handover *wait = &found->waited_for;
    if (wait->waker && wait->wait == WAIT_LOCK) {
        say_lock(text, model, wait, functions);
    } else {
        for (uint32_t i = 0; i < functions->count; i++) {
            const struct grown_call *call = &functions->items[i];
            /* A wait for the first one only says the same again. */
            bool is_echo = call->blocked && call->tid != functions->items[0].tid;
            if (i == 0 ||
                (!is_echo && call->excess_ms >= WORTH_A_SENTENCE * functions->items[0].excess_ms))
                say_call(text, model, call);
        }
    }
    say_unsampled(text, model, found);
}

void hitch_code_text_append_summary(struct text *text, const struct model *model,
                                    const struct hitch_cause *found,
                                    const struct hitch_functions *functions)
{
    if (found->waited_for.waker && found->waited_for.wait == WAIT_LOCK) {
        hitch_code_text_append(text, model, found, functions);
        return;
    }
    const struct grown_call *first = functions->items, *largest = first;
    for (const struct grown_call *call = first; call < first + functions->count; call++)
        largest = !call->blocked && call->excess_ms > largest->excess_ms ? call : largest;
    say_growth(text, model, first);
    text_append(text, "%s", words_function(first->name).text);
    if (first->callee)
        text_append(text, " -> %s", words_function(first->callee).text);
    if (largest != first && largest->tid == first->tid && !first->blocked) {
        text_append(text, ", and %s ms%s in %s", words_ms(largest->excess_ms).text,
                    largest->is_new ? "" : " longer", words_function(largest->name).text);
    } else if (largest != first) {
        text_append(text, "; ");
        say_growth(text, model, largest);
        text_append(text, "%s", words_function(largest->name).text);
    }
    text_append(text, ". ");
    say_unsampled(text, model, found);
}
