/* flags: ; not: ReadableC; runs: store load unused-load constant relro code call divide unused-divide overflow trap break abort misaligned stack */
#include "check.h"
#include <limits.h>

typedef float lanes __attribute__((vector_size(16)));

static const int constant = 1;
static const char *const relocated[] = {"read-only once the loader is done"};

static APART int endless(volatile int *above) {
    volatile int own[16] = {*above + 1};
    return HIDE(1) ? endless(own) + own[0] : 0;
}

static APART int quotient(int a, int b) { return a / b; }

int main(int argc, char **argv) {
    static _Alignas(16) char bytes[32];
    const char *how = argv[1];
    setvbuf(stdout, NULL, _IONBF, 0);
    printf("before %s\n", how);
    if (!strcmp(how, "store")) *HIDE((volatile int *)NULL) = 1;
    if (!strcmp(how, "load")) SHOW(*HIDE((int *)24));
    if (!strcmp(how, "unused-load")) (void)*HIDE((volatile int *)NULL);
    if (!strcmp(how, "constant")) *HIDE((volatile int *)&constant) = 2;
    if (!strcmp(how, "relro")) *HIDE((const char *volatile *)relocated) = NULL;
    if (!strcmp(how, "code")) *HIDE((volatile char *)quotient) = 0;
    if (!strcmp(how, "call")) HIDE((void (*)(void))NULL)();
    if (!strcmp(how, "divide")) SHOW(quotient(HIDE(1), HIDE(0)));
    if (!strcmp(how, "unused-divide")) HIDE(&quotient)(1, 0);
    if (!strcmp(how, "overflow")) SHOW(quotient(HIDE(INT_MIN), HIDE(-1)));
    if (!strcmp(how, "trap")) __builtin_trap();
    if (!strcmp(how, "break")) __asm__ volatile(BY_CPU("int3", "udf #7"));
    if (!strcmp(how, "abort")) abort();
    if (!strcmp(how, "misaligned")) *HIDE((volatile lanes *)(bytes + 1)) = (lanes){argc, argc, argc, argc};
    if (!strcmp(how, "stack")) SHOW(endless(&argc));
    puts("survived");
}
