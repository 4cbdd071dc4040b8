/* The exports of the shim, which must leave arguments and return address as they found them. */
#include <cet.h>

.macro landing_pad
    _CET_ENDBR
.endm

.macro enter_command index
    movl $\index, %eax
    jmp go_to_command
.endm

#define DLSYM_OLDEST_VERSION "GLIBC_2.0"
#include "gl_shim/loader/linux/arch/entry.inc"

load_pc_into_ecx:
    .cfi_startproc
    movl (%esp), %ecx
    ret
    .cfi_endproc

/* Goes where command %eax goes, after asking gl_entry_bind_export if that is not known yet. */
    .type go_to_command, @function
go_to_command:
    .cfi_startproc
    call load_pc_into_ecx
    addl $_GLOBAL_OFFSET_TABLE_, %ecx
    movl gl_export_destinations@GOTOFF(%ecx, %eax, 4), %ecx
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
    .size go_to_command, . - go_to_command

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
