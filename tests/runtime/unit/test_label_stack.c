#include <string.h>

#include "runtime/gpu/label_stack.h"
#include "tests/support/unit.h"

static void labels_nest_into_a_path(void **state)
{
    (void)state;
    struct label_stack stack = {0};
    label_stack_pop(&stack);
    label_stack_push(&stack, "frame", SIZE_MAX);
    label_stack_push(&stack, "", SIZE_MAX);
    label_stack_push(&stack, "shadows and more", 7);
    assert_string_equal(stack.path, "frame/shadows");
    label_stack_pop(&stack);
    label_stack_pop(&stack);
    assert_string_equal(stack.path, "frame");
}

static void endless_labels_stay_balanced(void **state)
{
    (void)state;
    struct label_stack stack = {0};
    label_stack_push(&stack, "outer", SIZE_MAX);
    for (int i = 0; i < 1000; i++)
        label_stack_push(&stack, "a rather long label", SIZE_MAX);
    assert_int_equal(strlen(stack.path), LABEL_PATH_SIZE - 1);
    for (int i = 0; i < 1000; i++)
        label_stack_pop(&stack);
    assert_string_equal(stack.path, "outer");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(labels_nest_into_a_path),
        cmocka_unit_test(endless_labels_stay_balanced),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
