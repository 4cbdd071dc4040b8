/* Follows LLVM's "The PDB File Format": numbered streams, which lie in scattered blocks. */
#include "common/symbols/pe/pdb_file.h"

#include <string.h>

#include "common/os/file.h"
#include "common/symbols/pe/pe_file.h"

enum {
    INFO_STREAM = 1,
    DEBUG_STREAM = 3,
    MIN_BLOCK_SIZE = 512,
};

struct pdb {
    int input;
    struct {
        char magic[32];
        uint32_t block_size, unused[4];
        uint32_t directory_list; /* the block that lists the blocks of the directory */
    } header;
};

static bool read_in_block(const struct pdb *pdb, uint32_t block, uint64_t offset, void *bytes,
                          size_t size)
{
    return os_input_read_at(pdb->input, bytes, size,
                            (uint64_t)block * pdb->header.block_size + offset) == (ptrdiff_t)size;
}

/* The directory is the number of streams, the size of each, and then the blocks of each. */
static bool read_directory(const struct pdb *pdb, uint64_t index, uint32_t *word)
{
    uint32_t block, words_per_block = pdb->header.block_size / sizeof *word;
    return read_in_block(pdb, pdb->header.directory_list, index / words_per_block * sizeof block,
                         &block, sizeof block) &&
           read_in_block(pdb, block, index % words_per_block * sizeof *word, word, sizeof *word);
}

static bool read_stream_start(const struct pdb *pdb, uint32_t stream, void *bytes, size_t size)
{
    uint32_t count, stream_size = 0, block;
    if (!read_directory(pdb, 0, &count) || stream >= count)
        return false;
    uint64_t index = 1 + (uint64_t)count;
    for (uint32_t i = 0; i <= stream; i++) {
        index += ((uint64_t)stream_size + pdb->header.block_size - 1) / pdb->header.block_size;
        if (!read_directory(pdb, 1 + i, &stream_size))
            return false;
        stream_size = stream_size == UINT32_MAX ? 0 : stream_size;
    }
    return stream_size >= size && read_directory(pdb, index, &block) &&
           read_in_block(pdb, block, 0, bytes, size);
}

bool pdb_file_build_id(const char *path, char build_id[BUILD_ID_TEXT_SIZE])
{
    static const char magic[32] = "Microsoft C/C++ MSF 7.00\r\n\032DS";
    struct pdb pdb = {os_file_kind_of(path) == OS_FILE_REGULAR ? os_input_open(path, false) : -1};
    if (pdb.input < 0)
        return false;

    /* Tools that add to a PDB raise the age in the first. The image has that of the second. */
    struct {
        uint32_t version, time, age;
        uint8_t guid[16];
    } info;
    struct {
        uint32_t signature, version, age;
    } debug;
    bool is_pdb = read_in_block(&pdb, 0, 0, &pdb.header, sizeof pdb.header) &&
                  memcmp(pdb.header.magic, magic, sizeof magic) == 0 &&
                  pdb.header.block_size >= MIN_BLOCK_SIZE &&
                  read_stream_start(&pdb, INFO_STREAM, &info, sizeof info) &&
                  read_stream_start(&pdb, DEBUG_STREAM, &debug, sizeof debug);
    if (is_pdb)
        build_id_from_guid(info.guid, debug.age, build_id);
    os_input_close(pdb.input);
    return is_pdb;
}
