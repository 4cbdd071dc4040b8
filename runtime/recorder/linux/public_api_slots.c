/* Hands public_api to each module that includes drawprof.h, through the slot in its ELF notes. */
#include <link.h>

#include "common/os/process.h"
#include "common/settings/settings.h"
#include "runtime/recorder/public_api.h"

_Static_assert(sizeof(struct drawprof_segment_) == sizeof(ElfW(Phdr)) &&
                   offsetof(struct drawprof_segment_, flags) == offsetof(ElfW(Phdr), p_flags) &&
                   offsetof(struct drawprof_segment_, size) == offsetof(ElfW(Phdr), p_memsz) &&
                   offsetof(struct drawprof_module_, segment_count) ==
                       offsetof(struct dl_phdr_info, dlpi_phnum),
               "drawprof.h's stand-ins must match <link.h>");

/* A slot that another copy of the library has filled stays its own, with the zones open there. */
static int fill_slot(struct drawprof_module_ *module, size_t size, void *unused)
{
    (void)size, (void)unused;
    struct drawprof_slot_ *slot = drawprof_module_slot_(module);
    const struct drawprof_table *empty = NULL;
    if (slot)
        __atomic_compare_exchange_n(&slot->table, &empty, &public_api, false, __ATOMIC_RELEASE,
                                    __ATOMIC_RELAXED);
    return 0;
}

/* That includes the library's own slot, which modules that are loaded later copy. */
__attribute__((constructor(PUBLIC_API_JOIN_PRIORITY + 1))) static void fill_slots(void)
{
    os_error_state saved_error = os_save_error();
    if (!os_process_is_privileged() && !settings_say_disabled())
        drawprof_each_module_(fill_slot, NULL);
    os_restore_error(saved_error);
}
