    .section .rodata
    .globl calling_code, calling_code_end, wild_code, wild_code_end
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

    .section .note.GNU-stack, "", %progbits
