/* flags: ; not: patches; runs: "" */
#include "check.h"

static void *buffer[5];

APART static void leap(int depth) {
    if (depth) leap(depth - 1);
    SHOW(depth);
    __builtin_longjmp(buffer, 1);
}

/* Its caller may know which registers it leaves alone. */
APART static long twice(long value) { return 2 * value; }

APART static long lands(long first, long second) {
    volatile long kept = twice(first) + second;
    if (__builtin_setjmp(buffer)) return twice(kept) + printf("landed\n");
    kept++;
    leap(3);
    return 0;
}

#ifndef __clang__
APART static int search(int wanted) {
    __label__ found;
    volatile int steps = 0;
    APART void visit(int depth) {
        if (++steps == wanted) goto found;
        for (int i = 0; i < depth; i++) visit(depth - 1);
    }
    visit(4);
    return -1;
found:
    return printf("found after %d\n", steps);
}
#endif

int main(void) {
    for (int i = 0; i < 3; i++) SHOW(lands(HIDE(i), 10));
#ifndef __clang__
    SHOW(search(HIDE(17)) + search(HIDE(1000)));
#endif
}
