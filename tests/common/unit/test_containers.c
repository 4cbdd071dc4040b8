#include <stdio.h>
#include <string.h>

#include "common/util/arena.h"
#include "common/util/string_set.h"
#include "common/util/sweep.h"
#include "common/util/text.h"
#include "tests/support/unit.h"

static void a_map_agrees_with_an_array(void **state)
{
    (void)state;
    enum {
        KEYS = 200
    };
    uint64_t seed = 1, expected[KEYS] = {0};
    struct map map = {0};
    for (int step = 0; step < 20000; step++) {
        uint64_t key = unit_random(&seed) % KEYS;
        expected[key] = unit_random(&seed) % 3 ? (uint64_t)step + 1 : 0;
        if (expected[key])
            *map_insert(&map, key << 12) = expected[key];
        else
            map_remove(&map, key << 12);

        uint64_t probe = unit_random(&seed) % KEYS;
        const uint64_t *found = map_find(&map, probe << 12);
        assert_int_equal(found ? *found : 0, expected[probe]);
    }
    size_t visited = 0;
    MAP_FOR_EACH (entry, &map) {
        assert_int_equal(entry->value, expected[entry->key >> 12]);
        visited++;
    }
    assert_int_equal(visited, map.count);
    map_finish(&map);
}

static void strings_keep_their_numbers(void **state)
{
    (void)state;
    struct string_set set = {0};
    for (uint32_t i = 0; i < 2000; i++) {
        char text[16];
        snprintf(text, sizeof text, "%u", i % 1000);
        assert_int_equal(string_set_add(&set, text), i % 1000 + 1);
    }
    assert_string_equal(string_set_get(&set, 43), "42");
    assert_int_equal(string_set_find(&set, "1000"), 0);
    assert_null(string_set_get(&set, 1001));
    string_set_finish(&set);
}

struct coverage {
    uint64_t until, length;
};

static void cover(void *context, const struct interval *interval)
{
    struct coverage *coverage = context;
    coverage->length += sweep_cover(&coverage->until, interval);
}

static void a_sweep_gives_the_union_of_shuffled_intervals(void **state)
{
    (void)state;
    static bool covered[21000];
    struct interval pending[64];
    struct coverage coverage = {0};
    struct sweep sweep = {pending, COUNT_OF(pending), 0, cover, &coverage};
    uint64_t seed = 2, expected = 0;
    for (uint64_t i = 0; i < 2000; i++) {
        uint64_t start = i * 10 + unit_random(&seed) % 200, end = start + unit_random(&seed) % 25;
        sweep_add(&sweep, (struct interval){start, end});
        for (; start < end; start++) {
            expected += !covered[start];
            covered[start] = true;
        }
    }
    sweep_flush(&sweep);
    assert_int_equal(coverage.length, expected);
}

static void an_arena_gives_separate_memory_past_its_own(void **state)
{
    (void)state;
    struct arena arena = {0};
    unsigned char *pieces[40];
    for (size_t i = 0; i < COUNT_OF(pieces); i++) {
        pieces[i] = memset(arena_take(&arena, 501), (int)i, 501);
        assert_int_equal((uintptr_t)pieces[i] % alignof(max_align_t), 0);
    }
    for (size_t i = 0; i < COUNT_OF(pieces); i++)
        assert_true(pieces[i][0] == i && pieces[i][500] == i);
    arena_clear(&arena);
}

static void foreign_text_cannot_steer_a_terminal(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {"Größe 日本 😀", "Größe 日本 😀"},
        {"a\033[2J\r\nb", "a?[2J??b"},
        {"\xc2\x9bm", "??m"},
        {"\xff\xc0\x80", "???"},
        {"cut \xe2\x82", "cut ??"},
        {"\xed\xa0\x80", "???"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        char text[64];
        snprintf(text, sizeof text, "%s", cases[i][0]);
        text_make_printable(text);
        assert_string_equal(text, cases[i][1]);
    }
}

static int compare_thousands(const void *a, const void *b)
{
    return COMPARE(*(const unsigned *)a / 1000, *(const unsigned *)b / 1000);
}

static void equal_items_keep_their_order(void **state)
{
    (void)state;
    uint64_t seed = 3;
    for (unsigned count = 0; count < 200; count++) {
        unsigned items[200];
        for (unsigned i = 0; i < count; i++)
            items[i] = (unsigned)(unit_random(&seed) % 9) * 1000 + i;
        array_sort(items, count, sizeof *items, compare_thousands);
        for (unsigned i = 1; i < count; i++)
            assert_true(items[i - 1] < items[i]);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_map_agrees_with_an_array),
        cmocka_unit_test(equal_items_keep_their_order),
        cmocka_unit_test(strings_keep_their_numbers),
        cmocka_unit_test(a_sweep_gives_the_union_of_shuffled_intervals),
        cmocka_unit_test(an_arena_gives_separate_memory_past_its_own),
        cmocka_unit_test(foreign_text_cannot_steer_a_terminal),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
