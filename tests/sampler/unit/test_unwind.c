#include "tests/support/unit.h"

#include <alloca.h>
#include <execinfo.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "common/os/clock.h"
#include "common/os/memory.h"
#include "common/symbols/linux/elf_file.h"
#include "common/symbols/linux/symbol_table.h"
#include "sampler/unwind/linux/kernel_abi.h"
#include "sampler/unwind/unwind.h"

enum {
    COPY_SIZE = 60000
};

static struct module_map map;
static struct stack stack;

/* What take_snapshot saw, with libgcc's opinion of the same stack. */
static struct registers registers;
static uint8_t copy[COPY_SIZE];
static size_t copied;
static void *expected[SAMPLE_MAX_DEPTH];
static int expected_depth;

__attribute__((noinline)) static void take_snapshot(void)
{
    static ucontext_t context;
    getcontext(&context);
    registers_from_context(&registers, &context);
    copied = safe_read(registers.values[arch.stack_pointer], copy, sizeof copy);
    expected_depth = backtrace(expected, COUNT_OF(expected));
}

static void unwind_copy(size_t size)
{
    module_map_set_time(&map, os_monotonic_ns());
    unwind(&map, &registers,
           &(struct stack_memory){registers.values[arch.stack_pointer], size, copy}, &stack);
}

/* From the root, since a sanitizer's backtrace has a frame of its own. */
static void assert_same_as_libgcc(void)
{
    assert_int_equal(stack.end, STACK_END_ROOT);
    assert_in_range(expected_depth - stack.depth, 0, 1);
    for (int i = 1; i < stack.depth; i++) {
        const struct stack_frame *frame = &stack.frames[stack.depth - i];
        assert_in_range((uintptr_t)expected[expected_depth - i] - (frame->offset + frame->bias), 0,
                        1);
    }
}

__attribute__((noinline)) static int with_plain_frames(int depth, void (*last)(void))
{
    volatile int kept = depth;
    if (depth)
        with_plain_frames(depth - 1, last);
    else
        last();
    return kept;
}

__attribute__((noinline)) static uintptr_t own_return_address(void)
{
    return (uintptr_t)__builtin_return_address(0);
}

__attribute__((noinline, no_sanitize("address"))) static void with_moving_stack_pointer(void)
{
    volatile size_t size = 90;
    volatile uintptr_t *scratch = alloca(size * sizeof *scratch);

    /* As an earlier call would leave it: a true return address, but of a call to another function.
     */
    for (size_t i = 0; i < size; i++)
        scratch[i] = i % 2 ? own_return_address() : i;
    take_snapshot();
    scratch[0] = 1;
}

static int compare_and_snapshot(const void *left, const void *right)
{
    take_snapshot();
    return left < right;
}

static void through_libc(void)
{
    qsort((int[]){2, 1}, 2, sizeof(int), compare_and_snapshot);
}

static void snapshot_in_handler(int number)
{
    (void)number;
    take_snapshot();
}

static void through_signal(void)
{
    sigaction(SIGUSR1, &(struct sigaction){.sa_handler = snapshot_in_handler}, NULL);
    raise(SIGUSR1);
}

static void stacks_agree_with_libgcc(void **state)
{
    (void)state;
    void (*const ways[])(void) = {take_snapshot, with_moving_stack_pointer, through_libc,
                                  through_signal};
    for (size_t i = 0; i < COUNT_OF(ways); i++) {
        with_plain_frames(20, ways[i]);
        unwind_copy(copied);
        assert_same_as_libgcc();
        assert_false(stack.guessed);
    }
}

__attribute__((noinline, no_sanitize("address"))) static void clear_unused_stack(void)
{
    volatile uintptr_t words[4096];
    for (size_t i = 0; i < COUNT_OF(words); i++)
        words[i] = 0;
}

/* The calls that ASan adds leave whole stack frames behind, which a search would take for true. */
static void on_a_clear_stack(void)
{
    clear_unused_stack();
    with_moving_stack_pointer();
}

static void a_lost_frame_pointer_is_recovered(void **state)
{
    (void)state;
    with_plain_frames(3, on_a_clear_stack);
    registers.known = UINT32_C(1) << arch.stack_pointer;
    unwind_copy(copied);
    assert_same_as_libgcc();
}

