#include "cli/export/trace/perfetto/packets.h"

#include <zlib.h>

#include "cli/export/trace/perfetto/fields.h"
#include "common/util/checked_alloc.h"

enum {
    /* Perfetto asks for compressed packets of under 512 KB. */
    BATCH_SIZE = 400 << 10,
};

static void write_batch(struct packets *packets)
{
    byte_array *out = &packets->compressed;
    size_t packet = protobuf_begin(out, TRACE_PACKET);
    size_t batch = protobuf_begin(out, PACKET_COMPRESSED_PACKETS);
    uLongf size = compressBound((uLong)packets->bytes.count);
    CHECK_ALLOC(ARRAY_RESERVE(out, out->count + size));
    CHECK_ALLOC(compress2(out->items + out->count, &size, packets->bytes.items,
                          (uLong)packets->bytes.count, Z_DEFAULT_COMPRESSION) == Z_OK);
    out->count += size;
    protobuf_end(out, batch);
    protobuf_end(out, packet);
    fwrite(out->items, 1, out->count, packets->out);
    packets->bytes.count = out->count = 0;
}

void packets_begin(struct packets *packets)
{
    packets->open = protobuf_begin(&packets->bytes, TRACE_PACKET);
}

void packets_end(struct packets *packets)
{
    protobuf_end(&packets->bytes, packets->open);
    if (packets->bytes.count >= BATCH_SIZE)
        write_batch(packets);
}

/* Both clocks read 0 as the capture starts. */
static void put_clocks(byte_array *bytes, uint32_t unit_ns)
{
    size_t snapshot = protobuf_begin(bytes, PACKET_CLOCK_SNAPSHOT);
    size_t clock = protobuf_begin(bytes, SNAPSHOT_CLOCKS);
    protobuf_number(bytes, SNAPSHOT_CLOCK_ID, BOOT_CLOCK);
    protobuf_number(bytes, SNAPSHOT_CLOCK_TIMESTAMP, 0);
    protobuf_end(bytes, clock);

    clock = protobuf_begin(bytes, SNAPSHOT_CLOCKS);
    protobuf_number(bytes, SNAPSHOT_CLOCK_ID, SEQUENCE_CLOCK);
    protobuf_number(bytes, SNAPSHOT_CLOCK_TIMESTAMP, 0);
    protobuf_number(bytes, SNAPSHOT_CLOCK_IS_INCREMENTAL, true);
    protobuf_number(bytes, SNAPSHOT_CLOCK_UNIT_NS, unit_ns);
    protobuf_end(bytes, clock);
    protobuf_number(bytes, SNAPSHOT_PRIMARY_CLOCK, BOOT_CLOCK);
    protobuf_end(bytes, snapshot);
}

size_t packets_begin_sequence(struct packets *packets, struct sequence *sequence, uint32_t unit_ns)
{
    byte_array *bytes = &packets->bytes;
    *sequence = (struct sequence){++packets->sequence_count, unit_ns};
    packets_begin(packets);
    protobuf_number(bytes, PACKET_SEQUENCE_ID, sequence->id);
    protobuf_number(bytes, PACKET_SEQUENCE_FLAGS, SEQUENCE_STATE_CLEARED);
    put_clocks(bytes, unit_ns);
    size_t defaults = protobuf_begin(bytes, PACKET_DEFAULTS);
    protobuf_number(bytes, DEFAULTS_CLOCK_ID, SEQUENCE_CLOCK);
    return defaults;
}

void packets_begin_in(struct packets *packets, const struct sequence *sequence)
{
    packets_begin(packets);
    protobuf_number(&packets->bytes, PACKET_SEQUENCE_ID, sequence->id);
    protobuf_number(&packets->bytes, PACKET_SEQUENCE_FLAGS, SEQUENCE_NEEDS_STATE);
}

void packets_begin_at(struct packets *packets, struct sequence *sequence, uint64_t time_ns)
{
    packets_begin_in(packets, sequence);

    /* The sequence's clock cannot go back. */
    if (time_ns < sequence->time_ns) {
        protobuf_number(&packets->bytes, PACKET_CLOCK_ID, BOOT_CLOCK);
        protobuf_number(&packets->bytes, PACKET_TIMESTAMP, time_ns);
        return;
    }
    uint64_t units = (time_ns - sequence->time_ns) / sequence->unit_ns;
    sequence->time_ns += units * sequence->unit_ns;
    protobuf_number(&packets->bytes, PACKET_TIMESTAMP, units);
}

void put_interned_text(byte_array *bytes, uint32_t field, uint32_t iid, const char *text)
{
    size_t entry = protobuf_begin(bytes, field);
    protobuf_number(bytes, ENTRY_IID, iid);
    protobuf_string(bytes, ENTRY_TEXT, text);
    protobuf_end(bytes, entry);
}

void packets_finish(struct packets *packets)
{
    if (packets->bytes.count > 0)
        write_batch(packets);
    ARRAY_FINISH(&packets->bytes);
    ARRAY_FINISH(&packets->compressed);
}
