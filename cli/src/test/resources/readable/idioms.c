#include <alloca.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#define KEPT __attribute__((noipa))

/* Being weak, it is reached through a slot on AArch64, as a variable of another source file is. */
__attribute__((weak)) int counter;

struct big {
    long words[40];
};

KEPT void count(void) {
    counter += 3;
    fputs("counted", stderr);
}

/* Its frame is so large that the registers are saved through several bases. */
KEPT int say(const char *format, ...) {
    char text[4000];
    va_list list;
    va_start(list, format);
    vsnprintf(text, sizeof text, format, list);
    va_end(list);
    return puts(text);
}

KEPT void clear(struct big *to) { *to = (struct big){0}; }

char *server_address;

KEPT char move_on(char *next) {
    char *old = server_address;
    server_address = next;
    return old[20];
}

KEPT long dispatch(const char *text, long size) {
    char *copy = alloca(size);
    long sum = 0;
    for (strcpy(copy, text); *copy; copy++) {
        switch (*copy) {
        case 'a': sum += puts("one"); break;
        case 'b': sum *= puts("two"); break;
        case 'c': sum -= putchar('3'); break;
        case 'd': sum ^= puts("four"); break;
        case 'e': sum |= putchar('5'); break;
        case 'f': sum += 6 * puts("six"); break;
        case 'g': sum = puts("seven"); break;
        case 'h': sum <<= puts("eight"); break;
        case 'i': sum >>= puts("nine"); break;
        case 'j': sum &= puts("ten"); break;
        case 'k': sum += size; break;
        case 'l': sum -= size; break;
        }
    }
    return sum;
}

int main(int argc, char **argv) {
    struct big big;
    clear(&big);
    count();
    return say("%ld %ld", big.words[argc], dispatch(argv[0], 5000));
}