/* Each false address costs a new rule, so the table moves while the first rule is in use. */
static void a_failed_recovery_survives_the_growth_of_the_rules(void **state)
{
    (void)state;
    with_moving_stack_pointer();
    unwind_copy(copied);
    registers.pc = stack.frames[1].offset + stack.frames[1].bias;
    registers.known = UINT32_C(1) << arch.stack_pointer;
    for (uintptr_t offset = 0; offset < 600; offset++) {
        uintptr_t address = (uintptr_t)unwind + offset;
        for (size_t i = 0; i < 256; i++)
            memcpy(copy + i * sizeof address, &address, sizeof address);
        unwind_copy(256 * sizeof address);
        assert_int_not_equal(stack.end, STACK_END_ROOT);
    }
}

static void a_short_copy_or_a_deep_stack_says_why_it_ends(void **state)
{
    (void)state;
    with_plain_frames(100, take_snapshot);
    unwind_copy(1000);
    assert_int_equal(stack.end, STACK_END_COPY);
    assert_in_range(stack.depth, 2, 99);

    with_plain_frames(SAMPLE_MAX_DEPTH, take_snapshot);
    unwind_copy(copied);
    assert_int_equal(stack.end, STACK_END_DEPTH);
}

static void a_damaged_stack_ends_without_a_fault(void **state)
{
    (void)state;
    uint64_t seed = 11;
    int whole_count = 0;
    for (int round = 0; round < 1500; round++) {
        with_plain_frames(10, round % 2 ? through_signal : with_moving_stack_pointer);
        for (int i = 0; i < 20; i++) {
            uintptr_t junk = (uintptr_t)expected[unit_random(&seed) % (unsigned)expected_depth] +
                             (unit_random(&seed) >> unit_random(&seed) % 64);
            memcpy(copy + unit_random(&seed) % 256 * sizeof junk, &junk, sizeof junk);
        }
        unwind_copy(copied);
        assert_in_range(stack.depth, 1, SAMPLE_MAX_DEPTH);
        whole_count += stack.end == STACK_END_ROOT;
    }
    assert_in_range(whole_count, 1, 1499);
}

static void reading_stops_at_a_guard_page(void **state)
{
    (void)state;
    size_t page = (size_t)sysconf(_SC_PAGESIZE);
    char *pages = os_memory_reserve(2 * page);
    assert_int_equal(mprotect(pages + page, page, PROT_NONE), 0);
    assert_int_equal(safe_read((uintptr_t)pages + page - 100, copy, 1000), 100);
    assert_int_equal(safe_read(8, copy, 1000), 0);
    munmap(pages, 2 * page);
}

static void a_module_has_the_build_id_and_the_symbols_of_its_file(void **state)
{
    (void)state;
    with_plain_frames(0, take_snapshot);
    unwind_copy(copied);
    const struct stack_frame *frame = &stack.frames[0];
    struct elf_file file;
    assert_int_equal(strlen(frame->module->build_id), 40);
    assert_false(elf_file_open(&file, frame->module->path, "0123"));
    assert_true(elf_file_open(&file, frame->module->path, frame->module->build_id));

    struct symbol_table table;
    symbol_table_init(&table, &file);
    elf_file_close(&file);
    const struct symbol *symbol = symbol_table_find(&table, frame->offset);
    assert_string_equal(symbol->name, "take_snapshot");
    assert_int_equal(symbol->start, frame->function_offset);
    assert_null(symbol_table_find(&table, UINT32_MAX));
    symbol_table_finish(&table);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(stacks_agree_with_libgcc),
        cmocka_unit_test(a_lost_frame_pointer_is_recovered),
        cmocka_unit_test(a_failed_recovery_survives_the_growth_of_the_rules),
        cmocka_unit_test(a_short_copy_or_a_deep_stack_says_why_it_ends),
        cmocka_unit_test(a_damaged_stack_ends_without_a_fault),
        cmocka_unit_test(reading_stops_at_a_guard_page),
        cmocka_unit_test(a_module_has_the_build_id_and_the_symbols_of_its_file),
    };
    module_map_init(&map);
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    module_map_finish(&map);
    return failures;
}
