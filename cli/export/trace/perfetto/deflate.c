#include "cli/export/trace/perfetto/deflate.h"

#include <stdlib.h>
#include <string.h>

#include "cli/export/trace/perfetto/huffman.h"
#include "common/util/checked_alloc.h"
#include "common/util/macros.h"

enum {
    WINDOW_SIZE = 1 << 15,
    MIN_MATCH = 4, /* the format allows 3, which seldom pays */
    MAX_MATCH = 258,
    HASH_BITS = 15,
    MAX_TRIES = 32, /* earlier places that are compared with each */
    BLOCK_TOKENS = 1 << 12,

    END_OF_BLOCK = 256,
    FIRST_LENGTH_SYMBOL = 257,
    LITERAL_SYMBOLS = 286, /* with the lengths of matches */
    DISTANCE_SYMBOLS = 30,
    HEADER_SYMBOLS = 19,
    HEADER_MAX_LENGTH = 7,
    DYNAMIC_BLOCK = 2,

    MAX_HEADER_BYTES = 320,
    MAX_TOKEN_BYTES = 6,
};

struct token {
    uint16_t value;    /* a byte, or the length of a match */
    uint16_t distance; /* 0 for a byte */
};

/* A length or a distance is sent as a symbol and some plain bits. */
struct coded_number {
    unsigned symbol, extra, extra_length;
};

struct deflater {
    byte_array *out;
    uint64_t bits; /* that fill no byte yet */
    unsigned bit_count;

    /* Places in the input, plus one: the latest with each hash, and the one before each. */
    uint32_t latest[1 << HASH_BITS], earlier[WINDOW_SIZE];

    struct token tokens[BLOCK_TOKENS];
    size_t token_count;
};

static void put_bits(struct deflater *deflater, unsigned bits, unsigned count)
{
    deflater->bits |= (uint64_t)bits << deflater->bit_count;
    for (deflater->bit_count += count; deflater->bit_count >= 8; deflater->bit_count -= 8) {
        deflater->out->items[deflater->out->count++] = (uint8_t)deflater->bits;
        deflater->bits >>= 8;
    }
}

static void put_symbol(struct deflater *deflater, const struct huffman_code *code, unsigned symbol)
{
    put_bits(deflater, code->bits[symbol], code->lengths[symbol]);
}

static void put_number(struct deflater *deflater, const struct huffman_code *code,
                       struct coded_number number)
{
    put_symbol(deflater, code, number.symbol);
    put_bits(deflater, number.extra, number.extra_length);
}

/* The tables of RFC 1951, 3.2.5, give each power of two 2^`precision` symbols. */
static struct coded_number code_number(unsigned value, unsigned precision)
{
    if (value < 2u << precision)
        return (struct coded_number){value};
    unsigned extra_length = 31 - (unsigned)__builtin_clz(value) - precision;
    return (struct coded_number){(extra_length << precision) + (value >> extra_length),
                                 value & ((1u << extra_length) - 1), extra_length};
}

static struct coded_number code_value(struct token token)
{
    if (!token.distance)
        return (struct coded_number){token.value};
    if (token.value == MAX_MATCH)
        return (struct coded_number){LITERAL_SYMBOLS - 1};
    struct coded_number length = code_number(token.value - 3u, 2);
    length.symbol += FIRST_LENGTH_SYMBOL;
    return length;
}

static struct coded_number code_distance(struct token token)
{
    return code_number(token.distance - 1u, 1);
}

/* RFC 1951, 3.2.7. Its symbols for runs would save little, since most bytes occur, and are not
 * used. */
static void put_codes(struct deflater *deflater, const struct huffman_code *values,
                      const struct huffman_code *distances)
{
    static const uint8_t order[HEADER_SYMBOLS] = {16, 17, 18, 0, 8,  7, 9,  6, 10, 5,
                                                  11, 4,  12, 3, 13, 2, 14, 1, 15};
    uint8_t lengths[LITERAL_SYMBOLS + DISTANCE_SYMBOLS];
    memcpy(lengths, values->lengths, LITERAL_SYMBOLS);
    memcpy(lengths + LITERAL_SYMBOLS, distances->lengths, DISTANCE_SYMBOLS);
    uint32_t counts[HEADER_SYMBOLS] = {0};
    for (size_t i = 0; i < sizeof lengths; i++)
        counts[lengths[i]]++;
    struct huffman_code header;
    huffman_build(&header, counts, HEADER_SYMBOLS, HEADER_MAX_LENGTH);

    put_bits(deflater, LITERAL_SYMBOLS - FIRST_LENGTH_SYMBOL, 5);
    put_bits(deflater, DISTANCE_SYMBOLS - 1, 5);
    put_bits(deflater, HEADER_SYMBOLS - 4, 4);
    for (size_t i = 0; i < HEADER_SYMBOLS; i++)
        put_bits(deflater, header.lengths[order[i]], 3);
    for (size_t i = 0; i < sizeof lengths; i++)
        put_symbol(deflater, &header, lengths[i]);
}

