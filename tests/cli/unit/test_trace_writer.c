#include "tests/support/unit.h"

#include <stdlib.h>

#include "cli/export/trace/trace_writer.h"
#include "cli/ui/json.h"
#include "common/capture/format.h"
#include "common/util/macros.h"

struct written {
    json_int_t lane;
    double start_us, end_us;
};

typedef ARRAY(struct written) written_list;

static int compare_outer_first(const void *a, const void *b)
{
    const struct written *first = a, *second = b;
    return first->lane != second->lane           ? COMPARE(first->lane, second->lane)
           : first->start_us != second->start_us ? COMPARE(first->start_us, second->start_us)
                                                 : COMPARE(second->end_us, first->end_us);
}

/* Writes the slices to one track and reads them back as a viewer would. */
static written_list write_and_read(const struct trace_slice *slices, size_t count)
{
    FILE *file = tmpfile();
    struct trace_writer writer;
    trace_writer_init(&writer, &trace_json, file, &(struct trace_process){"program", 1});
    uint32_t track = trace_writer_thread(&writer, "thread", 7);
    for (size_t i = 0; i < count; i++)
        trace_writer_slice(&writer, (struct trace_slice){track, "slice", "test", slices[i].start_ns,
                                                         slices[i].end_ns, NOT_MEASURED,
                                                         slices[i].slack_ns});
    assert_int_equal(trace_writer_finish(&writer), 0);
    assert_int_equal(fseek(file, 0, SEEK_SET), 0);
    json_t *document = json_loadf(file, 0, NULL), *event;
    assert_non_null(document);
    fclose(file);

    written_list list = {0};
    size_t index;
    json_array_foreach(json_object_get(document, "traceEvents"), index, event)
    {
        struct written slice;
        if (json_unpack(event, "{sI sF sF}", "tid", &slice.lane, "ts", &slice.start_us, "dur",
                        &slice.end_us) == 0) {
            slice.end_us += slice.start_us;
            assert_true(ARRAY_PUSH(&list, slice));
        }
    }
    json_decref(document);
    assert_int_equal(list.count, count);
    ARRAY_SORT(&list, compare_outer_first);
    return list;
}

static void a_small_overlap_is_cut_and_a_large_one_gets_a_lane(void **state)
{
    (void)state;
    const struct trace_slice slices[] = {
        {.start_ns = 50000, .end_ns = 101000, .slack_ns = 2000},
        {.start_ns = 0, .end_ns = 100000},
        {.start_ns = 99000, .end_ns = 200000, .slack_ns = 2000},
        {.start_ns = 150000, .end_ns = 300000},
    };
    const struct written expected[] = {{7, 0, 100}, {7, 50, 100}, {7, 100, 200}};
    written_list list = write_and_read(slices, COUNT_OF(slices));
    assert_memory_equal(list.items, expected, sizeof expected);
    assert_true(list.items[3].lane != 7 && list.items[3].start_us == 150 &&
                list.items[3].end_us == 300);
    ARRAY_FINISH(&list);
}

static void slices_past_a_depth_of_128_get_a_lane(void **state)
{
    (void)state;
    struct trace_slice slices[130];
    for (uint64_t i = 0; i < COUNT_OF(slices); i++)
        slices[i] = (struct trace_slice){.start_ns = i * 1000, .end_ns = (1000 - i) * 1000};
    written_list list = write_and_read(slices, COUNT_OF(slices));
    ARRAY_FOR_EACH (slice, &list)
        assert_int_equal(slice->lane == 7, slice->start_us < 128);
    ARRAY_FINISH(&list);
}

static void slices_nest_however_they_come_and_beyond_the_buffer(void **state)
{
    (void)state;
    enum {
        COUNT = 80000
    };
    struct trace_slice *slices = calloc(COUNT, sizeof *slices);
    uint64_t seed = 1;
    for (uint64_t i = 0; i < COUNT; i++) {
        uint64_t end_ns = (i + 1) * 10007 + unit_random(&seed) % 30000;
        uint64_t length_ns = unit_random(&seed) % (i % 9973 == 0 ? end_ns : 40000);
        slices[i] = (struct trace_slice){.start_ns = subtract_or_zero(end_ns, length_ns),
                                         .end_ns = end_ns,
                                         .slack_ns = i % 2 * 3000};
    }
    written_list list = write_and_read(slices, COUNT);
    ARRAY(struct written) open = {0};
    ARRAY_FOR_EACH (slice, &list) {
        while (open.count && (open.items[open.count - 1].lane != slice->lane ||
                              open.items[open.count - 1].end_us <= slice->start_us))
            open.count--;
        assert_true(slice->end_us > slice->start_us);
        assert_true(open.count == 0 || slice->end_us <= open.items[open.count - 1].end_us);
        assert_true(ARRAY_PUSH(&open, *slice));
    }
    ARRAY_FINISH(&open);
    ARRAY_FINISH(&list);
    free(slices);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_small_overlap_is_cut_and_a_large_one_gets_a_lane),
        cmocka_unit_test(slices_past_a_depth_of_128_get_a_lane),
        cmocka_unit_test(slices_nest_however_they_come_and_beyond_the_buffer),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
