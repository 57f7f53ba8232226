// gcc -O2 -mno-red-zone
/* Assembly that looks at state for which lifted code has no variable. */
#include <stdio.h>
#define APART __attribute__((noipa)) static
#define SEEN(name, code) \
    APART unsigned long name(void) { \
        unsigned long seen = 0, room[4] = {0}; \
        __asm__ volatile(code : "+a"(seen) : "D"(room) : "rcx", "r11", "memory"); \
        return seen; \
    }
SEEN(top, "fld1; fld1; fld1; fxam; fnstsw %%ax; fcompp; fstp %%st")
SEEN(empty, "fxam; fnstsw %%ax; and $0x4500, %%eax")
SEEN(overflow, ".rept 9; fld1; .endr; fstpl (%%rdi); fninit; mov (%%rdi), %%rax")
SEEN(overflow_in_loop, "mov $9, %%ecx; 1: fld1; dec %%ecx; jnz 1b; fstpl (%%rdi); fninit; mov (%%rdi), %%rax")
SEEN(freed, "fld1; ffree %%st; fstpl (%%rdi); fninit; mov (%%rdi), %%rax")
SEEN(tags, "fld1; fldz; fnstenv (%%rdi); fninit; movzwl 8(%%rdi), %%eax")
SEEN(rounded_up, "movl $3, (%%rdi); fld1; fidivl (%%rdi); fnstsw %%ax; fninit; and $0x200, %%eax")
SEEN(overlay, "fldpi; movq %%mm7, %%rax; emms")
SEEN(identification, "pushf; btcq $21, (%%rsp); popf; pushf; mov (%%rsp), %%rax; btcq $21, (%%rsp); popf; shr $21, %%rax")
SEEN(flags_of_system_call, "xor %%ecx, %%ecx; mov $39, %%eax; stc; syscall; mov %%r11, %%rax; and $0x41, %%eax")
#define SHOW(name) printf(#name " %lx\n", name())
int main(void) {
    SHOW(top), SHOW(empty), SHOW(overflow), SHOW(overflow_in_loop), SHOW(freed), SHOW(tags);
    SHOW(rounded_up), SHOW(overlay), SHOW(identification), SHOW(flags_of_system_call);
}
