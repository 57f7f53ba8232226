/* A library, whose functions call each other through their slots. */
#include <stdio.h>
#include <stdlib.h>

struct value {
    long kind;
    long *items;
};

/* It stores through the register of its second result, so only a caller shows that this is one. */
struct value list_of(long size) {
    struct value made = {6, malloc(8 * size + 8)};
    __asm__("" : "+d"(made.items));
    made.items[0] = size;
    return made;
}

struct value list(void) { return list_of(16); }

long room(void) { return list().items[0]; }

static __attribute__((noipa)) int announce(const char *text) {
    __asm__ volatile("mov $1, %%r8d" ::: "r8");
    return *text ? puts(text) + 1 : 0;
}

/* A compiler may read an uninitialised variable from any register. */
__attribute__((noipa)) long careless(const char *text) {
    long unset;
    int length = announce(text);
    __asm__ volatile("mov %%r8, %0" : "=r"(unset));
    return length < 0 ? unset : length;
}

long careful(void) { return careless("text") + 1; }

int look_up(const char *key);
extern long last_seen;

/* The first call shows that look_up takes one argument, so what the second has in its next register is none. */
int settings(long seen) {
    puts("settings");
    int first = look_up("first");
    __asm__ volatile("mov %1, %%rsi\n\tmov %%rsi, %0" : "=m"(last_seen) : "r"(seen) : "rsi");
    return first + look_up("second");
}

void set_real(double *to, double value) {
    puts("set");
    *to = value;
}

void set_first_real(double **to, double value) { set_real(*to, value); }

/* That a call through a pointer gives two results says nothing of a function whose callers are in sight. */
long first_item(struct value (*make)(void)) { return make().items[0]; }

int kind_of(int flags) { return flags & 15; }

int kind_beside(int flags) {
    __asm__ volatile("mov $1, %%edx" ::: "rdx");
    return kind_of(flags) + 1;
}
