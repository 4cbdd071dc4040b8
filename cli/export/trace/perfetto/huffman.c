#include "cli/export/trace/perfetto/huffman.h"

#include "common/util/array.h"
#include "common/util/macros.h"

struct huffman_node {
    uint32_t weight;
    uint16_t symbol;
    uint16_t parent;
    uint16_t depth;
};

static int compare_weights(const void *a, const void *b)
{
    const struct huffman_node *first = a, *second = b;
    return COMPARE(first->weight, second->weight);
}

/*
 * Adds the inner nodes behind leaves that are sorted by weight, and returns the greatest depth.
 * Those come out sorted too, so the lightest node is always at the head of one of the two rows.
 */
static unsigned build_tree(struct huffman_node *nodes, size_t leaves)
{
    size_t next_leaf = 0, next_inner = leaves, root = 2 * leaves - 2;
    for (size_t parent = leaves; parent <= root; parent++) {
        nodes[parent] = (struct huffman_node){0};
        for (int side = 0; side < 2; side++) {
            bool takes_leaf =
                next_leaf < leaves &&
                (next_inner == parent || nodes[next_leaf].weight <= nodes[next_inner].weight);
            size_t child = takes_leaf ? next_leaf++ : next_inner++;
            nodes[child].parent = (uint16_t)parent;
            nodes[parent].weight += nodes[child].weight;
        }
    }
    unsigned deepest = 0;
    for (size_t i = root; i-- > 0;) {
        nodes[i].depth = nodes[nodes[i].parent].depth + 1;
        deepest = MAX(deepest, nodes[i].depth);
    }
    return deepest;
}

static uint16_t reversed(unsigned bits, unsigned length)
{
    unsigned result = 0;
    for (unsigned i = 0; i < length; i++)
        result = result << 1 | (bits >> i & 1);
    return (uint16_t)result;
}

/* RFC 1951, 3.2.2 */
static void assign_bits(struct huffman_code *code, size_t symbols)
{
    unsigned next = 0;
    for (unsigned length = 1; length <= HUFFMAN_MAX_LENGTH; length++, next <<= 1) {
        for (size_t symbol = 0; symbol < symbols; symbol++) {
            if (code->lengths[symbol] == length)
                code->bits[symbol] = reversed(next++, length);
        }
    }
}

void huffman_build(struct huffman_code *code, const uint32_t *counts, size_t symbols,
                   unsigned max_length)
{
    struct huffman_node nodes[2 * HUFFMAN_MAX_SYMBOLS] = {0};
    size_t leaves = 0;
    for (size_t symbol = 0; symbol < symbols; symbol++) {
        if (counts[symbol])
            nodes[leaves++] = (struct huffman_node){counts[symbol], (uint16_t)symbol};
    }
    for (uint16_t symbol = 0; leaves < 2; symbol++) {
        if (!counts[symbol])
            nodes[leaves++] = (struct huffman_node){1, symbol};
    }
    array_sort(nodes, leaves, sizeof *nodes, compare_weights);

    /* Halving keeps their order, and in the end makes them equal, which gives the flattest tree. */
    while (build_tree(nodes, leaves) > max_length) {
        for (size_t i = 0; i < leaves; i++)
            nodes[i].weight = (nodes[i].weight + 1) / 2;
    }
    *code = (struct huffman_code){0};
    for (size_t i = 0; i < leaves; i++)
        code->lengths[nodes[i].symbol] = (uint8_t)nodes[i].depth;
    assign_bits(code, symbols);
}
