#include <stdio.h>

/* The address of the jump table waits on the stack, as where a compiler has run out of registers. */
int pick(unsigned choice);
__asm__(".text; .type pick, @function\n"
        "pick: .cfi_startproc; sub $24, %rsp; .cfi_adjust_cfa_offset 24\n"
        "  lea 5f(%rip), %rax; mov %rax, 8(%rsp)\n"
        "  cmp $3, %edi; ja 4f\n"
        "  mov 8(%rsp), %rdx; mov %edi, %edi; movslq (%rdx,%rdi,4), %rax; add %rdx, %rax; jmp *%rax\n"
        "0: mov $70, %eax; jmp 6f\n"
        "1: mov $81, %eax; jmp 6f\n"
        "2: mov $92, %eax; jmp 6f\n"
        "3: mov $13, %eax; jmp 6f\n"
        "4: mov $-1, %eax\n"
        "6: add $24, %rsp; ret; .cfi_endproc\n"
        ".section .rodata; .balign 4\n"
        "5: .long 2b - 5b, 0b - 5b, 3b - 5b, 1b - 5b\n"
        ".text");

int main(void) {
    for (unsigned choice = 0; choice < 6; choice++) printf("%d\n", pick(choice));
    return 0;
}
