/* GCC leaves accesses like this one in an unrolled loop's copy that cannot run. */
#include <stdio.h>

__attribute__((noipa)) long pick(long which) {
    long words[4] = {which, 2, 3, 4};
    __asm__("" : : "r"(words) : "memory");
    if (which > 1000)
        __asm__ volatile("movabs $0x37ffffbfe8, %%rax\n\tmov (%%rsp,%%rax), %0" : "=r"(which) : : "rax");
    return which + words[1];
}

int main(int count, char **words) { printf("%ld\n", pick(count)); }
