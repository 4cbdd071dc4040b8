/* A made-up thread of Wine 10: root calls first or second, which call a thunk through a pointer. */
#include "tests/support/unit.h"

#include <stdalign.h>
#include <sys/mman.h>
#include <unistd.h>

#include "sampler/unwind/unwind.h"
#include "sampler/unwind/wine_frame.h"

#ifdef __x86_64__

enum {
    PART = 0x10000,
    ROOT = PART,
    FIRST = ROOT + 0x40,
    SECOND = ROOT + 0x80,
    THUNK = ROOT + 0xc0,
    TABLE = 2 * PART,
    PROLOGUE = TABLE + 0x100,
    IMAGE_SIZE = 3 * PART,
    AFTER_POINTER_CALL = 6,
    AFTER_FIRST = ROOT + 9,
    AFTER_SECOND = ROOT + 14,
};

/* As there, its rule leads by a pointer on the stack to where the Linux thread began. */
extern const char dispatcher[];
__asm__(".pushsection .text; dispatcher: .cfi_startproc; .cfi_escape 0x0f, 3, 0x77, 0, 0x06\n"
        "nop; .cfi_endproc; .popsection");

static uint8_t *image;
static struct module_map map;
static struct stack stack;
static uintptr_t windows_stack[6];
static struct {
    alignas(WINE_FRAME_ALIGNMENT) uint8_t arguments[WINE_FRAME_ALIGNMENT];
    struct wine_frame frame;
    uint8_t rest[512];
} linux_stack, copied;

#define PUT(offset, type, ...) \
    memcpy(image + (offset), (type[]){__VA_ARGS__}, sizeof((type[]){__VA_ARGS__}))

static int load_image(void **state)
{
    (void)state;
    int fd = memfd_create("game.exe", 0);
    assert_int_equal(ftruncate(fd, IMAGE_SIZE), 0);
    image = mmap(NULL, IMAGE_SIZE, PROT_READ | PROT_WRITE, MAP_PRIVATE, fd, 0);
    close(fd);
    PUT(0, char, 'M', 'Z');
    PUT(0x3c, uint32_t, 0x80);
    PUT(0x80, uint8_t, 'P', 'E', 0, 0, 0x64, 0x86);
    PUT(0x80 + 80, uint32_t, IMAGE_SIZE);
    PUT(0x80 + 160, uint32_t, TABLE, 4 * 12);
    PUT(PROLOGUE, uint8_t, 1, 4, 1, 0, 4, 0x02);
    for (uint32_t i = 0; i < 4; i++) {
        uint32_t start = ROOT + i * 0x40;
        PUT(TABLE + i * 12, uint32_t, start, start + 0x20, PROLOGUE);
        PUT(start, uint8_t, 0x48, 0x83, 0xec, 8, 0xff, 0xd0); /* sub 8, rsp; call *rax */
    }
    PUT(ROOT + 4, uint8_t, 0xe8, FIRST - AFTER_FIRST, 0, 0, 0, 0xe8, SECOND - AFTER_SECOND);
    return mprotect(image + ROOT, PART, PROT_READ | PROT_EXEC);
}

static void set_callers(uintptr_t function, uintptr_t return_offset)
{
    windows_stack[1] = (uintptr_t)image + function + AFTER_POINTER_CALL;
    windows_stack[3] = (uintptr_t)image + return_offset;
}

static int enter_call(void **state)
{
    (void)state;
    module_map_init(&map);
    module_map_set_time(&map, 1);
    module_map_peek(&map, (uintptr_t)dispatcher)->module->switches_stacks = true;
    set_callers(FIRST, AFTER_FIRST);
    linux_stack.frame = (struct wine_frame){.rip = (uintptr_t)image + THUNK + AFTER_POINTER_CALL,
                                            .rsp = (uintptr_t)windows_stack,
                                            .cs = 0x33,
                                            .ss = 0x2b};
    copied = linux_stack;
    return 0;
}

static int forget_code(void **state)
{
    (void)state;
    module_map_finish(&map);
    return 0;
}

