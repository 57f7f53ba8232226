#include <alloca.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>
#define KEPT __attribute__((noipa))

struct options { int style; short width; const char *prefix; } defaults = {2, 72, "> "};

KEPT int describe(const struct options *given) { return printf("%d %d %s\n", given->style, given->width, given->prefix); }
KEPT void describe_defaults(void) { defaults.width += describe(&defaults); }

KEPT double share(unsigned long part, unsigned long whole) { return (double)part / whole; }
KEPT unsigned long whole_part(double number) { return number; }
KEPT double only_alike(unsigned long number) {
    if (number < 100) return (long)number;
    double half = (long)(number >> 1 | (number & 1));
    return half + half;
}
KEPT long hundreds(long number) { return number / 100; }

KEPT bool is_word(const char *text) {
    if (*text == '_') return true;
    return *text >= 'a' && *text <= 'z' && puts(text) > 0;
}

KEPT void count_words(const char *text) {
    bool seen = false;
    for (; *text; text++) {
        bool is_new = is_word(text) && !seen;
        if (is_new) puts("first");
        seen |= is_new;
    }
}

KEPT size_t quote(char *buffer, size_t room, const char *text) {
    size_t length = *text == ' ' ? 1 : room / 9;
    for (; *text; length++, text++) {
        if (length < room) buffer[length] = *text;
    }
    return length;
}

KEPT int seventh(long a, long b, long c, long d, long e, long f, const struct options *given) { return describe(given) + a; }

struct link { struct link *next; long value; };
KEPT long sum_of(const struct link *list) { return list ? list->value + 2 * sum_of(list->next) : 0; }
KEPT long chain(int count) {
    struct link *list = NULL;
    while (count--) {
        struct link *added = alloca(sizeof *added);
        *added = (struct link){list, count};
        sum_of(list = added);
    }
    return sum_of(list);
}

KEPT long by_digit(const char *text, const long *values) { return values[text[1] - (long)'0'] * (*text - (long)'0'); }

KEPT double first_unnamed(double scale, ...) {
    va_list rest;
    va_start(rest, scale);
    double first = va_arg(rest, double);
    va_end(rest);
    return scale * first;
}

KEPT int run_echo(int count, char **words) { return puts(words[count]); }
KEPT int run_test(int count, char **words) { return *words[count - 1]; }
KEPT int run_true(int count, char **words) { return 0; }
KEPT int run_false(int count, char **words) { return 1; }
struct { const char *name; int (*run)(int, char **); } commands[] = {
    {"echo", run_echo}, {"test", run_test}, {"true", run_true}, {"false", run_false}};

int main(void) {
    char buffer[20] = "....";
    describe_defaults();
    count_words("1 a_b");
    printf("%g %g %lu %lu %ld\n", share(-1ul, 3), share(5, 1ul << 63), whole_part(1e19), whole_part(7.5), hundreds(-1299));
    printf("%zu %ld %d\n", quote(buffer, 19, "text"), chain(9), seventh(1, 2, 3, 4, 5, 6, &defaults));
    printf("%g %ld\n", only_alike(101), by_digit("71", (long[]){2, 3}));
    printf("%g\n", first_unnamed(2, 3.5));
    return puts(buffer) < 0;
}
