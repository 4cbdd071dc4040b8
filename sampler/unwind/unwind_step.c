#include "sampler/unwind/unwind_step.h"

#include <dwarf.h>

#include "common/util/macros.h"

enum {
    EXPRESSION_MAX_DEPTH = 16
};

/* libdw decodes DWARF expressions, but evaluates them only inside its much slower unwinder. */
struct machine {
    const struct registers *registers;
    struct stack_memory *memory;
    uintptr_t cfa;
    uintptr_t stack[EXPRESSION_MAX_DEPTH];
    size_t depth;
    bool is_value; /* else the result is the value's address */
};

static enum step_result push(struct machine *machine, uintptr_t value)
{
    if (machine->depth == EXPRESSION_MAX_DEPTH)
        return STEP_BAD_RULE;
    machine->stack[machine->depth++] = value;
    return STEP_DONE;
}

static enum step_result push_register(struct machine *machine, Dwarf_Word number, Dwarf_Word offset)
{
    if (number >= REGISTER_LIMIT || !registers_has(machine->registers, (unsigned)number))
        return STEP_NEEDS_REGISTER;
    return push(machine, machine->registers->values[number] + (uintptr_t)offset);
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
static enum step_result execute(struct machine *machine, const Dwarf_Op *operation)
{
    uint8_t atom = operation->atom;
    if (atom >= DW_OP_lit0 && atom <= DW_OP_lit31)
        return push(machine, atom - DW_OP_lit0);
    if (atom >= DW_OP_const1u && atom <= DW_OP_consts)
        return push(machine, (uintptr_t)operation->number);
    if (atom >= DW_OP_breg0 && atom <= DW_OP_breg31)
        return push_register(machine, atom - DW_OP_breg0, operation->number);
    if (atom == DW_OP_bregx)
        return push_register(machine, operation->number, operation->number2);
    if (atom == DW_OP_call_frame_cfa)
        return push(machine, machine->cfa);
    if (atom == DW_OP_regx) {
        machine->is_value = true;
        return push_register(machine, operation->number, 0);
    }

    if (machine->depth == 0)
        return STEP_BAD_RULE;
    uintptr_t *top = &machine->stack[machine->depth - 1];
    switch (atom) {
    case DW_OP_plus_uconst:
        return combine(DW_OP_plus, top, (uintptr_t)operation->number);
    case DW_OP_deref:
        return stack_memory_read(machine->memory, *top, top) ? STEP_DONE : STEP_NEEDS_MEMORY;
    case DW_OP_stack_value:
        machine->is_value = true;
        return STEP_DONE;
    case DW_OP_drop:
        machine->depth--;
        return STEP_DONE;
    default:
        return --machine->depth ? combine(atom, top - 1, *top) : STEP_BAD_RULE;
    }
}

static enum step_result evaluate(struct machine *machine, const Dwarf_Op *operations, size_t count,
                                 uintptr_t *value)
{
    machine->depth = 0;
    machine->is_value = false;
    for (size_t i = 0; i < count; i++) {
        enum step_result result = execute(machine, &operations[i]);
        if (result != STEP_DONE)
            return result;
    }
    if (machine->depth == 0)
        return STEP_BAD_RULE;
    *value = machine->stack[machine->depth - 1];
    return STEP_DONE;
}

static void forget(struct registers *registers, unsigned number)
{
    registers->known &= ~(UINT32_C(1) << number);
}

static void restore(struct registers *caller, unsigned number, uintptr_t address,
                    uintptr_t callee_stack_pointer, struct stack_memory *memory)
{
    /* In an epilogue the rules still name slots that have been popped into their registers. */
    if (address < callee_stack_pointer)
        return;
    uintptr_t value;
    if (stack_memory_read(memory, address, &value))
        registers_set(caller, number, value);
    else
        forget(caller, number);
}

static enum step_result step_general(Dwarf_Frame *frame, const struct registers *callee,
                                     struct registers *caller, struct stack_memory *memory)
{
    struct machine machine = {.registers = callee, .memory = memory};
    Dwarf_Op *operations;
    size_t count;
    enum step_result result = dwarf_frame_cfa(frame, &operations, &count) == 0
                                  ? evaluate(&machine, operations, count, &machine.cfa)
                                  : STEP_BAD_RULE;
    if (result != STEP_DONE)
        return result;

    registers_set(caller, arch.stack_pointer, machine.cfa);
    for (unsigned number = 0; number < arch.register_count; number++) {
        Dwarf_Op room[3];
        uintptr_t value;
        if (dwarf_frame_register(frame, (int)number, room, &operations, &count) != 0)
            return STEP_BAD_RULE;
        if (count == 0)
            continue;
        if (evaluate(&machine, operations, count, &value) != STEP_DONE)
            forget(caller, number);
        else if (machine.is_value)
            registers_set(caller, number, value);
        else
            restore(caller, number, value, callee->values[arch.stack_pointer], memory);
    }
    return STEP_DONE;
}

static enum step_result step_simple(const struct unwind_rule *rule, const struct registers *callee,
                                    struct registers *caller, struct stack_memory *memory)
{
    if (!registers_has(callee, rule->cfa_register))
        return STEP_NEEDS_REGISTER;
    uintptr_t cfa = callee->values[rule->cfa_register] + (uintptr_t)rule->cfa_offset;
    registers_set(caller, arch.stack_pointer, cfa);
    for (size_t i = 0; i < rule->save_count; i++)
        restore(caller, rule->saves[i].number, cfa + (uintptr_t)rule->saves[i].offset,
                callee->values[arch.stack_pointer], memory);
    return STEP_DONE;
}

enum step_result unwind_step(const struct unwind_rule *rule, struct registers *registers,
                             struct stack_memory *memory)
{
    struct registers caller = *registers;
    if (rule->return_column != arch.link_register)
        forget(&caller, rule->return_column);
    enum step_result result = rule->general
                                  ? step_general(rule->general, registers, &caller, memory)
                                  : step_simple(rule, registers, &caller, memory);
    if (result != STEP_DONE)
        return result;
    if (!registers_has(&caller, rule->return_column) || !registers_has(&caller, arch.stack_pointer))
        return registers_has(registers, rule->return_column) ||
                       rule->return_column != arch.link_register
                   ? STEP_NEEDS_MEMORY
                   : STEP_NEEDS_REGISTER;

    /* A general rule may lead to another stack, as for signals and Wine's calls into Linux code. */
    uintptr_t before = registers->values[arch.stack_pointer];
    uintptr_t after = caller.values[arch.stack_pointer];
    caller.pc = caller.values[rule->return_column] & arch.code_address_mask;
    if ((after < before && !rule->general) || (after == before && caller.pc == registers->pc))
        return STEP_BAD_RULE;
    *registers = caller;
    return STEP_DONE;
}