static void unwind_from(struct stack_memory memory)
{
    struct registers registers = {.pc = (uintptr_t)dispatcher};
    registers_set(&registers, arch.stack_pointer, (uintptr_t)&linux_stack);
    unwind(&map, &registers, &memory, &stack);
}

static void unwind_blocked(void)
{
    uint8_t buffer[STACK_BUFFER_SIZE];
    unwind_from((struct stack_memory){.buffer = buffer});
}

static struct stack_memory copy(bool is_fresh)
{
    return (struct stack_memory){(uintptr_t)&linux_stack, sizeof copied, (uint8_t *)&copied,
                                 .is_fresh = is_fresh};
}

/* `depth` counts the dispatcher, and then as many of thunk, first and root. */
static void assert_stack(int depth, enum stack_end end, bool guessed)
{
    static const uintptr_t functions[] = {THUNK, FIRST, ROOT};
    assert_int_equal(stack.depth, depth);
    for (int i = 1; i < depth; i++)
        assert_int_equal(stack.frames[i].function_offset, functions[i - 1]);
    assert_int_equal(stack.end, end);
    assert_int_equal(stack.guessed, guessed);
}

static void a_blocked_thread_has_its_windows_callers(void **state)
{
    (void)state;
    unwind_blocked();
    assert_stack(4, STACK_END_ROOT, false);
}

static void a_frame_that_returns_to_no_call_is_not_believed(void **state)
{
    (void)state;
    linux_stack.frame.rip += 2;
    unwind_blocked();
    assert_int_equal(stack.depth, 1);
}

static void a_timer_copies_both_stacks(void **state)
{
    (void)state;
    struct stack_memory memory = copy(false);
    wine_frame_copy_windows_stack(&memory, (uint8_t *)&copied, sizeof copied);
    set_callers(SECOND, AFTER_SECOND);
    unwind_from(memory);
    assert_stack(4, STACK_END_ROOT, false);
}

static void a_call_that_is_still_open_needs_no_more_evidence(void **state)
{
    (void)state;
    unwind_from(copy(false));
    assert_stack(4, STACK_END_COPY, true);

    /* Another stack shows where threads begin. */
    set_callers(SECOND, AFTER_SECOND);
    unwind_blocked();
    set_callers(FIRST, AFTER_FIRST);
    unwind_from(copy(false));
    assert_stack(4, STACK_END_ROOT, true);
}

static void after_a_later_call_a_pointer_counts_only_where_it_was_seen_to_lead(void **state)
{
    (void)state;
    linux_stack.frame.rbx++;
    unwind_from(copy(true));
    assert_stack(2, STACK_END_COPY, false);
    unwind_blocked();
    unwind_from(copy(true));
    assert_stack(4, STACK_END_ROOT, true);
    unwind_from(copy(false));
    assert_stack(2, STACK_END_COPY, false);
}

static void a_caller_that_has_moved_on_is_left_out(void **state)
{
    (void)state;
    unwind_blocked();
    set_callers(FIRST, AFTER_SECOND);
    unwind_from(copy(true));
    assert_stack(3, STACK_END_COPY, true);
}

#define TEST(name) cmocka_unit_test_setup_teardown(name, enter_call, forget_code)

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(a_blocked_thread_has_its_windows_callers),
        TEST(a_frame_that_returns_to_no_call_is_not_believed),
        TEST(a_timer_copies_both_stacks),
        TEST(a_call_that_is_still_open_needs_no_more_evidence),
        TEST(after_a_later_call_a_pointer_counts_only_where_it_was_seen_to_lead),
        TEST(a_caller_that_has_moved_on_is_left_out),
    };
    return cmocka_run_group_tests(tests, load_image, NULL);
}

#else

static void other_processors_have_no_such_frame(void **state)
{
    (void)state;
    struct wine_frame frame, bytes = {0};
    struct stack_memory memory = {64, sizeof bytes, (uint8_t *)&bytes};
    assert_false(wine_frame_read(&frame, memory.base, &memory));
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(other_processors_have_no_such_frame)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}

#endif
