/* Has more thread-local data than the dynamic linker keeps room for, so its first use allocates. */
#include "common/util/macros.h"

EXPORT char *own_bytes(void);

char *own_bytes(void)
{
    static _Thread_local char bytes[16384];
    return bytes;
}