static void put_block(struct deflater *deflater, bool is_last)
{
    const struct token *tokens = deflater->tokens, *end = tokens + deflater->token_count;
    uint32_t value_counts[LITERAL_SYMBOLS] = {[END_OF_BLOCK] = 1};
    uint32_t distance_counts[DISTANCE_SYMBOLS] = {0};
    for (const struct token *token = tokens; token < end; token++) {
        value_counts[code_value(*token).symbol]++;
        if (token->distance)
            distance_counts[code_distance(*token).symbol]++;
    }
    struct huffman_code values, distances;
    huffman_build(&values, value_counts, LITERAL_SYMBOLS, HUFFMAN_MAX_LENGTH);
    huffman_build(&distances, distance_counts, DISTANCE_SYMBOLS, HUFFMAN_MAX_LENGTH);

    CHECK_ALLOC(ARRAY_RESERVE(deflater->out, deflater->out->count + MAX_HEADER_BYTES +
                                                 MAX_TOKEN_BYTES * deflater->token_count));
    put_bits(deflater, is_last, 1);
    put_bits(deflater, DYNAMIC_BLOCK, 2);
    put_codes(deflater, &values, &distances);
    for (const struct token *token = tokens; token < end; token++) {
        put_number(deflater, &values, code_value(*token));
        if (token->distance)
            put_number(deflater, &distances, code_distance(*token));
    }
    put_symbol(deflater, &values, END_OF_BLOCK);
    if (is_last)
        put_bits(deflater, 0, (8 - deflater->bit_count) % 8);
    deflater->token_count = 0;
}

static uint32_t hash_at(const uint8_t *bytes)
{
    uint32_t word = bytes[0] | bytes[1] << 8 | bytes[2] << 16 | (uint32_t)bytes[3] << 24;
    return word * UINT32_C(0x9e3779b1) >> (32 - HASH_BITS);
}

static size_t shared_length(const uint8_t *a, const uint8_t *b, size_t limit)
{
    size_t length = 0;
    while (length + 8 <= limit && memcmp(a + length, b + length, 8) == 0)
        length += 8;
    while (length < limit && a[length] == b[length])
        length++;
    return length;
}

/* The longest match that it finds for the input from `at` on, or else the byte there. */
static struct token next_token(const struct deflater *deflater, const uint8_t *bytes, size_t at,
                               size_t size)
{
    struct token token = {bytes[at]};
    size_t limit = MIN(size - at, MAX_MATCH), longest = MIN_MATCH - 1;
    uint32_t link = limit >= MIN_MATCH ? deflater->latest[hash_at(bytes + at)] : 0;
    for (int tries = 0; link && tries < MAX_TRIES && longest < limit; tries++) {
        size_t from = link - 1;
        if (at - from > WINDOW_SIZE)
            break;
        size_t length = bytes[from + longest] == bytes[at + longest]
                            ? shared_length(bytes + from, bytes + at, limit)
                            : 0;
        if (length > longest) {
            longest = length;
            token = (struct token){(uint16_t)length, (uint16_t)(at - from)};
        }
        link = deflater->earlier[from % WINDOW_SIZE];
    }
    return token;
}

static void remember(struct deflater *deflater, const uint8_t *bytes, size_t at, size_t size)
{
    if (at + MIN_MATCH > size)
        return;
    uint32_t *latest = &deflater->latest[hash_at(bytes + at)];
    deflater->earlier[at % WINDOW_SIZE] = *latest;
    *latest = (uint32_t)at + 1;
}

static void add_token(struct deflater *deflater, struct token token)
{
    if (deflater->token_count == BLOCK_TOKENS)
        put_block(deflater, false);
    deflater->tokens[deflater->token_count++] = token;
}

static size_t token_size(struct token token)
{
    return token.distance ? token.value : 1;
}

/* A match gives way to a longer one that starts at its second byte. */
static void add_tokens(struct deflater *deflater, const uint8_t *bytes, size_t size)
{
    for (size_t at = 0; at < size;) {
        struct token token = next_token(deflater, bytes, at, size);
        remember(deflater, bytes, at, size);
        while (token.distance) {
            struct token later = next_token(deflater, bytes, at + 1, size);
            if (token_size(later) <= token_size(token))
                break;
            add_token(deflater, (struct token){bytes[at++]});
            remember(deflater, bytes, at, size);
            token = later;
        }
        add_token(deflater, token);
        for (size_t i = 1; i < token_size(token); i++)
            remember(deflater, bytes, at + i, size);
        at += token_size(token);
    }
}

static uint32_t adler32(const uint8_t *bytes, size_t size)
{
    enum {
        MODULUS = 65521,
        RUN = 1 << 16, /* too short for the sums to overflow */
    };
    uint64_t low = 1, high = 0;
    for (size_t at = 0; at < size; low %= MODULUS, high %= MODULUS) {
        for (size_t end = MIN(at + RUN, size); at < end; at++) {
            low += bytes[at];
            high += low;
        }
    }
    return (uint32_t)(high << 16 | low);
}

static void append_big_endian(byte_array *out, uint32_t value, int size)
{
    for (int i = size - 1; i >= 0; i--)
        CHECK_ALLOC(ARRAY_PUSH(out, (uint8_t)(value >> 8 * i)));
}

void deflate_append(byte_array *out, const uint8_t *bytes, size_t size)
{
    enum {
        ZLIB_HEADER = 0x7801 /* deflate with a window of 32 KB, and the check of these bits */
    };
    append_big_endian(out, ZLIB_HEADER, 2);
    struct deflater *deflater = CHECK_ALLOC(calloc(1, sizeof *deflater));
    deflater->out = out;
    add_tokens(deflater, bytes, size);
    put_block(deflater, true);
    free(deflater);
    append_big_endian(out, adler32(bytes, size), 4);
}
