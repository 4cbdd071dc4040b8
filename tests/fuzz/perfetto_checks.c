#include "tests/fuzz/perfetto_checks.h"

#include <zlib.h>

#include "cli/export/trace/perfetto/fields.h"
#include "tests/fuzz/fuzz.h"

enum {
    MAX_BATCH_SIZE = 512 << 10
};

struct message {
    const uint8_t *next, *end;
};

struct field {
    uint64_t number, value;
    struct message content;
};

static uint64_t read_varint(struct message *message)
{
    uint64_t value = 0;
    for (int shift = 0;; shift += 7) {
        REQUIRE(message->next < message->end && shift < 64);
        value |= (uint64_t)(*message->next & 0x7f) << shift;
        if (*message->next++ < 0x80)
            return value;
    }
}

static struct field read_field(struct message *message)
{
    uint64_t tag = read_varint(message), type = tag & 7;
    REQUIRE(type <= 2);
    struct field field = {tag >> 3, type == 1 ? 8 : read_varint(message)};
    uint64_t size = type == 0 ? 0 : field.value;
    REQUIRE(size <= (uint64_t)(message->end - message->next));
    field.content = (struct message){message->next, message->next + size};
    message->next += size;
    return field;
}

/* All zero if the message lacks it. */
static struct field find_field(struct message message, uint64_t number)
{
    struct field found = {0};
    while (message.next != message.end) {
        struct field field = read_field(&message);
        found = field.number == number ? field : found;
    }
    return found;
}

/* Returns how many more slices it begins than ends. */
static int64_t check_batch(struct message packed)
{
    static uint8_t bytes[MAX_BATCH_SIZE];
    uLongf size = sizeof bytes;
    REQUIRE(packed.next && packed.end - packed.next < MAX_BATCH_SIZE);
    REQUIRE(uncompress(bytes, &size, packed.next, (uLong)(packed.end - packed.next)) == Z_OK);

    int64_t open = 0;
    for (struct message batch = {bytes, bytes + size}; batch.next != batch.end;) {
        struct field packet = read_field(&batch);
        REQUIRE(packet.number == TRACE_PACKET);
        struct field event = find_field(packet.content, PACKET_TRACK_EVENT);
        uint64_t type = find_field(event.content, EVENT_TYPE).value;
        open += (type == EVENT_SLICE_BEGIN) - (type == EVENT_SLICE_END);
    }
    return open;
}

void check_perfetto_trace(const uint8_t *bytes, size_t size)
{
    int64_t open = 0;
    for (struct message trace = {bytes, bytes + size}; trace.next != trace.end;)
        open +=
            check_batch(find_field(read_field(&trace).content, PACKET_COMPRESSED_PACKETS).content);
    REQUIRE(size > 0 && open == 0);
}
