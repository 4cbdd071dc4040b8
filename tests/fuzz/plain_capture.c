/*
 * usage: plain-capture IN OUT
 *
 * Writes the records of a file of pages in a row. Inside a page, any change would fail its check.
 */
#include <err.h>
#include <stdio.h>

#include "common/capture/encode.h"
#include "common/capture/reader.h"

int main(int argc, char **argv)
{
    struct capture_reader reader;
    if (argc != 3 || capture_reader_open(&reader, argv[1]) != CAPTURE_OK)
        errx(2, "usage: plain-capture IN OUT");
    FILE *out = fopen(argv[2], "wb");
    if (!out)
        err(1, "%s", argv[2]);

    static uint8_t bytes[CAPTURE_MAX_ENCODED_SIZE];
    capture_encode_header(bytes);
    fwrite(bytes, 1, CAPTURE_HEADER_SIZE, out);
    for (struct record record; capture_reader_next(&reader, &record) == CAPTURE_OK;)
        fwrite(bytes, 1,
               capture_encode(bytes, sizeof bytes, record.kind, record_copy_code, &record), out);
    capture_reader_close(&reader);
    return fclose(out) != 0;
}
