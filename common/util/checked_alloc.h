/* Analysis runs in the command, where running out of memory ends it with a message. */
#pragma once

_Noreturn void exit_out_of_memory(void);

/* The value of an allocating expression, which is a pointer, a number or a bool. */
#define CHECK_ALLOC(expression) CHECK_ALLOC_NUMBERED(expression, __COUNTER__)

/* Each has a variable of its own, so that one may stand inside another. */
#define CHECK_ALLOC_NUMBERED(expression, number) CHECK_ALLOC_PASTED(expression, number)
#define CHECK_ALLOC_PASTED(expression, number)       \
    __extension__({                                  \
        __auto_type checked_##number = (expression); \
        if (!checked_##number)                       \
            exit_out_of_memory();                    \
        checked_##number;                            \
    })

/* The place in `array` of the item that `map` lists under `key`. A new key gets the given item. */
#define INDEX_OF(map, key, array, ...)                               \
    __extension__({                                                  \
        uint64_t *place_ = CHECK_ALLOC(map_insert(map, key));        \
        if (!*place_ && CHECK_ALLOC(ARRAY_PUSH(array, __VA_ARGS__))) \
            *place_ = (array)->count;                                \
        (size_t) * place_ - 1;                                       \
    })
