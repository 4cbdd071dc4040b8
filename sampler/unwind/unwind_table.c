#include "sampler/unwind/unwind_table.h"

#include <stdlib.h>

#include "common/util/macros.h"
#include "sampler/unwind/pe_image.h"

enum {
    MAX_RULES = 24000
};

static bool has_eh_frame(struct unwind_table *table, uintptr_t bias)
{
    if (!table->is_open)
        table->eh_frame = eh_frame_open(&table->extent, bias);
    table->is_open = true;
    return table->eh_frame != NULL;
}

static void forget_rules(struct unwind_table *table)
{
    ARRAY_FOR_EACH (rule, &table->rules)
        free(rule->general);
    ARRAY_FINISH(&table->rules);
    map_finish(&table->rules_by_offset);
}

void unwind_table_close(struct unwind_table *table)
{
    forget_rules(table);
    if (table->eh_frame)
        eh_frame_close(table->eh_frame);
    table->eh_frame = NULL;
    table->is_open = false;
}

static const uint64_t *add_rule(struct unwind_table *table, uintptr_t offset, uintptr_t bias)
{
    if (table->rules.count == MAX_RULES)
        forget_rules(table);
    struct unwind_rule *rule = ARRAY_AT(&table->rules, table->rules.count);
    uint64_t *index = rule ? map_insert(&table->rules_by_offset, offset) : NULL;
    if (!index)
        return NULL;
    *index = table->rules.count - 1;
    if (table->is_pe)
        *rule = pe_image_rule(bias, offset);
    else if (has_eh_frame(table, bias))
        *rule = eh_frame_rule(table->eh_frame, offset, bias);
    return index;
}

const struct unwind_rule *unwind_table_find(struct unwind_table *table, uintptr_t offset,
                                            uintptr_t bias)
{
    const uint64_t *index = map_find(&table->rules_by_offset, offset);
    if (UNLIKELY(!index))
        index = add_rule(table, offset, bias);
    return index && table->rules.items[*index].found ? &table->rules.items[*index] : NULL;
}

size_t unwind_table_function_size(struct unwind_table *table, uintptr_t offset, uintptr_t bias)
{
    return has_eh_frame(table, bias) ? eh_frame_function_size(table->eh_frame, offset) : 0;
}
