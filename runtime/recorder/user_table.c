#include "runtime/recorder/user_table.h"

#include <errno.h>
#include <link.h>
#include <sys/auxv.h>

#include "common/settings/settings.h"
#include "runtime/zones/zone_timer.h"

_Static_assert(sizeof(struct drawprof_segment_) == sizeof(ElfW(Phdr)) &&
                   offsetof(struct drawprof_segment_, flags) == offsetof(ElfW(Phdr), p_flags) &&
                   offsetof(struct drawprof_segment_, size) == offsetof(ElfW(Phdr), p_memsz) &&
                   offsetof(struct drawprof_module_, segment_count) ==
                       offsetof(struct dl_phdr_info, dlpi_phnum),
               "drawprof.h's stand-ins must match <link.h>");

static drawprof_zone begin_no_gl_zone(const char *name)
{
    (void)name;
    return 0;
}

static drawprof_zone begin_no_vulkan_zone(struct VkCommandBuffer_T *buffer, const char *name)
{
    (void)buffer, (void)name;
    return 0;
}

struct drawprof_table user_table = {
    .version = DRAWPROF_TABLE_VERSION,
    .zone_begin = user_zone_begin,
    .zone_end = user_zone_end,
    .frame_mark = user_zones_mark_frame,
    .gl_zone_begin = begin_no_gl_zone,
    .vulkan_zone_begin = begin_no_vulkan_zone,
};

/* A slot that another copy of the library has filled stays its own, with the zones open there. */
static int fill_slot(struct drawprof_module_ *module, size_t size, void *unused)
{
    (void)size, (void)unused;
    struct drawprof_slot_ *slot = drawprof_module_slot_(module);
    const struct drawprof_table *empty = NULL;
    if (slot)
        __atomic_compare_exchange_n(&slot->table, &empty, &user_table, false, __ATOMIC_RELEASE,
                                    __ATOMIC_RELAXED);
    return 0;
}

/* That includes the library's own slot, which modules that are loaded later copy. */
__attribute__((constructor(USER_TABLE_JOIN_PRIORITY + 1))) static void fill_slots(void)
{
    int saved_errno = errno;
    if (!getauxval(AT_SECURE) && !settings_say_disabled())
        drawprof_each_module_(fill_slot, NULL);
    errno = saved_errno;
}
