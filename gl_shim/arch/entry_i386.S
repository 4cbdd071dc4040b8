/* The exports of the shim, which must leave arguments and return address as they found them. */
#include <cet.h>

.macro begin_export name
    .globl \name
    .type \name, @function
    .p2align 4
\name:
    _CET_ENDBR
.endm

.macro export_command name, index
    begin_export \name
    movl $\index, %eax
    jmp enter_command
    .size \name, . - \name
.endm

    .text
    .cfi_startproc
    .globl gl_exports_start, gl_exports_end
    .hidden gl_exports_start, gl_exports_end
gl_exports_start:
#include "gl_shim/exports.inc"
gl_exports_end:

load_pc_into_ecx:
    movl (%esp), %ecx
    ret
    .cfi_endproc

/* Goes where command %eax goes, after asking gl_entry_bind_export if that is not known yet. */
    .type enter_command, @function
enter_command:
    .cfi_startproc
    call load_pc_into_ecx
    addl $_GLOBAL_OFFSET_TABLE_, %ecx
    movl gl_export_targets@GOTOFF(%ecx, %eax, 4), %ecx
    testl %ecx, %ecx
    jz 1f
    jmp *%ecx
1:  movl (%esp), %ecx
    subl $12, %esp
    .cfi_adjust_cfa_offset 12
    movl %eax, (%esp)
    movl %ecx, 4(%esp)
    call gl_entry_bind_export
    addl $12, %esp
    .cfi_adjust_cfa_offset -12
    jmp *%eax
    .cfi_endproc
    .size enter_command, . - enter_command

    begin_export dlsym
    .cfi_startproc
    subl $28, %esp
    .cfi_adjust_cfa_offset 28
    movl 32(%esp), %eax
    movl %eax, (%esp)
    movl 36(%esp), %eax
    movl %eax, 4(%esp)
    movl 28(%esp), %eax
    movl %eax, 8(%esp)
    leal 16(%esp), %eax
    movl %eax, 12(%esp)
    call dlsym_route
    movl %eax, %ecx
    movl 16(%esp), %eax
    addl $28, %esp
    .cfi_adjust_cfa_offset -28
    testl %ecx, %ecx
    jz 1f
    jmp *%ecx
1:  ret
    .cfi_endproc
    .size dlsym, . - dlsym

    .section .rodata
    .globl dlsym_oldest_version
    .hidden dlsym_oldest_version
dlsym_oldest_version:
    .string "GLIBC_2.0"

    .section .note.GNU-stack, "", @progbits
