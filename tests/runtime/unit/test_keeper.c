/* What a capture with --keep holds, as its reader finds it: at the end, while it grows, and cut. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "common/capture/reader.h"
#include "common/capture/records_flight.h"
#include "common/capture/records_run.h"
#include "common/capture/records_sample.h"
#include "runtime/recorder/keep/keeper.h"
#include "tests/support/unit.h"

enum {
    FRAME_MS = 20,
    SLICE_MS = 200,
    LONGEST_S = 1000,
    THREAD = 7,
};

/* What a reader has found. It fails on a record that contradicts those before it. */
struct reading {
    struct capture_reader reader;
    uint64_t covered_ns, recorded_ns, last_frame;
    bool has_thread, has_end;
    unsigned seconds, marks;
    uint64_t numbering, samples;
    bool has_frame_at[LONGEST_S * 10]; /* by the tenth of a second in which it ends */
};

static struct {
    char path[32];
    int file;
    struct keeper keeper;
    uint64_t size_limit, now_ns, slice_end_ns, frame;
    uint64_t numbering;
    bool renumbers;
    void (*after_write)(void);
    unsigned short seed[3];
} run;

static struct reading *open_reading(void)
{
    struct reading *reading = calloc(1, sizeof *reading);
    assert_int_equal(capture_reader_open(&reading->reader, run.path), CAPTURE_OK);
    return reading;
}

static void take_record(struct reading *reading, const struct record *record)
{
    union {
        struct frame_record frame;
        struct slice_record slice;
        struct gap_record gap;
        struct module_record module;
        struct samples_record samples;
    } as;
    if (record->kind == RECORD_FRAME) {
        assert_true(record_decode(record, frame_record_code, &as));
        assert_true(reading->has_thread && as.frame.index >= reading->last_frame);
        reading->last_frame = as.frame.index;
        reading->has_frame_at[as.frame.end_ns / (100 * NS_PER_MS)] = true;
    } else if (record->kind == RECORD_SLICE) {
        assert_true(record_decode(record, slice_record_code, &as));
        assert_int_equal(as.slice.end_ns, reading->covered_ns + SLICE_MS * NS_PER_MS);
        reading->recorded_ns += SLICE_MS * NS_PER_MS;
        reading->covered_ns = as.slice.end_ns;
    } else if (record->kind == RECORD_GAP) {
        assert_true(record_decode(record, gap_record_code, &as));
        assert_int_equal(as.gap.start_ns, reading->covered_ns);
        reading->covered_ns += as.gap.duration_ns;
    } else if (record->kind == RECORD_MODULE) {
        assert_true(record_decode(record, module_record_code, &as));
        if (as.module.id == 1)
            reading->numbering = strtoull(as.module.path, NULL, 10);
    } else if (record->kind == RECORD_SAMPLES) {
        assert_true(record_decode(record, samples_record_code, &as));
        assert_int_equal(as.samples.samples[0].leaf, reading->numbering);
        reading->samples += as.samples.count;
    }
    reading->has_thread |= record->kind == RECORD_THREAD;
    reading->has_end |= record->kind == RECORD_END;
    reading->seconds += record->kind == RECORD_SECOND;
    reading->marks += record->kind == RECORD_MARK;
}

static struct reading *read_on(struct reading *reading)
{
    struct record record;
    enum capture_status status;
    while ((status = capture_reader_next(&reading->reader, &record)) == CAPTURE_OK)
        take_record(reading, &record);
    assert_int_equal(status, CAPTURE_NO_MORE);
    return reading;
}

static void close_reading(struct reading *reading)
{
    capture_reader_close(&reading->reader);
    free(reading);
}

static void write_bytes(void *context, const uint8_t *bytes, size_t size, uint64_t offset)
{
    (void)context;
    assert_true(offset + size <= run.size_limit);
    assert_int_equal(pwrite(run.file, bytes, size, (off_t)offset), size);
    if (run.after_write)
        run.after_write();
}

static void ask_renumbering(void)
{
    run.renumbers = true;
}

static void begin(unsigned keep_s, unsigned size_kb)
{
    memset(&run, 0, sizeof run);
    strcpy(run.path, "/tmp/keeper-XXXXXX");
    run.file = mkstemp(run.path);
    run.size_limit = size_kb * UINT64_C(1024);
    run.renumbers = true;
    struct keeper_options options = {keep_s * NS_PER_S, 50 * NS_PER_MS, run.size_limit, write_bytes,
                                     .ask_renumbering = ask_renumbering};
    keeper_init(&run.keeper, &options, (const uint8_t *)"", 0);
}

