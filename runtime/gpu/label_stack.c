#include "runtime/gpu/label_stack.h"

#include <string.h>

#include "common/util/macros.h"
#include "runtime/process/names.h"

static size_t path_length(const struct label_stack *stack)
{
    return stack->depth ? stack->ends[MIN(stack->depth, LABEL_MAX_DEPTH) - 1] : 0;
}

void label_stack_push(struct label_stack *stack, const char *label, size_t length)
{
    size_t end = path_length(stack);
    if (stack->depth++ >= LABEL_MAX_DEPTH)
        return;

    if (end > 0 && end < LABEL_PATH_SIZE - 1 && length > 0 && label[0])
        stack->path[end++] = '/';
    length = strnlen(label, MIN(length, LABEL_PATH_SIZE - 1 - end));
    memcpy(stack->path + end, label, length);
    stack->path[end + length] = '\0';
    stack->ends[stack->depth - 1] = (uint16_t)(end + length);
}

void label_stack_pop(struct label_stack *stack)
{
    if (stack->depth == 0)
        return;
    stack->depth--;
    stack->path[path_length(stack)] = '\0';
}

uint32_t label_stack_name(const struct label_stack *stack, const char *fallback)
{
    uint32_t id = stack->path[0] ? names_add_label(stack->path) : 0;
    return id ? id : names_add(fallback);
}
