// gcc -O2 -no-pie
/* Assembly that keeps to no calling convention: it passes flags and any register, in direct calls and through pointers. */
#include <stdio.h>
#define FUNCTION(name, body) __asm__(".text; .globl " #name "; .type " #name ", @function; " #name ": " body "; .size " #name ", . - " #name);
FUNCTION(is_less, "cmp %rsi, %rdi; ret")
FUNCTION(hands_on, "jmp is_less")
FUNCTION(takes_carry, "mov $10, %eax; adc $0, %eax; ret")
FUNCTION(flags_out, "call hands_on; setl %al; movzbl %al, %eax; ret")
FUNCTION(flags_in, "cmp %rsi, %rdi; call takes_carry; ret")
FUNCTION(flags_by_pointer, "mov $is_less, %eax; call *%rax; mov $takes_carry, %ecx; call *%rcx; ret")
FUNCTION(odd_sum, "lea (%r13, %r10), %r11; add %rax, %r11; movq %r11, %xmm12; ret")
FUNCTION(odd_by_pointer, "push %r13; mov %rdi, %r13; mov %rsi, %r10; mov $100, %eax; mov $odd_sum, %edx; call *%rdx;"
                         "movq %xmm12, %rax; add %r11, %rax; pop %r13; ret")
FUNCTION(adds_mmx, "paddq %mm3, %mm2; ret")
FUNCTION(in_mmx, "movq %rdi, %mm2; movq %rsi, %mm3; call adds_mmx; mov $adds_mmx, %eax; call *%rax; movq %mm2, %rax; emms; ret")
FUNCTION(only_pushes, "push %r11; pop %rax; ret")
FUNCTION(sets_part, "mov $5, %r11b; mov %r11, %rax; ret")
FUNCTION(saves_and_reads, "push %rbx; add $1, %rbx; mov %rbx, %rax; pop %rbx; ret")
FUNCTION(between, "call saves_and_reads; ret")
FUNCTION(unseen, "push %rbx; mov %rdi, %rbx; call between; mov %rax, %r11; call only_pushes; shl $33, %rax; mov %rax, %r11;"
                 "call sets_part; pop %rbx; ret")
FUNCTION(reads_saved, "push %rbx; mov (%rsp), %rax; pop %rbx; ret")
FUNCTION(reads_late, "test %edi, %edi; jz 1f; add %r14, %rax; 1: ret")
FUNCTION(preserved, "push %rbx; push %r14; mov %rdi, %rbx; imul $3, %rbx, %r14; call reads_saved; mov $reads_late, %edx; call *%rdx;"
                    "pop %r14; pop %rbx; ret")
FUNCTION(gives_late, "lea 7(%rdi), %r8; test %edi, %edi; jz 1f; movq %xmm13, %rax; add %rax, %r8; 1: ret")
FUNCTION(takes_late, "push %rbx; mov %rdi, %rbx; call getpid; mov %rbx, %rdi; movq %rbx, %xmm13; test %ebx, %ebx; jz 1f;"
                     "mov $gives_late, %edx; call *%rdx; test %ebx, %ebx; jz 1f; mov %r8, %rbx; 1: mov %rbx, %rax; pop %rbx; ret")
FUNCTION(steps, "lodsb; ret")
FUNCTION(backwards, "mov %rdi, %rsi; std; call steps; cld; sub %rsi, %rdi; mov %rdi, %rax; ret")
FUNCTION(adds_wide, "vpaddq %xmm17, %xmm18, %xmm19; korw %k1, %k2, %k3; ret")
FUNCTION(in_avx512, "vmovq %rdi, %xmm17; vmovq %rsi, %xmm18; kmovw %edi, %k1; kmovw %esi, %k2; mov $adds_wide, %eax; call *%rax;"
                    "vmovq %xmm19, %rax; kmovw %k3, %ecx; add %rcx, %rax; ret")
long flags_out(long, long), flags_in(long, long), flags_by_pointer(long, long), odd_by_pointer(long, long), in_mmx(long, long);
long takes_late(long), unseen(long), preserved(long), backwards(const char *), in_avx512(long, long);
int main(void) {
    for (long i = 1; i < 4; i += 2) {
        printf("%ld %ld %ld %ld %ld\n", flags_out(i, 2), flags_in(i, 2), flags_by_pointer(i, 2), odd_by_pointer(i, 20), in_mmx(i, 7));
    }
    printf("%ld %ld %ld %ld\n", backwards("ab" + 1), unseen(41), preserved(6), takes_late(30));
    if (__builtin_cpu_supports("avx512vl")) printf("%ld\n", in_avx512(5, 9));
}
