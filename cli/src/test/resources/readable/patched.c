#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>

#define APART __attribute__((noinline))

int calls;

static APART void count(void) { calls++; }

APART int twice(int number) { return 2 * number; }

APART int order(const void *one, const void *other) { return *(const int *)one - *(const int *)other; }

APART void *work(void *number) { return (void *)(long)twice((int)(long)number); }

long leftover;

/* It also reads a register that carries no argument, as code does that sets only a part of one. */
APART long many(long a, long b, long c, long d, long e, long f, long g, long h) {
    __asm__("mov %%r11, %0" : "=m"(leftover));
    return a + b + c + d + e + f + g * h;
}

static APART void greet(void) { puts("hello"); }

int (*volatile chosen)(int) = twice;

/* GCC knows what `count` leaves alone, and keeps these in registers that a call may otherwise change. */
APART long kept(long a, long b, long c, double d) {
    long sum = a * b;
    count();
    return sum + a + b * c + (long)d;
}

int main(int argc, char **argv) {
    int numbers[] = {2, 3, 1};
    pthread_t thread;
    void *answer;
    greet();
    qsort(numbers, 3, sizeof *numbers, order);
    pthread_create(&thread, NULL, work, (void *)5);
    pthread_join(thread, &answer);
    long rest = kept(argc + 1, argc + 2, argc + 3, argc);
    printf("%d %d %ld, first %d, %ld %d %ld\n", twice(argc), chosen(argc), (long)answer, numbers[0], rest, calls,
           many(argc, 2, 3, 4, 5, 6, 7, 8));
    return 0;
}
