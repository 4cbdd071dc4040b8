/* What the unwinder needs to know about the processor. Registers have their DWARF numbers. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum {
    REGISTER_LIMIT = 32,
    NO_REGISTER = REGISTER_LIMIT,
    CALL_MAX_SIZE = 8,
    PROLOGUE_SIZE = 64,
};

struct registers {
    uintptr_t pc;
    uint32_t known; /* a bit for each */
    uintptr_t values[REGISTER_LIMIT];
};

struct arch {
    bool is_x86_64;
    unsigned register_count; /* with the column of the return address */
    unsigned stack_pointer;
    unsigned link_register; /* or NO_REGISTER, where calls push their return address */
    uintptr_t code_address_mask;
};

extern const struct arch arch;

enum call_kind {
    CALL_NONE,
    CALL_DIRECT,
    CALL_INDIRECT,
};

/* Whether `code` ends in a call. A direct one goes to `distance` bytes from the end of `code`. */
enum call_kind arch_call_before(const uint8_t code[CALL_MAX_SIZE], int32_t *distance);

/* May err towards true. */
bool arch_has_return(const uint8_t *code, size_t size);

/* The bytes that a function reserves below its saved registers, judging by its start, or 0. */
size_t arch_locals_size(const uint8_t prologue[PROLOGUE_SIZE]);

/*
 * Looks in `code` for the next thing that reads like the end of a function, and returns the bytes
 * up to there, or 0. Sets the stack pointer that it would return with, and its return address's
 * slot.
 */
size_t arch_find_epilogue(const uint8_t *code, size_t size, const struct registers *registers,
                          uintptr_t *stack_pointer, uintptr_t *return_slot);

static inline bool registers_has(const struct registers *registers, unsigned number)
{
    return number < REGISTER_LIMIT && registers->known >> number & 1;
}

static inline void registers_set(struct registers *registers, unsigned number, uintptr_t value)
{
    registers->values[number] = value;
    registers->known |= UINT32_C(1) << number;
}

static inline void registers_forget(struct registers *registers, unsigned number)
{
    registers->known &= ~(UINT32_C(1) << number);
}
