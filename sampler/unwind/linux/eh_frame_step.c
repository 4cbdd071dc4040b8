/* The steps out of a function that an unwind_rule's plain fields cannot express. */
#include "sampler/unwind/eh_frame.h"

#include <dwarf.h>
#include <elfutils/libdw.h>
#include <signal.h>

#include "common/util/macros.h"
#include "sampler/unwind/linux/kernel_abi.h"

enum {
    EXPRESSION_MAX_DEPTH = 16,
    SIGNAL_CONTEXT_SIZE = 512, /* of the start of a ucontext_t, which holds the registers */
};

/* libdw decodes DWARF expressions, but evaluates them only inside its much slower unwinder. */
struct evaluator {
    const struct registers *registers;
    struct stack_memory *memory;
    uintptr_t cfa;
    uintptr_t stack[EXPRESSION_MAX_DEPTH];
    size_t depth;
    bool is_value; /* else the result is the value's address */
};

static enum step_result push(struct evaluator *evaluator, uintptr_t value)
{
    if (evaluator->depth == EXPRESSION_MAX_DEPTH)
        return STEP_BAD_RULE;
    evaluator->stack[evaluator->depth++] = value;
    return STEP_DONE;
}

static enum step_result push_register(struct evaluator *evaluator, Dwarf_Word number,
                                      Dwarf_Word offset)
{
    if (number >= REGISTER_LIMIT || !registers_has(evaluator->registers, (unsigned)number))
        return STEP_NEEDS_REGISTER;
    return push(evaluator, evaluator->registers->values[number] + (uintptr_t)offset);
}

static enum step_result combine(uint8_t atom, uintptr_t *left, uintptr_t right)
{
    switch (atom) {
    case DW_OP_plus:
        *left += right;
        return STEP_DONE;
    case DW_OP_minus:
        *left -= right;
        return STEP_DONE;
    case DW_OP_mul:
        *left *= right;
        return STEP_DONE;
    case DW_OP_and:
        *left &= right;
        return STEP_DONE;
    case DW_OP_shl:
        *left = right < 8 * sizeof right ? *left << right : 0;
        return STEP_DONE;
    case DW_OP_ge:
        *left = (intptr_t)*left >= (intptr_t)right;
        return STEP_DONE;
    default:
        return STEP_BAD_RULE;
    }
}

/* Knows what compilers, linkers and libc put into unwind rules, which is a small part of DWARF. */
static enum step_result execute(struct evaluator *evaluator, const Dwarf_Op *operation)
{
    uint8_t atom = operation->atom;
    if (atom >= DW_OP_lit0 && atom <= DW_OP_lit31)
        return push(evaluator, atom - DW_OP_lit0);
    if (atom >= DW_OP_const1u && atom <= DW_OP_consts)
        return push(evaluator, (uintptr_t)operation->number);
    if (atom >= DW_OP_breg0 && atom <= DW_OP_breg31)
        return push_register(evaluator, atom - DW_OP_breg0, operation->number);
    if (atom == DW_OP_bregx)
        return push_register(evaluator, operation->number, operation->number2);
    if (atom == DW_OP_call_frame_cfa)
        return push(evaluator, evaluator->cfa);
    if (atom == DW_OP_regx) {
        evaluator->is_value = true;
        return push_register(evaluator, operation->number, 0);
    }

    if (evaluator->depth == 0)
        return STEP_BAD_RULE;
    uintptr_t *top = &evaluator->stack[evaluator->depth - 1];
    switch (atom) {
    case DW_OP_plus_uconst:
        return combine(DW_OP_plus, top, (uintptr_t)operation->number);
    case DW_OP_deref:
        return stack_memory_read(evaluator->memory, *top, top) ? STEP_DONE : STEP_NEEDS_MEMORY;
    case DW_OP_stack_value:
        evaluator->is_value = true;
        return STEP_DONE;
    case DW_OP_drop:
        evaluator->depth--;
        return STEP_DONE;
    default:
        return --evaluator->depth ? combine(atom, top - 1, *top) : STEP_BAD_RULE;
    }
}

static enum step_result evaluate(struct evaluator *evaluator, const Dwarf_Op *operations,
                                 size_t count, uintptr_t *value)
{
    evaluator->depth = 0;
    evaluator->is_value = false;
    for (size_t i = 0; i < count; i++) {
        enum step_result result = execute(evaluator, &operations[i]);
        if (result != STEP_DONE)
            return result;
    }
    if (evaluator->depth == 0)
        return STEP_BAD_RULE;
    *value = evaluator->stack[evaluator->depth - 1];
    return STEP_DONE;
}

enum step_result eh_frame_step(void *general, const struct registers *callee,
                               struct registers *caller, struct stack_memory *memory)
{
    struct evaluator evaluator = {.registers = callee, .memory = memory};
    Dwarf_Op *operations;
    size_t count;
    enum step_result result = dwarf_frame_cfa(general, &operations, &count) == 0
                                  ? evaluate(&evaluator, operations, count, &evaluator.cfa)
                                  : STEP_BAD_RULE;
    if (result != STEP_DONE)
        return result;

    registers_set(caller, arch.stack_pointer, evaluator.cfa);
    for (unsigned number = 0; number < arch.register_count; number++) {
        Dwarf_Op room[3];
        uintptr_t value;
        if (dwarf_frame_register(general, (int)number, room, &operations, &count) != 0)
            return STEP_BAD_RULE;
        if (count == 0)
            continue;
        if (evaluate(&evaluator, operations, count, &value) != STEP_DONE)
            registers_forget(caller, number);
        else if (evaluator.is_value)
            registers_set(caller, number, value);
        else
            stack_memory_restore(caller, number, value, callee->values[arch.stack_pointer], memory);
    }
    return STEP_DONE;
}

bool eh_frame_leave_signal(struct registers *registers, struct stack_memory *memory)
{
    uint64_t code;
    if (!kernel_abi.signal_return_code || !safe_read_all(registers->pc, &code, sizeof code) ||
        code != kernel_abi.signal_return_code)
        return false;

    uintptr_t address = registers->values[arch.stack_pointer] + sizeof(siginfo_t);
    uintptr_t words[SIGNAL_CONTEXT_SIZE / sizeof(uintptr_t)];
    for (size_t i = 0; i < COUNT_OF(words); i++) {
        if (!stack_memory_read(memory, address + i * sizeof *words, &words[i]))
            return false;
    }
    ucontext_t context;
    memcpy(&context, words, MIN(sizeof context, sizeof words));
    registers_from_context(registers, &context);
    return true;
}
