/*
 * Prints its own stack at each MARK, as the mark's name and return addresses within the file. The
 * tests give those stacks times of their choice, and find a line by the comment at its end.
 */
#include <dlfcn.h>
#include <execinfo.h>
#include <stdio.h>

#define OUTLINE __attribute__((noinline))
#define INLINE static inline __attribute__((always_inline))

OUTLINE static void mark(const char *name)
{
    void *addresses[32];
    int count = backtrace(addresses, 32);
    Dl_info own, other;
    dladdr(addresses[0], &own);
    printf("%s", name);
    for (int i = 1; i < count && dladdr(addresses[i], &other) && other.dli_fbase == own.dli_fbase;
         i++)
        printf(" %td", (char *)addresses[i] - (char *)own.dli_fbase);
    printf("\n");
}

namespace video
{
struct Loader {
    void decode(const char *hash_mark, const char *own_mark, const char *inlined_mark);
};

OUTLINE static void hash(const char *name)
{
    mark(name); /* hashing */
}

INLINE void swap_bytes(const char *name)
{
    mark(name); /* swapping */
}

OUTLINE void Loader::decode(const char *hash_mark, const char *own_mark, const char *inlined_mark)
{
    hash(hash_mark);          /* calls hash */
    mark(own_mark);           /* own work */
    swap_bytes(inlined_mark); /* calls swap_bytes */
}
} /* namespace video */

OUTLINE static void draw()
{
    video::Loader().decode("draw_hash", "draw_own", "draw_swap");
}

OUTLINE static void preload()
{
    video::Loader().decode("preload_hash", "preload_own", "preload_swap");
    video::swap_bytes("preload_swap_itself");
}

OUTLINE static void walk(int depth)
{
    if (depth > 0)
        walk(depth - 1); /* descends */
    else
        video::hash("walk_hash"); /* at the bottom */
}

int main(int argc, char **)
{
    draw();
    preload();
    walk(argc + 2);
    return 0;
}
