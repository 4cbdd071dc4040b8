#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "common/capture/encode.h"
#include "common/capture/reader.h"
#include "common/capture/records_cpu.h"
#include "common/capture/records_gpu.h"
#include "common/capture/records_run.h"
#include "tests/support/unit.h"

struct memory_file {
    int fd;
    char path[32];
};

static struct memory_file file_with(const void *bytes, size_t size)
{
    struct memory_file file = {memfd_create("capture", 0)};
    snprintf(file.path, sizeof file.path, "/proc/self/fd/%d", file.fd);
    assert_int_equal(write(file.fd, bytes, size), size);
    return file;
}

static struct record record_in(uint8_t *bytes, size_t size)
{
    struct record record = {.fields = {bytes, bytes + size}};
    uint64_t length = 0;
    codec_u32(&record.fields, &record.kind);
    codec_u64(&record.fields, &length);
    assert_int_equal(length, record.fields.end - record.fields.position);
    return record;
}

static uint64_t any_time(uint64_t *seed)
{
    uint64_t shift = unit_random(seed) % 64;
    return unit_random(seed) % CAPTURE_TIME_LIMIT_NS >> shift;
}

static void spans_of_any_time_come_back(void **state)
{
    (void)state;
    uint64_t seed = 3;
    for (int round = 0; round < 200; round++) {
        struct gpu_spans_record sent = {7, .span_count = round % (GPU_SPANS_MAX + 1)}, received;
        sent.submit_ns = any_time(&seed);
        for (uint32_t i = 0; i < sent.span_count; i++) {
            sent.spans[i] = (struct gpu_span){i, i % GPU_SPAN_KIND_COUNT, any_time(&seed)};
            sent.spans[i].duration_ns = any_time(&seed);
        }
        uint8_t bytes[CAPTURE_MAX_ENCODED_SIZE];
        struct record record =
            record_in(bytes, capture_encode(bytes, sizeof bytes, RECORD_GPU_SPANS,
                                            gpu_spans_record_code, &sent));
        assert_true(record_decode(&record, gpu_spans_record_code, &received));
        assert_int_equal(received.span_count, sent.span_count);
        assert_int_equal(memcmp(received.spans, sent.spans, sent.span_count * sizeof *sent.spans),
                         0);
    }
}

static void the_bytes_of_a_frame_are_as_documented(void **state)
{
    (void)state;
    uint8_t bytes[64];
    struct frame_record frame = {1, 300, 128, NOT_MEASURED, 2};
    const uint8_t expected[] = {21, 7, 1, 0xac, 0x02, 0x80, 0x01, 0, 2};
    assert_int_equal(capture_encode(bytes, sizeof bytes, RECORD_FRAME, frame_record_code, &frame),
                     sizeof expected);
    assert_memory_equal(bytes, expected, sizeof expected);
    assert_int_equal(capture_encode(bytes, 10, RECORD_FRAME, frame_record_code, &frame), 0);
}

static void a_record_may_be_longer_but_not_shorter_than_expected(void **state)
{
    (void)state;
    uint8_t fields[] = {5, 'h', 'i', 0, 99};
    for (size_t size = 0; size <= sizeof fields; size++) {
        struct record record = {RECORD_NAME, {fields, fields + size}};
        struct name_record name;
        assert_int_equal(record_decode(&record, name_record_code, &name), size >= 4);
        assert_string_equal(name.text, size >= 4 ? "hi" : "");
    }
}

static void a_count_past_its_limit_is_refused(void **state)
{
    (void)state;
    static uint8_t fields[4000] = {1, 1, 1, 0x81, 0x01};
    struct record record = {RECORD_GPU_SPANS, {fields, fields + sizeof fields}};
    struct gpu_spans_record work;
    assert_false(record_decode(&record, gpu_spans_record_code, &work));
    assert_int_equal(work.span_count, 0);
}

static void a_reader_follows_a_file_that_grows_byte_by_byte(void **state)
{
    (void)state;
    uint8_t bytes[1024];
    size_t size = CAPTURE_HEADER_SIZE, ends[20];
    capture_encode_header(bytes);
    for (uint32_t i = 0; i < COUNT_OF(ends); i++)
        ends[i] = size += capture_encode(bytes + size, sizeof bytes - size, 100 + 10 * i,
                                         name_record_code, &(struct name_record){i, "label"});

    struct memory_file file = file_with(bytes, CAPTURE_HEADER_SIZE);
    struct capture_reader reader;
    assert_int_equal(capture_reader_open(&reader, file.path), CAPTURE_OK);
    size_t seen = 0;
    for (size_t written = CAPTURE_HEADER_SIZE; written < size;) {
        assert_int_equal(write(file.fd, &bytes[written++], 1), 1);
        struct record record;
        bool whole = written == ends[seen];
        assert_int_equal(capture_reader_next(&reader, &record),
                         whole ? CAPTURE_OK : CAPTURE_NO_MORE);
        if (whole)
            assert_int_equal(record.kind, 100 + 10 * seen++);
    }
    assert_int_equal(seen, COUNT_OF(ends));
    capture_reader_close(&reader);
    close(file.fd);
}

static void each_kind_of_wrong_file_is_told_apart(void **state)
{
    (void)state;
    static const struct {
        const char *bytes;
        size_t size;
        enum capture_status status;
    } cases[] = {
        {"", 0, CAPTURE_EMPTY},
        {"DRAWPROF\1", 9, CAPTURE_EMPTY},
        {"hi", 2, CAPTURE_FOREIGN},
        {"DRAWPROF\3\0\0\0", 12, CAPTURE_NEWER},
        {"DRAWPROF\1\0\0\0\0\0\0\0", 16, CAPTURE_DAMAGED},
        {"DRAWPROF\1\0\0\0\1\xff\xff\xff\x7f", 17, CAPTURE_DAMAGED},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct memory_file file = file_with(cases[i].bytes, cases[i].size);
        struct capture_reader reader;
        struct record record;
        enum capture_status status = capture_reader_open(&reader, file.path);
        if (status == CAPTURE_OK) {
            status = capture_reader_next(&reader, &record);
            capture_reader_close(&reader);
        }
        assert_int_equal(status, cases[i].status);
        close(file.fd);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(spans_of_any_time_come_back),
        cmocka_unit_test(the_bytes_of_a_frame_are_as_documented),
        cmocka_unit_test(a_record_may_be_longer_but_not_shorter_than_expected),
        cmocka_unit_test(a_count_past_its_limit_is_refused),
        cmocka_unit_test(a_reader_follows_a_file_that_grows_byte_by_byte),
        cmocka_unit_test(each_kind_of_wrong_file_is_told_apart),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
