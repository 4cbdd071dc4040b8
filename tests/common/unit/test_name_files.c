#include "tests/support/unit.h"

#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "common/os/clock.h"
#include "common/symbols/generated/jitdump.h"
#include "common/symbols/generated/perf_map.h"
#include "common/util/macros.h"

static char path[] = "/tmp/drawprof-test-XXXXXX";
static FILE *file;
static struct perf_map map;
static struct jitdump dump;
static struct code_blocks blocks;
static struct name_file_look look;
static const char *unflushed;

static ptrdiff_t read_unflushed(const char *of_path, char bytes[NAME_FILE_BUFFER_SIZE])
{
    assert_string_equal(of_path, path);
    return snprintf(bytes, NAME_FILE_BUFFER_SIZE, "%s", unflushed);
}

static int start_file(void **state)
{
    (void)state;
    map = (struct perf_map){0};
    dump = (struct jitdump){0};
    uint64_t now_ns = os_monotonic_ns();
    look = (struct name_file_look){now_ns - NS_PER_S, now_ns, now_ns, read_unflushed};
    unflushed = "";
    file = fopen(path, "w");
    return !file;
}

static int end_file(void **state)
{
    (void)state;
    code_blocks_finish(&blocks);
    return fclose(file);
}

static const char *name_then(uint64_t address, uint64_t time_ns)
{
    static struct code_name name;
    code_blocks_name(&blocks, &(struct code_query){address, time_ns}, &name);
    return name.text;
}

/* Each look is a minute after the one before, so a file seems written right after that one. */
static uint64_t begin_look(void)
{
    fflush(file);
    look.previous_ns = look.now_ns;
    look.now_ns += 60 * NS_PER_S;
    return look.previous_ns;
}

static uint64_t read_map(void)
{
    begin_look();
    perf_map_update(&map, path, &look, &blocks);
    return look.previous_ns;
}

static const char *name_at(uint64_t address)
{
    read_map();
    return name_then(address, look.now_ns);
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
    assert_string_equal(name_at(16 * 500000), "b500000");
    assert_true(map.has_skipped && blocks.forgotten);
    assert_in_range(blocks.all.count, 1, 400000);
}

static void a_file_left_by_an_earlier_process_is_ignored(void **state)
{
    (void)state;
    fputs("1000 10 stale\n", file);
    fflush(file);
    look.process_start_ns = os_monotonic_ns() + 100 * NS_PER_MS;
    assert_string_equal(name_at(0x1000), "");
    assert_int_equal(map.file.refusal, NAME_FILE_STALE);
}

static void a_file_that_starts_again_is_read_again(void **state)
{
    (void)state;
    fputs("1000 10 of the first game\n", file);
    assert_string_equal(name_at(0x1000), "of the first game");
    file = freopen(path, "w", file);
    fputs("2000 10 second\n", file);
    assert_string_equal(name_at(0x2000), "second");
    file = freopen(path, "w", file);
    fputs("1000 10 third\n2000 10 which is longer\n", file);
    assert_string_equal(name_at(0x1000), "third");
    assert_int_equal(map.bad_line_count, 0);
}

static void a_link_is_refused(void **state)
{
    (void)state;
    char link[sizeof path + 8];
    snprintf(link, sizeof link, "%s.link", path);
    fputs("1000 10 elsewhere\n", file);
    begin_look();
    assert_int_equal(symlink(path, link), 0);
    perf_map_update(&map, link, &look, &blocks);
    unlink(link);
    assert_int_equal(map.file.refusal, NAME_FILE_FOREIGN);
    assert_int_equal(blocks.all.count, 0);
}

static void a_line_replaces_another_from_when_it_appears(void **state)
{
    (void)state;
    fputs("1000 10 old\n", file);
    read_map();
    read_map();
    fputs("1000 10 new\n", file);
    uint64_t written_ns = read_map();
    assert_string_equal(name_then(0x1000, 0), "old");
    assert_string_equal(name_then(0x1000, written_ns - 1), "old");
    assert_string_equal(name_then(0x1000, written_ns), "new");
}

static void a_buffered_line_is_in_doubt_since_the_flush_before(void **state)
{
    (void)state;
    fputs("1000 10 old\n", file);
    read_map();
    fputs("2000 10 other\n", file);
    uint64_t before_ns = read_map();
    read_map();
    fputs("1000 10 new\n1000 10 newer\n2000 10 other\n3000 10 cut", file);
    uint64_t flushed_ns = read_map();
    assert_string_equal(name_then(0x1000, before_ns - 1), "old");
    assert_string_equal(name_then(0x1000, before_ns), "newer or new or others");
    assert_string_equal(name_then(0x2000, before_ns), "other");
    assert_string_equal(name_then(0x1000, flushed_ns), "newer");
}

static void what_is_unflushed_counts_once(void **state)
{
    (void)state;
    fputs("1000 10 fir", file);
    unflushed = "st\n2000 10 second\n";
    assert_string_equal(name_at(0x1000), "first");
    fputs(unflushed, file);
    assert_string_equal(name_at(0x2000), "second");
    unflushed = "3000 10 third\n";
    assert_string_equal(name_at(0x3000), "third");
    assert_int_equal(blocks.all.count, 3);
    assert_int_equal(map.bad_line_count, 0);
}

