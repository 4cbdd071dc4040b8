/* The exports of the shim, which must leave arguments and return address as they found them. */
#include <cet.h>

.macro landing_pad
    _CET_ENDBR
.endm

.macro enter_command index
    movl $\index, %eax
    movq gl_export_destinations + 8 * \index(%rip), %r11
    testq %r11, %r11
    jz bind_export
    jmp *%r11
.endm

#define DLSYM_OLDEST_VERSION "GLIBC_2.2.5"
#include "gl_shim/loader/linux/arch/entry.inc"

/* Asks gl_entry_bind_export where command %eax goes, and goes there. */
    .type bind_export, @function
bind_export:
    .cfi_startproc
    subq $120, %rsp
    .cfi_adjust_cfa_offset 120
    .set offset, 0
    .irp register, rdi, rsi, rdx, rcx, r8, r9, xmm0, xmm1, xmm2, xmm3, xmm4, xmm5, xmm6, xmm7
    movq %\register, offset(%rsp)
    .set offset, offset + 8
    .endr
    movl %eax, %edi
    movq 120(%rsp), %rsi
    call gl_entry_bind_export
    .set offset, 0
    .irp register, rdi, rsi, rdx, rcx, r8, r9, xmm0, xmm1, xmm2, xmm3, xmm4, xmm5, xmm6, xmm7
    movq offset(%rsp), %\register
    .set offset, offset + 8
    .endr
    addq $120, %rsp
    .cfi_adjust_cfa_offset -120
    jmp *%rax
    .cfi_endproc
    .size bind_export, . - bind_export

    begin_export dlsym
    .cfi_startproc
    subq $24, %rsp
    .cfi_adjust_cfa_offset 24
    movq %rdi, 8(%rsp)
    movq %rsi, 16(%rsp)
    movq 24(%rsp), %rdx
    movq %rsp, %rcx
    call dlsym_route
    movq %rax, %r11
    movq (%rsp), %rax
    movq 8(%rsp), %rdi
    movq 16(%rsp), %rsi
    addq $24, %rsp
    .cfi_adjust_cfa_offset -24
    testq %r11, %r11
    jz 1f
    jmp *%r11
1:  ret
    .cfi_endproc
    .size dlsym, . - dlsym
