#include "analysis/model/context.h"

#include <stdio.h>

#include "common/capture/format.h"
#include "common/util/checked_alloc.h"
#include "common/util/text.h"

const char *keep_string(struct string_set *strings, const char *text)
{
    char valid[CAPTURE_MAX_STRING_SIZE];
    snprintf(valid, sizeof valid, "%s", text);
    text_make_utf8(valid);
    uint32_t number = CHECK_ALLOC(string_set_add(strings, valid));
    return string_set_get(strings, number);
}
