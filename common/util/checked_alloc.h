/* Analysis runs in the command, where running out of memory ends it with a message. */
#pragma once

_Noreturn void exit_out_of_memory(void);

/* The value of an allocating expression. It is never NULL or 0, so it is no condition. */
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

/* The index in `array` of the item that `map` lists under `key`. A new key gets the given item. */
#define INDEX_OF(map, key, array, ...)                         \
    __extension__({                                            \
        uint64_t *number_ = CHECK_ALLOC(map_insert(map, key)); \
        if (!*number_) {                                       \
            CHECK_ALLOC(ARRAY_PUSH(array, __VA_ARGS__));       \
            *number_ = (array)->count;                         \
        }                                                      \
        (size_t)(*number_ - 1);                                \
    })

/* Likewise, but a pointer to the item, which holds until the array grows. */
#define FIND_OR_ADD(map, key, array, ...)                       \
    __extension__({                                             \
        size_t index_ = INDEX_OF(map, key, array, __VA_ARGS__); \
        (array)->items + index_;                                \
    })
