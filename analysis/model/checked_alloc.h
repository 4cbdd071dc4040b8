/* Analysis runs in the command, where running out of memory ends it with a message. */
#pragma once

_Noreturn void must_fail(void);

/* The value of an allocating expression, which is a pointer, a number or a bool. */
#define MUST(expression) MUST_NUMBERED(expression, __COUNTER__)

/* Each has a variable of its own, so that one may stand inside another. */
#define MUST_NUMBERED(expression, number) MUST_PASTED(expression, number)
#define MUST_PASTED(expression, number)           \
    __extension__({                               \
        __auto_type must_##number = (expression); \
        if (!must_##number)                       \
            must_fail();                          \
        must_##number;                            \
    })

/* The place in `array` of the item that `map` lists under `key`. A new key gets the given item. */
#define PLACE_OF(map, key, array, ...)                        \
    __extension__({                                           \
        uint64_t *place_ = MUST(map_insert(map, key));        \
        if (!*place_ && MUST(ARRAY_PUSH(array, __VA_ARGS__))) \
            *place_ = (array)->count;                         \
        (size_t) * place_ - 1;                                \
    })