static void add(uint32_t kind, record_coder *coder, const void *fields)
{
    uint8_t bytes[CAPTURE_MAX_ENCODED_SIZE];
    struct record record;
    assert_true(
        record_parse(&record, bytes, capture_encode(bytes, sizeof bytes, kind, coder, fields)));
    keeper_add(&run.keeper, &record, false);
}

#define ADD(kind, type, ...) add(kind, type##_code, &(struct type){__VA_ARGS__})

/* A sample's leaf tells which numbering it was written under. They come late, as the sampler's. */
static void add_samples(void)
{
    char number[24];
    snprintf(number, sizeof number, "%u", (unsigned)(run.numbering += run.renumbers));
    uint32_t id = run.renumbers ? 1 : 2;
    run.renumbers = false;
    ADD(RECORD_MODULE, module_record, id, number, "0123456789abcdef");
    struct samples_record samples = {20};
    for (uint32_t i = 0; i < samples.count; i++)
        samples.samples[i] = (struct sample){
            1, 10000, subtract_or_zero(run.slice_end_ns / NS_PER_US + i * UINT64_C(10000), 350000),
            .leaf = (uint32_t)run.numbering};
    add(RECORD_SAMPLES, samples_record_code, &samples);
}

static void frame(unsigned ms)
{
    if (run.frame == 0)
        ADD(RECORD_THREAD, thread_record, THREAD, 100, "video");
    run.now_ns += ms * NS_PER_MS;
    while (run.slice_end_ns + SLICE_MS * NS_PER_MS < run.now_ns) {
        run.slice_end_ns += SLICE_MS * NS_PER_MS;
        bool ends_second = run.slice_end_ns % NS_PER_S == 0;
        add_samples();
        if (ends_second)
            ADD(RECORD_SECOND, second_record, run.slice_end_ns, NS_PER_S, 1000 / FRAME_MS);
        ADD(RECORD_SLICE, slice_record, run.slice_end_ns, ends_second);
        keeper_commit(&run.keeper);
        assert_int_equal(run.keeper.state, KEEPER_WRITING);
    }
    ADD(RECORD_FRAME, frame_record, ++run.frame, run.now_ns, ms * NS_PER_MS, 0, THREAD);
}

static void play_until(double seconds)
{
    while ((double)run.now_ns < seconds * NS_PER_S)
        frame(FRAME_MS);
}

static struct reading *end(void)
{
    uint8_t bytes[PAGE_WRITER_END_ROOM];
    keeper_close(&run.keeper, bytes,
                 capture_encode(bytes, sizeof bytes, RECORD_END, end_record_code,
                                &(struct end_record){run.now_ns}));
    struct reading *reading = read_on(open_reading());
    assert_true(reading->has_end);
    assert_int_equal(reading->covered_ns, run.slice_end_ns);
    close(run.file);
    unlink(run.path);
    return reading;
}

static bool holds(const struct reading *reading, double seconds)
{
    return reading->has_frame_at[(int)(seconds * 10)];
}

static void the_recent_past_hitches_and_marks_stay_and_the_rest_goes(void **state)
{
    (void)state;
    begin(10, 10000);
    play_until(20);
    frame(100);
    play_until(50);
    ADD(RECORD_MARK, mark_record, run.now_ns, run.frame, "boss");
    play_until(100.1);
    struct reading *reading = end();
    for (int tenth = 0; tenth < 1000; tenth++) {
        double at = tenth / 10.0 + 0.01;
        if ((at > 19 && at < 21.1) || (at > 45 && at < 51) || at > 90)
            assert_true(holds(reading, at));
        else if (at < 17 || (at > 23 && at < 43) || (at > 53 && at < 88))
            assert_false(holds(reading, at));
    }
    assert_int_equal(reading->seconds, 100);
    assert_int_equal(reading->marks, 1);
    assert_in_range(reading->samples * 10 * NS_PER_MS, reading->recorded_ns - NS_PER_S / 2,
                    reading->recorded_ns + NS_PER_S / 2);
    close_reading(reading);
}

