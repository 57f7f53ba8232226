/* flags: ; not: ReadableC; runs: "" */
#include "check.h"
#include <stdarg.h>
#include <string.h>

/* Addresses that a compiler computes outside their object, and stack arguments that no plain store writes. */
struct row { long key, unused[6], value; };
struct text { char letters[26]; };
struct large { long words[700]; };
struct padded { char first; long double middle; char last; };

APART static void fill(void *place, size_t size) {
    for (size_t i = 0; i < size; i++) ((unsigned char *)place)[i] = draw();
}

APART long last_fields(void) {
    struct row rows[5];
    long total = 0;
    fill(rows, sizeof rows);
    for (struct row *row = rows; row < rows + 5; row++) total += HIDE(row->value & 0xffff);
    return total;
}

APART int from_the_end(int back) {
    char bytes[40];
    fill(bytes, sizeof bytes);
    return bytes[139 - back] + bytes[back - 100];
}

APART char *digits(char *end, unsigned long number) {
    do *--end = '0' + number % 10; while (number /= 10);
    return end;
}

APART int backwards(unsigned long number) {
    char bytes[24];
    bytes[23] = 0;
    return puts(digits(bytes + 23, number));
}

APART int biased(struct text text, long letter) { return text.letters[letter - 'a']; }
APART long indexed(struct large large, long at) { return large.words[at] ^ large.words[699]; }
APART void bump(long *place) { *place += 3; }

APART long escaping(long a, long b, long c, long d, long e, long f, long g, long h) {
    bump(&h);
    bump(&g);
    return a + b + c + d + e + f + 2 * g + 3 * h;
}

APART long large_variadic(int count, ...) {
    va_list list;
    va_start(list, count);
    struct large large = va_arg(list, struct large);
    struct padded padded = va_arg(list, struct padded);
    long after = va_arg(list, long);
    va_end(list);
    return large.words[count] ^ large.words[699] ^ (padded.first + padded.last + (long)padded.middle + after);
}

APART long eight(long a, long b, long c, long d, long e, long f, __int128 g, long h) { return a + f + (long)(g >> 3) + h; }
long (*volatile by_pointer)(struct large, long) = indexed;
long (*volatile eight_by_pointer)(long, long, long, long, long, long, __int128, long) = eight;

APART long forwarding(long a, long b, long c, long d, long e, long f, __int128 g, long h) {
    return eight_by_pointer(b, a, c, d, e, f, g, h);
}

APART long explicit_caller(int size, struct text text) {
    volatile char bytes[size];
    bytes[size - 1] = 5;
    return biased(text, 'c') + forwarding(1, 2, 3, 4, 5, 6, 77, bytes[size - 1]);
}

APART void *return_address(void) { return __builtin_return_address(0); }

/* On AArch64 the saved registers are reached downwards from the frame's end, and this frame is realigned. */
struct __attribute__((aligned(32))) quad { double a, b, c, d; } last_quad;

APART void take_quad(int skipped, ...) {
    va_list list;
    va_start(list, skipped);
    while (skipped--) va_arg(list, double);
    last_quad = va_arg(list, struct quad);
    va_end(list);
}

int main(void) {
    struct text text;
    struct large large;
    struct padded padded = {1, 20.5L, 3};
    fill(&text, sizeof text);
    fill(&large, sizeof large);
    SHOW(last_fields());
    SHOW(from_the_end(HIDE(110)));
    SHOW(backwards(draw()) >= 0);
    SHOW(biased(text, HIDE('z')));
    SHOW(indexed(large, HIDE(300)));
    SHOW(by_pointer(large, HIDE(650)));
    SHOW(by_pointer((struct large){{[2] = 9}}, HIDE(2)));
    SHOW(escaping(1, 2, 3, 4, 5, 6, HIDE(7), HIDE(8)));
    SHOW(large_variadic(HIDE(5), large, padded, HIDE(11L)));
    __int128 wide = (__int128)draw() << 40;
    SHOW(eight_by_pointer(1, 2, 3, 4, 5, 6, wide / HIDE(7), (long)(wide % HIDE(1000))));
    SHOW(forwarding(1, 2, 3, 4, 5, 6, wide, HIDE(9)));
    SHOW(explicit_caller(HIDE(33), text));
    take_quad(HIDE(1), 0.5, (struct quad){1, 2, 3, 4});
    SHOW(last_quad.a + last_quad.d);
    char *first = return_address();
    draw();
    SHOW(first != NULL && (char *)return_address() - first);
}
