#include <libintl.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

#define KEPT __attribute__((noinline))

int table[28];

KEPT int sum(int count, ...) {
    va_list list;
    va_start(list, count);
    int total = 0;
    for (int i = 0; i < count; i++) total += va_arg(list, int);
    va_end(list);
    return total;
}

KEPT void print_each(const char *sorts, ...) {
    va_list list;
    va_start(list, sorts);
    for (; *sorts; sorts++) {
        if (*sorts == 'd')
            printf("%d\n", va_arg(list, int));
        else if (*sorts == 'f')
            printf("%f\n", va_arg(list, double));
        else if (*sorts == 'L')
            printf("%Lf\n", va_arg(list, long double));
        else
            puts(va_arg(list, char *));
    }
    va_end(list);
}

/* The second walk starts from registers again, where a compiler need not fill the list anew. */
KEPT long twice(int count, ...) {
    va_list list;
    long total = 0;
    for (int round = 1; round <= count / 4; round++) {
        va_start(list, count);
        for (int i = 0; i < count; i++) total += round * va_arg(list, long);
        va_end(list);
    }
    return total;
}

KEPT int fixed_rounds(void) {
    int total = 0;
    for (int i = 0; i < 28; i++) total += printf("%d,", table[i] + i);
    return total;
}

/* What follows the loop needs a value of its last round, which a test at its start would not have. */
KEPT int last_round(void) {
    int written = 0;
    for (int i = 0; i < 20; i++) written = printf("%d.", i);
    return written;
}

KEPT void given_rounds(int count) {
    for (int i = 0; i < count; i++) printf("%d;", i);
}

KEPT int is_null_device(const char *name) { return strcmp(name, "/dev/null") == 0; }

KEPT void describe(const char *path) {
    struct stat status;
    if (stat(path, &status) == 0 && S_ISDIR(status.st_mode)) puts(gettext("a folder"));
}

int main(int count, char **words) {
    printf("%d %d\n", sum(count + 8, 1, 2, 3, 4, 5, 6, 7, 8, 9), sum(count - 1));
    print_each("dfsLddddddfffffffffs", 1, 2.5, "x", 3.5L, 4, 5, 6, 7, 8, 9, .1, .2, .3, .4, .5, .6, .7, .8, .9, "y");
    printf("%ld\n", twice(count + 8, 1L, 2L, 3L, 4L, 5L, 6L, 7L, 8L, 9L));
    table[count] = count;
    printf("%d\n", fixed_rounds());
    printf("%d\n", last_round());
    for (int rounds = -count; rounds < 3; rounds++) given_rounds(rounds);
    printf("%d %d\n", is_null_device(words[0]), is_null_device(count ? "/dev/null" : ""));
    describe(count ? "/" : "");
    return 0;
}
