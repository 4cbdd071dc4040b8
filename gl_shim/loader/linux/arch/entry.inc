/*
 * What the entry files of all processors share. Each defines DLSYM_OLDEST_VERSION and the macros
 * landing_pad and enter_command first, and goes on in the text section.
 */

    .section .note.GNU-stack, "", %progbits

    .section .rodata
    .globl dlsym_oldest_version
    .hidden dlsym_oldest_version
dlsym_oldest_version:
    .string DLSYM_OLDEST_VERSION

.macro begin_export name
    .globl \name
    .type \name, %function
    .p2align 4
\name:
    landing_pad
.endm

.macro export_command name, index
    begin_export \name
    enter_command \index
    .size \name, . - \name
.endm

    .text
    .cfi_startproc
    .globl gl_exports_start, gl_exports_end
    .hidden gl_exports_start, gl_exports_end
gl_exports_start:
#include "gl_shim/exports.inc"
gl_exports_end:
    .cfi_endproc
