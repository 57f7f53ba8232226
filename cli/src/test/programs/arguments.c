/* flags: ; not: ReadableC; runs: "" */
#include "check.h"

/* Every way in which the calling convention passes and returns a struct. */
#define SHAPE(name, members, first, last) \
    struct name { members }; \
    APART struct name change_##name(struct name value, int by) { value.first += by; value.last *= 2; return value; } \
    APART double spill_##name(long a, long b, long c, long d, long e, struct name x, struct name y, long f) { \
        x.first += 1; \
        return a + b + c + d + e + x.first * 10 + x.last * 100 + y.first * 1000 + y.last * 10000 + f * 7; \
    } \
    static APART struct name pass_##name(struct name value) { return change_##name(value, 3); } \
    static void try_##name(void) { \
        struct name value = {0}; \
        value.first = HIDE(3); \
        value.last = HIDE(5); \
        struct name result = HIDE(&change_##name)(pass_##name(value), 4); \
        double spilt = spill_##name(1, 2, 3, 4, 5, value, result, 6); \
        printf(#name " %g %g %g %g\n", (double)result.first, (double)result.last, spilt, (double)value.first); \
    }
#define SHAPES(each) \
    each(bytes, char a[3];, a[0], a[2]) \
    each(two_ints, int a; int b;, a, b) \
    each(three_ints, int a[3];, a[0], a[2]) \
    each(two_longs, long a; long b;, a, b) \
    each(two_floats, float a; float b;, a, b) \
    each(four_floats, float a[4];, a[1], a[3]) \
    each(two_doubles, double a; double b;, a, b) \
    each(long_and_double, long a; double b;, a, b) \
    each(double_and_int, double a; int b;, a, b) \
    each(shared_word, float a; int b;, a, b) \
    each(bit_fields, int a : 9; unsigned b : 13;, a, b) \
    each(three_longs, long a[3];, a[0], a[2]) \
    each(extended, long double a; char b;, a, b) \
    each(aligned, _Alignas(32) long a; long b;, a, b) \
    each(large, long a[100];, a[0], a[99])
#define TRY(name, members, first, last) try_##name();
SHAPES(SHAPE)

APART double many(char a, short b, int c, long d, unsigned char e, unsigned short f, signed char g, short h, int i,
                  float j, double k, float l, double m, float n, double o, float p, double q, float r, double s, long t) {
    return a + 2 * b + 3 * c + 4 * d + 5 * e + 6 * f + 7 * g + 8 * h + 9 * i + 10 * j + 11 * k + 12 * l + 13 * m +
           14 * n + 15 * o + 16 * p + 17 * q + 18 * r + 19 * s + 20 * t;
}

static APART void bump(long *place) { *place += 1000; }
APART long takes_address(long a, long b, long c, long d, long e, long f, long g, long h) {
    bump(&g);
    bump(&h);
    return a + 2 * g + 3 * h;
}
APART long skips_most(long a, long b, long c, long d, long e, long f, long g, long h, long i) { return i; }
APART long passes_on(long a, long b, long c, long d, long e, long f, long g, long h) {
    return takes_address(h, g, f, e, d, c, b, a) + skips_most(a, b, c, d, e, f, g, h, g - h) + g;
}

int main(void) {
    SHAPES(TRY)
    for (int i = HIDE(-3); i < 4; i++) {
        SHOW_REAL(many(i, i, i, i, i, i, i, i, i, i, 0.5, 1.5f, i, 2.5f, i, 3.5f, i, i * 0.25f, i * 0.125, i));
        SHOW(passes_on(i, 2, 3, 4, 5, 6, 7 * i, skips_most(1, 2, 3, 4, 5, 6, 7, 8, i)));
        ldiv_t wide = HIDE(&ldiv)(1000 * i, 7);
        div_t narrow = div(100 * i, HIDE(9));
        printf("%ld %ld %d %d\n", wide.quot, wide.rem, narrow.quot, narrow.rem);
    }
}
