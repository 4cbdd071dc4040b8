/*
 * Stands for a program that was built with the first drawprof.h, so it does not include the header.
 * Never change it: if it stops working, so have such programs.
 */
#include <stdint.h>

struct table {
    uint32_t version;
    uint64_t (*zone_begin)(const char *);
    void (*zone_end)(uint64_t);
    void (*frame_mark)(void);
    uint64_t (*gl_zone_begin)(const char *);
    void (*gl_zone_end)(uint64_t);
    uint64_t (*vulkan_zone_begin)(void *, const char *);
    void (*vulkan_zone_end)(void *, uint64_t);
};

__asm__(".pushsection .bss\n.balign 8\n.globl slot\n.hidden slot\nslot: .zero 16\n.popsection\n"
        ".pushsection .note.drawprof,\"a\",%note\n.balign 4\n.long 9, 4, 1\n"
        ".asciz \"drawprof\"\n.balign 4\n.long slot - .\n.popsection\n");
extern const struct table *slot __attribute__((visibility("hidden")));

int main(void)
{
    if (!slot || slot->version < 1)
        return 1;
    uint64_t zone = slot->zone_begin("old");
    slot->frame_mark();
    slot->zone_end(zone);
    return slot->gl_zone_begin("no context") || slot->vulkan_zone_begin(0, "no buffer");
}
