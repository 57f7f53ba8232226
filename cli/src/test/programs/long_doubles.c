/* flags: -lm; not: ReadableC; runs: "" */
#include "check.h"
#include <complex.h>
#include <float.h>
#include <math.h>

typedef long double real;
typedef long double complex plane;

APART real third(real x) { return x / 3; }
APART real constant(void) { return 3.14159265358979323846L; }
APART real parse(const char *text) { return strtold(text, NULL); }
APART real mixed(int a, real b, double c, real d, float e) { return (a - b) / (c + d) * e; }
APART real power(real x, int n) { return n == 0 ? 1 : n & 1 ? x * power(x, n - 1) : power(x * x, n / 2); }
APART real apply(real (*function)(real), real x) { return function(x) + function(x + 1); }
APART plane spin(plane a, plane b) { return a * b + a / b; }
APART struct boxed { real x; } box(real x) { return (struct boxed){x + 1}; }

/* Keeps the register stack nearly full. */
static APART real crowded(real a, real b, real c, real d, int rounds) {
    real e = a * b, f = c - d, g = 1;
    while (rounds-- > 0) {
        a = (b + c) / 2, b = (c - d) / 3, c = d * 0.5L + e / 7, d = e > f ? f : -e;
        e = fabsl(f - g) / 2, f = (g + a) / 4, g = 1 / (1 + a * a);
    }
    return a + b + c + d + e + f + g;
}

static int ascending(const void *a, const void *b) {
    real difference = third(*(const real *)a) - third(*(const real *)b);
    return (difference > 0) - (difference < 0);
}

int main(void) {
    real x = HIDE(1.1L), values[20];
    SHOW_REAL(third(x) + constant());
    SHOW_REAL(parse(HIDE("1.000000000000000001e4000")));
    SHOW_REAL(mixed(HIDE(3), x, HIDE(0.1), x * x, HIDE(2.5f)));
    SHOW_REAL(power(x, HIDE(1001)));
    SHOW_REAL(apply(HIDE(&third), x));
    SHOW_REAL(apply(HIDE(&expl), x));
    SHOW_REAL(fmodl(x * 100, 7) + sqrtl(x) + atan2l(x, 2) + ldexpl(x, HIDE(9)) + floorl(x * 9) + rintl(x * 5));
    SHOW_REAL(box(x).x);
    SHOW_REAL(crowded(x, HIDE(2.0L), HIDE(3.0L), HIDE(4.0L), HIDE(25)));
    plane z = csqrtl(HIDE(&spin)(spin(x + 2 * I, 3 - x * I), 1 + x * I));
    SHOW_REAL(creall(z));
    SHOW_REAL(cimagl(z));
    for (int i = 0; i < COUNT(values); i++) {
        (void)HIDE(&third)(x); /* an unused result must still leave the register stack */
        values[i] = (real)draw() / (i + 1);
    }
    qsort(values, COUNT(values), sizeof *values, ascending);
    for (int i = 0; i < COUNT(values); i++) {
        real v = values[i];
        printf("%.21Lg %lu %ld %d %d %a %a\n", v, (unsigned long)v, (long)(-v / 4), (int)(v / 1e12L),
               (short)(v / 1e16L), (double)v, (float)v);
    }
    static volatile real edges[] = {0, -0.0L, 1, LDBL_MIN / 8, LDBL_MAX, -INFINITY, NAN};
    for (int i = 0; i < COUNT(edges); i++) {
        for (int j = 0; j < COUNT(edges); j++) {
            real a = edges[i], b = edges[j];
            printf("%d%d%d%d%d ", a < b, a == b, a >= b, isunordered(a, b), fpclassify(a * b));
        }
        printf("%d\n", !!signbit(edges[i]));
    }
}
