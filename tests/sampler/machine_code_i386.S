    .section .rodata
    .globl calling_code, calling_code_end, wild_code, wild_code_end
    .globl homeless_code, homeless_code_end
    .balign 4

calling_code:
    mov 4(%esp), %eax
    mov 8(%esp), %ecx
    push %ebp
    sub $264, %esp
    mov $0x1234, %ebp
1:  dec %ecx
    jnz 1b
    call *%eax
    add $264, %esp
    pop %ebp
    ret
calling_code_end:

wild_code:
    mov 8(%esp), %ecx
    mov %esp, %eax
    mov $64, %esp
1:  dec %ecx
    jnz 1b
    mov %eax, %esp
    ret
wild_code_end:

homeless_code:
    mov 8(%esp), %ecx
    mov %gs, %eax
    xor %edx, %edx
    mov %edx, %gs
1:  dec %ecx
    jnz 1b
    mov %eax, %gs
    ret
homeless_code_end:

    .section .note.GNU-stack, "", %progbits
