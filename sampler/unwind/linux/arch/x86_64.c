#include "sampler/unwind/linux/kernel_abi.h"

#include "common/util/macros.h"

enum {
    RETURN_COLUMN = 16
};

const struct kernel_abi kernel_abi = {
    .perf_register_mask = 0xff01ff, /* ax, bx, cx, dx, si, di, bp, sp, ip; r8 to r15 */
};

void registers_from_perf(struct registers *registers, const uint64_t *values)
{
    static const uint8_t numbers[] = {0, 3, 2, 1, 4, 5, 6, 7, 16, 8, 9, 10, 11, 12, 13, 14, 15};
    registers->known = 0;
    for (size_t i = 0; i < COUNT_OF(numbers); i++)
        registers_set(registers, numbers[i], values[i]);
    registers->pc = registers->values[RETURN_COLUMN];
}

void registers_from_context(struct registers *registers, const ucontext_t *context)
{
    static const uint8_t slots[] = {REG_RAX, REG_RDX, REG_RCX, REG_RBX, REG_RSI, REG_RDI,
                                    REG_RBP, REG_RSP, REG_R8,  REG_R9,  REG_R10, REG_R11,
                                    REG_R12, REG_R13, REG_R14, REG_R15, REG_RIP};
    registers->known = 0;
    for (unsigned i = 0; i < COUNT_OF(slots); i++)
        registers_set(registers, i, (uintptr_t)context->uc_mcontext.gregs[slots[i]]);
    registers->pc = registers->values[RETURN_COLUMN];
}

long raw_system_call(long number, long first, long second, long third, long fourth, long fifth)
{
    register long r10 __asm__("r10") = fourth;
    register long r8 __asm__("r8") = fifth;
    register long r9 __asm__("r9") = 0;
    __asm__ volatile("syscall"
                     : "+a"(number)
                     : "D"(first), "S"(second), "d"(third), "r"(r10), "r"(r8), "r"(r9)
                     : "rcx", "r11", "memory");
    return number;
}
