/* Analysis runs in the command, where running out of memory ends it with a message. */
#pragma once

_Noreturn void must_fail(void);

/* The value of an allocating expression, which is a pointer, a number or a bool. */
#define MUST(expression)                  \
    __extension__({                       \
        __auto_type must_ = (expression); \
        if (!must_)                       \
            must_fail();                  \
        must_;                            \
    })

/* The place in `array` of the item that `map` lists under `key`. A new key gets the given item. */
#define PLACE_OF(map, key, array, ...)                        \
    __extension__({                                           \
        uint64_t *place_ = MUST(map_insert(map, key));        \
        if (!*place_ && MUST(ARRAY_PUSH(array, __VA_ARGS__))) \
            *place_ = (array)->count;                         \
        (size_t) * place_ - 1;                                \
    })
