# Two tables lie side by side. The first has no bound, and the function of the second might be a cold part.
    .text
earlier:
    .cfi_startproc
    and $1, %edi
    jmp *second(,%rdi,8)
1:  mov $1, %eax
    ret
2:  mov $2, %eax
    ret
    .cfi_endproc

    .globl main
    .type main, @function
main:
    .cfi_startproc
    mov %edi, %edi
main_jump:
    jmp *first(,%rdi,8)
main_0:
    mov $3, %eax
    ret
main_1:
    mov $4, %eax
    ret
    .cfi_endproc

    .section .rodata
    .balign 8
first:
    .quad main_0, main_1
second:
    .quad 1b, 2b
    .section .note.GNU-stack, "", @progbits
