/* Which functions a name means, as someone has typed or pasted it. */
#pragma once

#include "common/symbols/function_name.h"

/* Later ones are better. */
enum name_match {
    MATCH_NONE,
    MATCH_PATTERN,       /* by `*`, or the `..` of a name that was cut */
    MATCH_UNQUALIFIED,   /* `get` for Pool<int>::get(bool) */
    MATCH_QUALIFIED,     /* `Pool::get` */
    MATCH_PART_OF_WHOLE, /* `get(bool)` or `Pool<int>::get` */
    MATCH_WHOLE,
};

/* A name in the forms that are compared. Each begins with "::", and has no spaces or ABI tags. */
struct name_forms {
    char whole[FUNCTION_NAME_SIZE];
    char brief[FUNCTION_NAME_SIZE]; /* without template arguments and parameters */
};

struct name_query {
    struct name_forms forms;
    char pattern[FUNCTION_NAME_SIZE]; /* empty unless it has wildcards */
    bool has_types;                   /* template arguments, or some parameter */
};

void name_forms_init(struct name_forms *forms, const char *name);

/* `typed` may also be a mangled symbol, or a declaration with its return type. */
void name_query_init(struct name_query *query, const char *typed);

enum name_match name_query_match(const struct name_query *query, const struct name_forms *name);
