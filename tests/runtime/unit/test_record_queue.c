/* What becomes of definitions while the writer is held up. */
#include <stdio.h>
#include <string.h>

#include "common/capture/records_run.h"
#include "runtime/gpu/gpu_spans.h"
#include "runtime/gpu/pipelines.h"
#include "runtime/process/log.h"
#include "runtime/process/names.h"
#include "runtime/process/record_queue.h"
#include "tests/support/unit.h"

static unsigned counts_by_kind[RECORD_FIRST_OF_SAMPLER];
static uint32_t named_id;
static char named_text[64];

static void count_records(const uint8_t *bytes, size_t size)
{
    struct codec records = {(uint8_t *)bytes, (uint8_t *)bytes + size};
    while (records.position < records.end) {
        uint32_t kind = 0;
        uint64_t length = 0;
        codec_u32(&records, &kind);
        codec_u64(&records, &length);
        assert_false(records.failed);
        counts_by_kind[kind]++;
        if (kind == RECORD_NAME) {
            struct name_record name;
            name_record_code(&(struct codec){records.position, records.position + length}, &name);
            named_id = name.id;
            snprintf(named_text, sizeof named_text, "%s", name.text);
        }
        records.position += length;
    }
}

static int fill_queue(void **state)
{
    (void)state;
    while (record_queue_send_definition(RECORD_END, end_record_code, &(struct end_record){0}))
        ;
    memset(counts_by_kind, 0, sizeof counts_by_kind);
    return record_queue_take_dropped() != 1;
}

static void a_label_that_meets_a_full_queue_is_still_defined_once(void **state)
{
    (void)state;
    uint32_t id = names_add_label("shadows");
    record_queue_drain(count_records);
    assert_int_equal(names_add_label("shadows"), id);
    record_queue_drain(count_records);

    assert_int_equal(counts_by_kind[RECORD_NAME], 1);
    assert_int_equal(named_id, id);
    assert_string_equal(named_text, "shadows");
    assert_int_equal(record_queue_take_dropped(), 0);
}

static void so_are_queues_pipelines_and_notes(void **state)
{
    (void)state;
    gpu_queue_announce((struct gpu_queue_record){.name = "graphics", .device = "GPU"});
    pipelines_created(&(struct pipeline_record){.hash = 1});
    log_note("a limit");
    record_queue_drain(count_records);

    assert_int_equal(counts_by_kind[RECORD_GPU_QUEUE], 1);
    assert_int_equal(counts_by_kind[RECORD_PIPELINE], 1);
    assert_int_equal(counts_by_kind[RECORD_NOTE], 1);
}

static void what_waits_is_bounded_and_the_rest_is_counted(void **state)
{
    (void)state;
    enum {
        NOTES = 10000
    };
    static char text[4000];
    memset(text, 'x', sizeof text - 1);
    for (int i = 0; i < NOTES; i++)
        record_queue_send_once(RECORD_NOTE, note_record_code, &(struct note_record){text});
    record_queue_drain(count_records);

    assert_in_range(counts_by_kind[RECORD_NOTE] * sizeof text, 15 << 20, 17 << 20);
    assert_int_equal(counts_by_kind[RECORD_NOTE] + record_queue_take_dropped(), NOTES);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup(a_label_that_meets_a_full_queue_is_still_defined_once, fill_queue),
        cmocka_unit_test_setup(so_are_queues_pipelines_and_notes, fill_queue),
        cmocka_unit_test_setup(what_waits_is_bounded_and_the_rest_is_counted, fill_queue),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
