/* The steps out of a function that an unwind_rule's plain fields cannot express. */
#include "sampler/unwind/eh_frame.h"

#include <dwarf.h>
#include <signal.h>

#include "common/util/macros.h"
#include "sampler/unwind/linux/cfi_row.h"
#include "sampler/unwind/linux/kernel_abi.h"

enum {
    EXPRESSION_MAX_DEPTH = 16,
    SIGNAL_CONTEXT_SIZE = 512, /* of the start of a ucontext_t, which holds the registers */
};

struct evaluator {
    const struct registers *registers;
    struct stack_memory *memory;
    uintptr_t stack[EXPRESSION_MAX_DEPTH];
    size_t depth;
};

static enum step_result push(struct evaluator *evaluator, uintptr_t value)
{
    if (evaluator->depth == EXPRESSION_MAX_DEPTH)
        return STEP_BAD_RULE;
    evaluator->stack[evaluator->depth++] = value;
    return STEP_DONE;
}

static enum step_result push_register(struct evaluator *evaluator, uint64_t number, uint64_t offset)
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

static uint64_t read_constant(struct dwarf_reader *code, uint8_t atom)
{
    if (atom == DW_OP_constu)
        return dwarf_read_uleb(code);
    if (atom == DW_OP_consts)
        return dwarf_read_sleb(code);
    /* The others are pairs of an unsigned and a signed one, of 1, 2, 4 and 8 bytes. */
    unsigned index = atom - DW_OP_const1u;
    size_t size = (size_t)1 << index / 2;
    return index % 2 ? dwarf_read_signed(code, size) : dwarf_read_unsigned(code, size);
}

/*
 * Knows what compilers, linkers and libc put into unwind rules, which is a small part of DWARF.
 * It has no jump, so every expression ends.
 */
static enum step_result execute(struct evaluator *evaluator, struct dwarf_reader *code)
{
    uint8_t atom = (uint8_t)dwarf_read_unsigned(code, 1);
    if (atom >= DW_OP_lit0 && atom <= DW_OP_lit31)
        return push(evaluator, atom - DW_OP_lit0);
    if (atom >= DW_OP_const1u && atom <= DW_OP_consts)
        return push(evaluator, (uintptr_t)read_constant(code, atom));
    if (atom >= DW_OP_breg0 && atom <= DW_OP_breg31)
        return push_register(evaluator, atom - DW_OP_breg0, dwarf_read_sleb(code));
    if (atom == DW_OP_bregx) {
        uint64_t number = dwarf_read_uleb(code);
        return push_register(evaluator, number, dwarf_read_sleb(code));
    }

    if (evaluator->depth == 0)
        return STEP_BAD_RULE;
    uintptr_t *top = &evaluator->stack[evaluator->depth - 1];
    switch (atom) {
    case DW_OP_plus_uconst:
        return combine(DW_OP_plus, top, (uintptr_t)dwarf_read_uleb(code));
    case DW_OP_deref:
        return stack_memory_read(evaluator->memory, *top, top) ? STEP_DONE : STEP_NEEDS_MEMORY;
    case DW_OP_drop:
        evaluator->depth--;
        return STEP_DONE;
    default:
        return --evaluator->depth ? combine(atom, top - 1, *top) : STEP_BAD_RULE;
    }
}

static enum step_result run(struct evaluator *evaluator, const struct cfi_rule *rule)
{
    if (rule->kind == CFI_IS_REGISTER)
        return push_register(evaluator, rule->number, (uint64_t)rule->offset);
    struct dwarf_reader code = {rule->expression, rule->expression_size};
    enum step_result result = STEP_DONE;
    while (code.left && result == STEP_DONE)
        result = execute(evaluator, &code);
    return code.has_failed ? STEP_BAD_RULE : result;
}

/* `cfa` is NULL for the CFA's own rule. */
static enum step_result evaluate(struct evaluator *evaluator, const struct cfi_rule *rule,
                                 const uintptr_t *cfa, uintptr_t *value)
{
    /* An expression starts from the CFA. A plain offset is one without instructions. */
    evaluator->depth = 0;
    if (cfa)
        push(evaluator, *cfa + (uintptr_t)rule->offset);
    enum step_result result = run(evaluator, rule);
    if (result != STEP_DONE)
        return result;
    if (evaluator->depth == 0)
        return STEP_BAD_RULE;
    *value = evaluator->stack[evaluator->depth - 1];
    return STEP_DONE;
}

enum step_result eh_frame_step(void *general, const struct registers *callee,
                               struct registers *caller, struct stack_memory *memory)
{
    const struct cfi_row *row = general;
    struct evaluator evaluator = {.registers = callee, .memory = memory};
    uintptr_t cfa;
    enum step_result result = evaluate(&evaluator, &row->cfa, NULL, &cfa);
    if (result != STEP_DONE)
        return result;

    registers_set(caller, arch.stack_pointer, cfa);
    for (unsigned number = 0; number < arch.register_count; number++) {
        const struct cfi_rule *rule = &row->registers[number];
        uintptr_t value;
        if (rule->kind == CFI_UNCHANGED || rule->kind == CFI_UNDEFINED)
            continue;
        if (evaluate(&evaluator, rule, &cfa, &value) != STEP_DONE)
            registers_forget(caller, number);
        else if (rule->kind == CFI_AT_OFFSET || rule->kind == CFI_AT_EXPRESSION)
            stack_memory_restore(caller, number, value, callee->values[arch.stack_pointer], memory);
        else
            registers_set(caller, number, value);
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
