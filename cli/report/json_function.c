/* The member `function` of `report --function --json`. */
#include "cli/report/function_view.h"
#include "cli/report/json.h"

static json_t *with_time(json_t *object, struct sampled_time time)
{
    json_put(object, "ms", json_ms(sampled_time_us(time) * NS_PER_US));
    json_put(object, "running_ms", json_ms(time.running_us * NS_PER_US));
    return object;
}

static json_t *functions_json(const struct call_tree *tree, const time_shares *shares)
{
    json_t *array = json_array();
    ARRAY_FOR_EACH (share, shares) {
        const struct tree_function *function = &tree->functions.items[share->index];
        json_t *object = json_pack("{ss ss sb}", "name", function->name, "module",
                                   tree->modules.items[function->module].name, "inlined",
                                   share->is_inlined && function->kind != FUNCTION_MARKER);
        json_push(array, with_time(object, share->time));
    }
    return array;
}

static json_t *threads_json(const struct call_tree *tree, const time_shares *shares)
{
    json_t *array = json_array();
    ARRAY_FOR_EACH (share, shares) {
        const struct tree_thread *thread = &tree->threads.items[share->index];
        json_t *object = json_pack("{so ss}", "tid", json_count(thread->tid), "name", thread->name);
        json_push(array, with_time(object, share->time));
    }
    return array;
}

void report_json_put_line(json_t *object, struct source_line at)
{
    char file[PATH_MAX];
    snprintf(file, sizeof file, "%s", at.file ? at.file : "");
    text_make_utf8(file);
    json_put(object, "file", at.file ? json_string(file) : json_null());
    json_put(object, "line", at.file ? json_count(at.line) : json_null());
}

static json_t *line_json(struct function_view *view, const struct line_time *line)
{
    json_t *object = json_object();
    report_json_put_line(object, line->at);
    with_time(object, line->time);
    json_put(object, "self_ms", json_ms(sampled_time_us(line->self) * NS_PER_US));

    const struct source_file *file = source_files_get(&view->sources, line);
    char text[SOURCE_LINE_SIZE];
    bool has_text = source_file_line(file, line->at.line, text);
    json_put(object, "source", has_text ? json_string(text) : json_null());
    json_put(object, "source_is_newer", file->path ? json_boolean(file->is_newer) : json_null());
    return object;
}

json_t *report_json_function(struct function_view *view)
{
    const struct call_tree *tree = samples_tree(view->profile->samples);
    const struct function_detail *detail = &view->detail;
    json_t *object = with_time(json_pack("{ss}", "name", view->name), detail->total);
    json_put(object, "self_ms", json_ms(sampled_time_us(detail->self) * NS_PER_US));
    json_put(object, "recursive", json_boolean(detail->is_recursive));
    json_put(object, "merged", functions_json(tree, &view->choice.chosen));
    json_put(object, "other_matches", functions_json(tree, &view->choice.others));
    json_put(object, "threads", threads_json(tree, &detail->threads));
    json_put(object, "callers", functions_json(tree, &detail->callers));
    json_put(object, "callees", functions_json(tree, &detail->callees));

    json_t *lines = json_array();
    ARRAY_FOR_EACH (line, &detail->lines)
        json_push(lines, line_json(view, line));
    json_put(object, "lines", lines);
    json_put(object, "without_line_ms", json_ms(sampled_time_us(detail->without_line) * NS_PER_US));
    return object;
}
