    .section .rodata
    .globl calling_code, calling_code_end, wild_code, wild_code_end
    .globl homeless_code, homeless_code_end
    .balign 4

calling_code:
    push %rbp
    sub $256, %rsp
    mov $0x1234, %ebp
1:  dec %rsi
    jnz 1b
    call *%rdi
    add $256, %rsp
    pop %rbp
    ret
calling_code_end:

wild_code:
    mov %rsp, %rax
    mov $64, %esp
1:  dec %rsi
    jnz 1b
    mov %rax, %rsp
    ret
wild_code_end:

homeless_code:
    mov %rsi, %rdx
    mov %fs:0, %r8
    mov $0x1002, %edi /* ARCH_SET_FS */
    mov $0x800, %esi
    mov $158, %eax /* arch_prctl */
    syscall
1:  dec %rdx
    jnz 1b
    mov %r8, %rsi
    mov $158, %eax
    syscall
    ret
homeless_code_end:

    .section .note.GNU-stack, "", %progbits
