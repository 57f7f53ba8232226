/* flags: -foptimize-sibling-calls; not: ReadableC; runs: "" */
#include "check.h"

/* Only jumps can go this deep. Clang makes them when told to, and GCC only when it optimises. */
#ifdef __clang__
#define JUMP __attribute__((musttail)) return
#else
#define JUMP return
#endif
#if defined __clang__ || defined __OPTIMIZE__
enum { DEPTH = 10000000 };
#else
enum { DEPTH = 10000 };
#endif

/* Clang makes no jump that would change stack arguments. */
#if defined __OPTIMIZE__ && !defined __clang__
enum { SLOT_DEPTH = DEPTH };
#else
enum { SLOT_DEPTH = 10000 };
#endif

typedef uint64_t step(long, uint64_t);
static APART step ping, pong, even, odd;
static step *volatile steps[] = {ping, pong};

#define STEP(name, last, next, changed) \
    static uint64_t name(long left, uint64_t x) { \
        if (left == 0) return last; \
        JUMP next(left - 1, changed); \
    }
STEP(ping, x, steps[1], x * 3 + 1)
STEP(pong, ~x, steps[x >> 9 & 1], x ^ x >> 5)
STEP(even, x, odd, x + left)
STEP(odd, -x, even, x * 5)

/* These reuse their own stack arguments' slots for the callee's. */
APART long turn_b(long n, long a, long b, long c, long d, long e, long f, long g);
APART long turn_a(long n, long a, long b, long c, long d, long e, long f, long g) {
    return n == 0 ? a + 2 * f + 3 * g : turn_b(n - 1, b, c, d, e, f, g, a + 1);
}
APART long turn_b(long n, long a, long b, long c, long d, long e, long f, long g) {
    return n == 0 ? b + 5 * f + 7 * g : turn_a(n - 1, g, a, b, c, d, f, e + 2);
}

APART int to_library(const char *text) { return puts(text); }
APART int to_variadic(int a, double b) { return printf("%d %g\n", a, b); }
APART int to_variadic_in_memory(long double a, int b) { return printf("%Lg %d\n", a, b); }
APART double to_real(const char *text) { return strtod(text, NULL); }
APART uint64_t conditional(long which, uint64_t x) { return which > 3 ? even(which, x) : which ? odd(which, x) : x; }

int main(void) {
    SHOW(ping(HIDE(DEPTH), 1));
    SHOW(even(HIDE(DEPTH + 1), 1));
    SHOW(turn_a(HIDE(SLOT_DEPTH), 1, 2, 3, 4, 5, 6, 7));
    for (int i = 0; i < 9; i++) {
        SHOW(turn_a(HIDE(1000 + i), 1, 2, 3, 4, 5, 6, 7));
        SHOW(conditional(HIDE(i), draw()));
    }
    SHOW(to_library(HIDE("jumped")) >= 0);
    SHOW(to_variadic(HIDE(4), HIDE(0.25)));
    SHOW(to_variadic_in_memory(HIDE(2.5L), HIDE(4)));
    SHOW_REAL(to_real(HIDE("1.5e3")));
}
