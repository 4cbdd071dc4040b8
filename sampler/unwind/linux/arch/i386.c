#include "sampler/unwind/linux/kernel_abi.h"

#include "common/util/macros.h"

enum {
    RETURN_COLUMN = 8
};

const struct kernel_abi kernel_abi = {
    .perf_register_mask = 0x1ff, /* ax, bx, cx, dx, si, di, bp, sp, ip */
};

void registers_from_perf(struct registers *registers, const uint64_t *values)
{
    static const uint8_t numbers[] = {0, 3, 1, 2, 6, 7, 5, 4, RETURN_COLUMN};
    registers->known = 0;
    for (size_t i = 0; i < COUNT_OF(numbers); i++)
        registers_set(registers, numbers[i], (uintptr_t)values[i]);
    registers->pc = registers->values[RETURN_COLUMN];
}

void registers_from_context(struct registers *registers, const ucontext_t *context)
{
    static const uint8_t slots[] = {REG_EAX, REG_ECX, REG_EDX, REG_EBX, REG_ESP,
                                    REG_EBP, REG_ESI, REG_EDI, REG_EIP};
    registers->known = 0;
    for (unsigned i = 0; i < COUNT_OF(slots); i++)
        registers_set(registers, i, (uintptr_t)context->uc_mcontext.gregs[slots[i]]);
    registers->pc = registers->values[RETURN_COLUMN];
}

long raw_system_call(long number, long first, long second, long third, long fourth, long fifth)
{
    __asm__ volatile("push %%ebp; xor %%ebp, %%ebp; int $0x80; pop %%ebp"
                     : "+a"(number)
                     : "b"(first), "c"(second), "d"(third), "S"(fourth), "D"(fifth)
                     : "cc", "memory");
    return number;
}