static void put_dump_header(uint32_t flags)
{
    fwrite((uint32_t[12]){0x4A695444, 1, 48, [8] = flags}, 48, 1, file);
}

static void put_record(uint32_t kind, uint64_t time_ns, const uint64_t *fields, size_t count,
                       const char *name)
{
    size_t rest = name ? strlen(name) + 1 + 500 : 0;
    fwrite((uint32_t[]){kind, (uint32_t)(16 + 8 * count + rest)}, 8, 1, file);
    fwrite(&time_ns, 8, 1, file);
    fwrite(fields, 8, count, file);
    if (name)
        fprintf(file, "%s%c%500s", name, 0, "code");
}

static void put_load(uint64_t time_ns, uint64_t address, const char *name)
{
    put_record(0, time_ns, (uint64_t[]){0, address, address, 500, 1}, 5, name);
}

static uint64_t read_dump(void)
{
    begin_look();
    jitdump_update(&dump, path, &look, &blocks);
    return look.previous_ns;
}

static void a_jitdump_dates_loads_and_moves_by_their_timestamps(void **state)
{
    (void)state;
    uint64_t start_ns = look.process_start_ns;
    put_dump_header(0);
    put_load(start_ns + 10, 0x1000, "moved");
    put_record(2, start_ns + 15, (uint64_t[]){0x1000, 0}, 2, "debug information");
    put_record(1, start_ns + 20, (uint64_t[]){0, 0x5000, 0x1000, 0x5000, 500, 1}, 6, NULL);
    put_load(start_ns + 30, 0x1000, "in its place");
    read_dump();
    assert_string_equal(name_then(0x1000 + 499, start_ns + 29), "moved");
    assert_string_equal(name_then(0x1000 + 499, start_ns + 30), "in its place");
    assert_string_equal(name_then(0x1000 + 500, start_ns + 30), "");
    assert_string_equal(name_then(0x5000, start_ns + 30), "moved");
    assert_null(dump.problem);
}

static void timestamps_of_another_clock_are_not_believed(void **state)
{
    (void)state;
    put_dump_header(0);
    put_load(1, 0x1000, "by a counter");
    read_dump();
    put_load(2, 0x1000, "second");
    uint64_t second_ns = read_dump();
    put_load(os_unix_time_ns(), 0x1000, "by the time of day");
    uint64_t third_ns = read_dump();
    assert_string_equal(name_then(0x1000, second_ns - 1), "by a counter");
    assert_string_equal(name_then(0x1000, third_ns - 1), "second");
    assert_string_equal(name_then(0x1000, third_ns), "by the time of day");
}

static void a_damaged_jitdump_keeps_its_sound_records_and_says_why(void **state)
{
    (void)state;
    fprintf(file, "%100s", "some text");
    read_dump();
    assert_non_null(strstr(dump.problem, "does not begin as a jitdump"));

    file = freopen(path, "w", file);
    put_dump_header(1);
    put_record(0, 0, (uint64_t[]){0}, 1, NULL);
    put_load(0, 0x1000, "sound");
    read_dump();
    assert_non_null(strstr(dump.problem, "malformed"));
    fwrite((uint32_t[4]){0, 15}, 16, 1, file);
    put_load(0, 0x1000, "beyond");
    read_dump();
    assert_non_null(strstr(dump.problem, "shorter than its header"));
    assert_string_equal(name_then(0x1000, look.now_ns), "sound");
}

static void an_answer_holds_for_the_time_that_it_says(void **state)
{
    (void)state;
    uint64_t seed = 7;
    for (int i = 0; i < 40; i++) {
        uint64_t earliest_ns = unit_random(&seed) % 100;
        code_blocks_add(&blocks, unit_random(&seed) % 300, 1 + unit_random(&seed) % 40,
                        (char[]){(char)('a' + i % 5), 0},
                        (struct code_time){earliest_ns, earliest_ns + unit_random(&seed) % 30});
    }
    for (int round = 0; round < 1000; round++) {
        struct code_query query = {unit_random(&seed) % 340, unit_random(&seed) % 130,
                                   unit_random(&seed) % 20, round % 2 ? "older" : NULL};
        struct code_name name, later;
        code_blocks_name(&blocks, &query, &name);
        assert_in_range(query.time_ns, name.from_ns, name.until_ns - 1);
        for (query.time_ns = name.from_ns; query.time_ns < MIN(name.until_ns, 130);
             query.time_ns++) {
            code_blocks_name(&blocks, &query, &later);
            assert_string_equal(later.text, name.text);
        }
    }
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
        TEST(a_link_is_refused),
        TEST(a_line_replaces_another_from_when_it_appears),
        TEST(a_buffered_line_is_in_doubt_since_the_flush_before),
        TEST(what_is_unflushed_counts_once),
        TEST(a_jitdump_dates_loads_and_moves_by_their_timestamps),
        TEST(timestamps_of_another_clock_are_not_believed),
        TEST(a_damaged_jitdump_keeps_its_sound_records_and_says_why),
        TEST(an_answer_holds_for_the_time_that_it_says),
    };
    close(mkstemp(path));
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    unlink(path);
    return failures;
}
