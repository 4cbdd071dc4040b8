/* Changes one record of a capture and frames it anew. Most plain changes would end the file there.
 */
#include <string.h>

#include "common/capture/encode.h"
#include "common/capture/record.h"
#include "tests/fuzz/fuzz.h"

size_t LLVMFuzzerCustomMutator(uint8_t *bytes, size_t size, size_t room, unsigned seed);

struct piece {
    size_t start, size;
};

struct payload {
    uint8_t bytes[CAPTURE_MAX_RECORD_SIZE];
    size_t size;
};

static uint64_t random_below(uint64_t *state, uint64_t limit)
{
    *state = *state * UINT64_C(6364136223846793005) + 1;
    return (*state >> 24) % limit;
}

/* A size of 0 if there is none. */
static struct piece choose_record(const uint8_t *bytes, size_t size, uint64_t *state)
{
    struct piece chosen = {0}, next = {CAPTURE_HEADER_SIZE};
    for (uint64_t count = 1; next.start < size; count++, next.start += next.size) {
        next.size = record_parse(&(struct record){0}, bytes + next.start, size - next.start);
        if (next.size == 0 || next.size > CAPTURE_MAX_RECORD_SIZE)
            break;
        if (random_below(state, count) == 0)
            chosen = next;
    }
    return chosen;
}

/* Returns the new size, which is the old one if there is no room. */
static size_t replace(uint8_t *bytes, size_t size, size_t room, struct piece old,
                      const uint8_t *fresh, size_t fresh_size)
{
    size_t end = old.start + old.size;
    if (size - old.size + fresh_size > room)
        return size;
    memmove(bytes + old.start + fresh_size, bytes + end, size - end);
    memcpy(bytes + old.start, fresh, fresh_size);
    return size - old.size + fresh_size;
}

/* Scales a number, or puts it at a power of two or just below. */
static void change_number(struct payload *payload, uint64_t *state)
{
    size_t start = random_below(state, payload->size);
    while (start > 0 && payload->bytes[start - 1] >= 0x80)
        start--;
    struct codec old = {payload->bytes + start, payload->bytes + payload->size};
    uint64_t value = 0;
    codec_u64(&old, &value);

    uint64_t shift = random_below(state, 65), power = shift < 64 ? UINT64_C(1) << shift : 0;
    uint64_t values[] = {power, power - 1, value << shift % 8, value >> shift % 8, shift % 4};
    uint8_t bytes[10];
    struct codec fresh = {bytes, bytes + sizeof bytes, .writing = true};
    codec_u64(&fresh, &values[random_below(state, COUNT_OF(values))]);
    payload->size = replace(payload->bytes, payload->size, sizeof payload->bytes,
                            (struct piece){start, (size_t)(old.position - payload->bytes) - start},
                            bytes, (size_t)(fresh.position - bytes));
}

static void payload_code(struct codec *codec, void *record)
{
    const struct payload *payload = record;
    memcpy(codec->position, payload->bytes, payload->size);
    codec->position += payload->size;
}

/* Returns its new size. */
static size_t change_record(uint8_t record[CAPTURE_MAX_ENCODED_SIZE], size_t size, uint64_t *state)
{
    struct codec prefix = {record, record + size};
    uint32_t kind = 0;
    uint64_t length = 0;
    codec_u32(&prefix, &kind);
    codec_u64(&prefix, &length);
    static struct payload payload;
    memcpy(payload.bytes, prefix.position, payload.size = length);

    if (length > 0 && random_below(state, 2))
        change_number(&payload, state);
    else
        payload.size =
            LLVMFuzzerMutate(payload.bytes, length, MIN(2 * length + 16, sizeof payload.bytes));
    return capture_encode(record, CAPTURE_MAX_ENCODED_SIZE, kind, payload_code, &payload);
}

size_t LLVMFuzzerCustomMutator(uint8_t *bytes, size_t size, size_t room, unsigned seed)
{
    uint64_t state = seed;
    struct piece chosen = choose_record(bytes, size, &state);
    uint8_t record[CAPTURE_MAX_ENCODED_SIZE];
    memcpy(record, bytes + chosen.start, chosen.size);

    switch (chosen.size ? random_below(&state, 16) : 0) {
    case 0:
        return LLVMFuzzerMutate(bytes, size, room);
    case 1:
    case 2:
        return replace(bytes, size, room, chosen, record, 0);
    case 3:
    case 4:
        return replace(bytes, size, room, (struct piece){choose_record(bytes, size, &state).start},
                       record, chosen.size);
    default:
        return replace(bytes, size, room, chosen, record,
                       change_record(record, chosen.size, &state));
    }
}
