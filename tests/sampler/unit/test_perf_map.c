#include "tests/support/unit.h"

#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "sampler/symbols/linux/perf_map.h"

static char path[] = "/tmp/drawprof-test-XXXXXX";
static FILE *file;
static struct perf_map map;

static int start_file(void **state)
{
    (void)state;
    file = fopen(path, "w");
    return !file;
}

static int end_file(void **state)
{
    (void)state;
    perf_map_finish(&map);
    return fclose(file);
}

static const char *name_at(uint64_t address)
{
    fflush(file);
    perf_map_update(&map, path);
    const struct perf_map_block *block = perf_map_find(&map, address);
    return block ? map.names.items + block->name : "";
}

static void a_line_counts_once_it_is_whole(void **state)
{
    (void)state;
    fputs("0x7f0000001000 40 JIT_PPC_80003100\r\n7f0000002000 10 half a", file);
    assert_string_equal(name_at(0x7f000000103f), "JIT_PPC_80003100");
    assert_string_equal(name_at(0x7f0000001040), "");
    assert_string_equal(name_at(0x7f0000002000), "");
    fputs(" name\n", file);
    assert_string_equal(name_at(0x7f0000002000), "half a name");
    assert_int_equal(map.bad_line_count, 0);
}

static void the_newest_of_overlapping_blocks_wins(void **state)
{
    (void)state;
    enum {
        COUNT = 400,
        SPACE = 1 << 22
    };
    uint64_t seed = 3, starts[COUNT], sizes[COUNT];
    for (int count = 0; count < COUNT; count++) {
        starts[count] = unit_random(&seed) % SPACE;
        sizes[count] = 1 + unit_random(&seed) % (SPACE >> unit_random(&seed) % 20);
        fprintf(file, "%" PRIx64 " %" PRIx64 " %d\n", starts[count], sizes[count], count + 1);
        for (int round = 0; round < 20; round++) {
            int near = (int)(unit_random(&seed) % (unsigned)(count + 1)), newest = count;
            uint64_t address = starts[near] + unit_random(&seed) % (sizes[near] + 2);
            while (newest >= 0 && address - starts[newest] >= sizes[newest])
                newest--;
            assert_int_equal(strtol(name_at(address), NULL, 10), newest + 1);
        }
    }
}

static void bad_lines_are_counted_and_hide_nothing(void **state)
{
    (void)state;
    fputs("1000 10 first\nand its second line\n1000\nwords\n1000 10\n-1 10 x\nffffffffffffffff 10 "
          "x\n1 fffffffff x\n\n",
          file);
    fprintf(file, "1000 10 %0200000d\n2000 10 last\n", 0);
    assert_string_equal(name_at(0x1000), "first");
    assert_string_equal(name_at(0x2000), "last");
    assert_int_equal(map.bad_line_count, 7);
}

static void a_huge_file_keeps_its_newest_blocks_in_bounded_memory(void **state)
{
    (void)state;
    assert_int_equal(fseeko(file, INT64_C(1) << 32, SEEK_SET), 0);
    for (unsigned i = 1; i <= 500000; i++)
        fprintf(file, "\n%x 10 b%u", 16 * i, i);
    fputs("\n", file);
    for (int i = 0; i < 10; i++)
        name_at(0);
    assert_string_equal(name_at(16 * 500000), "b500000");
    assert_true(map.has_forgotten);
    assert_in_range(map.blocks.count, 1, 400000);
}

static void a_file_left_by_an_earlier_process_is_ignored(void **state)
{
    (void)state;
    fputs("1000 10 stale\n", file);
    fflush(file);
    futimens(fileno(file), (struct timespec[]){{1000, 0}, {1000, 0}});
    assert_string_equal(name_at(0x1000), "");
}

static void a_file_that_starts_again_is_read_again(void **state)
{
    (void)state;
    fputs("1000 10 of the first game\n", file);
    assert_string_equal(name_at(0x1000), "of the first game");
    file = freopen(path, "w", file);
    fputs("2000 10 second\n", file);
    assert_string_equal(name_at(0x2000), "second");
    assert_string_equal(name_at(0x1000), "");
}

#define TEST(name) cmocka_unit_test_setup_teardown(name, start_file, end_file)

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(a_line_counts_once_it_is_whole),
        TEST(the_newest_of_overlapping_blocks_wins),
        TEST(bad_lines_are_counted_and_hide_nothing),
        TEST(a_huge_file_keeps_its_newest_blocks_in_bounded_memory),
        TEST(a_file_left_by_an_earlier_process_is_ignored),
        TEST(a_file_that_starts_again_is_read_again),
    };
    close(mkstemp(path));
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    unlink(path);
    return failures;
}