static void a_mark_gets_its_five_seconds_however_little_is_kept(void **state)
{
    (void)state;
    begin(1, 10000);
    play_until(30.5);
    ADD(RECORD_MARK, mark_record, run.now_ns, run.frame, "");
    play_until(60);
    struct reading *reading = end();
    assert_true(holds(reading, 25.5));
    assert_false(holds(reading, 55));
    close_reading(reading);
}

static void a_hitch_right_after_the_start_keeps_the_start(void **state)
{
    (void)state;
    begin(10, 10000);
    ADD(RECORD_THREAD, thread_record, THREAD, 100, "video");
    run.frame = UINT64_MAX;
    frame(5000);
    frame(300);
    play_until(60);
    struct reading *reading = end();
    assert_in_range(reading->recorded_ns / NS_PER_S, 16, 18);
    close_reading(reading);
}

static void at_the_size_limit_the_mildest_hitches_go_first_and_marks_last(void **state)
{
    (void)state;
    enum {
        HITCHES = 60
    };
    unsigned lengths_ms[HITCHES];
    begin(300, 400);
    play_until(6);
    ADD(RECORD_MARK, mark_record, run.now_ns, run.frame, "");
    for (int i = 0; i < HITCHES; i++) {
        play_until(20 + 10 * i);
        frame(lengths_ms[i] = 100 + (unsigned)(i * 37 + 59) % HITCHES * 2);
    }
    play_until(LONGEST_S - 1);
    struct reading *reading = end();

    unsigned mildest_kept = UINT32_MAX, worst_dropped = 0;
    for (int i = 0; i < HITCHES; i++) {
        if (holds(reading, 20 + 10 * i - 0.5))
            mildest_kept = MIN(mildest_kept, lengths_ms[i]);
        else
            worst_dropped = MAX(worst_dropped, lengths_ms[i]);
    }
    assert_in_range(mildest_kept, worst_dropped + 1, 214);
    assert_true(worst_dropped > 0 && holds(reading, 2) && holds(reading, LONGEST_S - 60));
    assert_int_equal(reading->seconds, LONGEST_S - 2);
    close_reading(reading);
}

static void play_at_random_until(double seconds)
{
    while ((double)run.now_ns < seconds * NS_PER_S) {
        double luck = erand48(run.seed);
        frame(luck < 0.003 ? 60 + (unsigned)(luck * 500000) : FRAME_MS);
        if (luck > 0.9995)
            ADD(RECORD_MARK, mark_record, run.now_ns, run.frame, "");
    }
}

static void check_as_if_killed(void)
{
    struct reading *reading = read_on(open_reading());
    assert_true(reading->covered_ns + SLICE_MS * NS_PER_MS >= run.slice_end_ns);
    assert_true(reading->last_frame + SLICE_MS / FRAME_MS >= run.frame);
    close_reading(reading);
}

static void after_any_write_only_the_last_slice_is_missing(void **state)
{
    (void)state;
    begin(8, KEEPER_MIN_SIZE / 1024);
    run.after_write = check_as_if_killed;
    play_at_random_until(120);
    assert_true(run.numbering > 1);
    run.after_write = NULL;
    close_reading(end());
}

static void a_follower_misses_nothing_and_one_that_fell_behind_gets_gaps(void **state)
{
    (void)state;
    begin(8, 100);
    struct reading *follower = open_reading(), *sleeper = open_reading();
    for (int second = 1; second <= 300; second++) {
        play_at_random_until(second);
        assert_int_equal(read_on(follower)->recorded_ns, run.slice_end_ns);
        if (second % 50 == 0)
            assert_int_equal(read_on(sleeper)->covered_ns, run.slice_end_ns);
    }
    assert_true(sleeper->recorded_ns < follower->recorded_ns);
    close_reading(end());
    assert_true(read_on(follower)->has_end);
    close_reading(follower);
    close_reading(sleeper);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_recent_past_hitches_and_marks_stay_and_the_rest_goes),
        cmocka_unit_test(a_mark_gets_its_five_seconds_however_little_is_kept),
        cmocka_unit_test(a_hitch_right_after_the_start_keeps_the_start),
        cmocka_unit_test(at_the_size_limit_the_mildest_hitches_go_first_and_marks_last),
        cmocka_unit_test(after_any_write_only_the_last_slice_is_missing),
        cmocka_unit_test(a_follower_misses_nothing_and_one_that_fell_behind_gets_gaps),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
