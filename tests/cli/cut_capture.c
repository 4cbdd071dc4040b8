/* usage: cut-capture FILE. Tests the real capture FILE cut at every byte. */
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/sendfile.h>
#include <unistd.h>

#include "cli/captures/capture_load.h"
#include "cli/report/json.h"
#include "cli/report/text.h"
#include "tests/support/unit.h"

static const char *original;

/* Returns where its last whole record ends. */
static uint64_t read_records(const char *path)
{
    struct capture_reader reader;
    struct record record;
    enum capture_status status = capture_reader_open(&reader, path);
    assert_int_equal(status, CAPTURE_OK);
    while (status == CAPTURE_OK)
        status = capture_reader_next(&reader, &record);
    assert_int_equal(status, CAPTURE_NO_MORE);
    uint64_t end = reader.offset;
    capture_reader_close(&reader);
    return end;
}

static void check_report(const char *path)
{
    struct profile profile;
    assert_true(capture_try_load(&profile, path, &WHOLE_CAPTURE));
    assert_int_equal(profile.malformed_records, 0);

    char *text;
    size_t size;
    struct printer printer = {open_memstream(&text, &size)};
    report_text(&profile, &printer);
    fclose(printer.out);
    assert_non_null(strstr(text, "The capture is cut off"));
    free(text);

    json_t *report = report_json(&profile, true);
    assert_true(json_is_false(json_object_get(report, "complete")));
    json_decref(report);
    profile_finish(&profile);
}

/* The analysis gets only whole records, so one report serves for all cuts within a record. */
static void a_capture_cut_after_its_header_opens_and_one_cut_within_is_empty(void **state)
{
    (void)state;
    int from = open(original, O_RDONLY), fd = memfd_create("capture", 0);
    ssize_t whole_size = sendfile(fd, from, NULL, 1 << 30);
    assert_true(whole_size > 10000);
    char path[32];
    snprintf(path, sizeof path, "/proc/self/fd/%d", fd);

    uint64_t last_end = (uint64_t)whole_size;
    for (uint64_t size = last_end; size-- > 0;) {
        assert_int_equal(ftruncate(fd, (off_t)size), 0);
        if (size < CAPTURE_HEADER_SIZE) {
            assert_int_equal(capture_reader_open(&(struct capture_reader){0}, path), CAPTURE_EMPTY);
        } else if (size < last_end) {
            last_end = read_records(path);
            assert_true(last_end <= size);
            check_report(path);
        } else {
            assert_int_equal(read_records(path), last_end);
        }
    }
    close(fd);
    close(from);
}

int main(int argc, char **argv)
{
    original = argc == 2 ? argv[1] : "";
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_capture_cut_after_its_header_opens_and_one_cut_within_is_empty),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
