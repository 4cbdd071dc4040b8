/* The exports of the shim, which must leave arguments and return address as they found them. */

.macro landing_pad
    hint 34 /* bti c */
.endm

.macro enter_command index
    mov w17, \index
    adrp x16, gl_export_destinations + 8 * \index
    add x16, x16, :lo12:gl_export_destinations + 8 * \index
    ldar x16, [x16]
    cbz x16, bind_export
    br x16
.endm

.macro open_frame size
    stp x29, x30, [sp, -\size]!
    .cfi_adjust_cfa_offset \size
    .cfi_rel_offset x29, 0
    .cfi_rel_offset x30, 8
    mov x29, sp
.endm

.macro close_frame size
    ldp x29, x30, [sp], \size
    .cfi_adjust_cfa_offset -\size
    .cfi_restore x29
    .cfi_restore x30
.endm

.macro move_arguments instruction
    \instruction x0, x1, [sp, 16]
    \instruction x2, x3, [sp, 32]
    \instruction x4, x5, [sp, 48]
    \instruction x6, x7, [sp, 64]
    \instruction d0, d1, [sp, 80]
    \instruction d2, d3, [sp, 96]
    \instruction d4, d5, [sp, 112]
    \instruction d6, d7, [sp, 128]
.endm

#define DLSYM_OLDEST_VERSION "GLIBC_2.17"
#include "gl_shim/loader/linux/arch/entry.inc"

/* Asks gl_entry_bind_export where command w17 goes, and goes there. */
    .type bind_export, %function
bind_export:
    .cfi_startproc
    open_frame 144
    move_arguments stp
    mov w0, w17
    mov x1, x30
    bl gl_entry_bind_export
    mov x16, x0
    move_arguments ldp
    close_frame 144
    br x16
    .cfi_endproc
    .size bind_export, . - bind_export

    begin_export dlsym
    .cfi_startproc
    open_frame 48
    stp x0, x1, [sp, 16]
    mov x2, x30
    add x3, sp, 32
    bl dlsym_route
    mov x16, x0
    ldp x0, x1, [sp, 16]
    ldr x2, [sp, 32]
    close_frame 48
    cbz x16, 1f
    br x16
1:  mov x0, x2
    ret
    .cfi_endproc
    .size dlsym, . - dlsym
