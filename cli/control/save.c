#include "cli/control/save.h"

#include <errno.h>
#include <string.h>

#include "cli/captures/captures.h"
#include "cli/ui/messages.h"
#include "common/capture/encode.h"
#include "common/capture/reader.h"
#include "common/capture/records_cpu.h"
#include "common/capture/records_flight.h"
#include "common/capture/records_run.h"
#include "common/os/file.h"

struct copy {
    const char *path;
    os_output output;
    uint8_t bytes[16 * CAPTURE_MAX_ENCODED_SIZE];
    size_t size;
    uint64_t covered_ns;
    bool has_end;
};

static void flush(struct copy *copy)
{
    if (!os_output_write(&copy->output, copy->path, copy->bytes, copy->size)) {
        const char *cause = strerror(errno);
        os_remove(copy->path);
        fail("cannot write %s: %s", copy->path, cause);
    }
    copy->size = 0;
}

static void add(struct copy *copy, uint32_t kind, record_coder *coder, const void *record)
{
    if (sizeof copy->bytes - copy->size < CAPTURE_MAX_ENCODED_SIZE)
        flush(copy);
    copy->size +=
        capture_encode(copy->bytes + copy->size, CAPTURE_MAX_ENCODED_SIZE, kind, coder, record);
}

static void copy_record(struct copy *copy, const struct record *record)
{
    struct slice_record slice;
    struct gap_record gap;
    if (record->kind == RECORD_SLICE && record_decode(record, slice_record_code, &slice))
        copy->covered_ns = slice.end_ns;
    if (record->kind == RECORD_GAP && record_decode(record, gap_record_code, &gap))
        copy->covered_ns = gap.start_ns + gap.duration_ns;
    copy->has_end |= record->kind == RECORD_END;
    if (record->kind != RECORD_PRUNABLE)
        add(copy, record->kind, record_copy_code, record);
}

void save_capture(const char *capture_path, const char *out_path)
{
    static struct copy copy;
    struct capture_reader reader;
    const char *name = capture_name(capture_path);
    bool is_running = os_file_kind_of(capture_path) == OS_FILE_REGULAR &&
                      os_file_lock_state(capture_path) == OS_FILE_LOCKED;
    enum capture_status status = capture_open(&reader, capture_path);
    if (status != CAPTURE_OK)
        fail("%s: %s", name, capture_status_text(status));
    copy = (struct copy){out_path, .size = CAPTURE_HEADER_SIZE};
    if (!os_output_open(&copy.output, out_path, OS_OUTPUT_NEW))
        fail("cannot create %s: %s", out_path, strerror(errno));

    capture_encode_header(copy.bytes);
    struct record record;
    while ((status = capture_reader_next(&reader, &record)) == CAPTURE_OK)
        copy_record(&copy, &record);
    if (status == CAPTURE_UNREADABLE) {
        const char *cause = strerror(errno);
        os_remove(out_path);
        fail("%s: %s", name, cause);
    }
    if (status != CAPTURE_NO_MORE)
        tell("%s: %s. The copy lacks the rest of the file.", name, capture_status_text(status));
    /* The copy of a capture that was cut off is cut off too, and its report must say so. */
    if (is_running && !copy.has_end && status == CAPTURE_NO_MORE)
        add(&copy, RECORD_END, end_record_code, &(struct end_record){copy.covered_ns, END_SAVED});
    flush(&copy);
    os_output_close(&copy.output);
    capture_reader_close(&reader);
}
