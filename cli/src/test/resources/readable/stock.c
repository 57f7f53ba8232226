#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define APART __attribute__((noinline))

struct item {
    struct item *next;
    int count;
    int spare;
    long price;
};

int sold;
long totals[4];

APART long worth(struct item *list) {
    long sum = 0;
    for (; list; list = list->next) sum += list->count * list->price + list->spare;
    return sum;
}

APART int sell(int count) {
    sold += count;
    totals[2] = count;
    return puts("sold some");
}

APART int show(int count) {
    char line[64];
    snprintf(line, sizeof line, "%d", count);
    return puts(line);
}

struct {
    const char *name;
    int (*run)(int);
} commands[] = {{"sell them", sell}, {"show them", show}};

int main(int argc, char **argv) {
    struct item *one = calloc(1, sizeof *one);
    one->count = argc;
    one->price = atol(argv[0]);
    if (argc > 3) {
        sell(argc);
        puts("many");
    } else if (argc == 2 && sold) {
        show(sold);
        puts("many");
    }
    int done = strcmp(argv[0], commands[argc & 1].name) ? commands[argc & 1].run(argc) : 0;
    printf("%ld\n", worth(one) + done);
    return 0;
}
