    .section .rodata
    .globl calling_code, calling_code_end, wild_code, wild_code_end
    .globl homeless_code, homeless_code_end
    .balign 4

calling_code:
    stp x29, x30, [sp, -16]!
    sub sp, sp, 256
    mov x29, 0x1234
1:  subs x1, x1, 1
    b.ne 1b
    blr x0
    add sp, sp, 256
    ldp x29, x30, [sp], 16
    ret
calling_code_end:

wild_code:
    mov x2, sp
    mov x3, 64
    mov sp, x3
1:  subs x1, x1, 1
    b.ne 1b
    mov sp, x2
    ret
wild_code_end:

homeless_code:
    mrs x2, tpidr_el0
    mov x3, 0x800
    msr tpidr_el0, x3
1:  subs x1, x1, 1
    b.ne 1b
    msr tpidr_el0, x2
    ret
homeless_code_end:

    .section .note.GNU-stack, "", %progbits
