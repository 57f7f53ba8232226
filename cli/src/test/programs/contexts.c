/* flags: -pthread -U_FORTIFY_SOURCE; not: *-musl*; runs: "" */
#include "check.h"

#include <pthread.h>
#include <setjmp.h>
#include <ucontext.h>

enum { FIBRES = 300, STACK_SIZE = 32 << 10 };

static ucontext_t scheduler, fibres[FIBRES], wanderer, homes[2];
static int current, finished;
static uint64_t hash;
static jmp_buf back;

APART static long descend(int depth) {
    long own = depth * 31 + current;
    if (depth) return descend(depth - 1) * 3 + HIDE(own);
    swapcontext(&fibres[current], &scheduler);
    return own;
}

/* The switch comes while the C library's frames lie between ours. */
static int compare(const void *first, const void *second) {
    descend(1);
    return *(const int *)first - *(const int *)second;
}

static void fibre(int a, int b, int c, int d, int e, int f, int g, int h) {
    int numbers[] = {a, h, 3, -a};
    double real = a * 0.5;
    qsort(numbers, COUNT(numbers), sizeof(int), compare);
    for (int i = 0; i < 3; i++) real += descend(i + a % 4);
    hash = mix(hash, hash_bytes(numbers, sizeof numbers) + b + c + d + e + f + g + (long)real);
    fibres[current].uc_link = NULL;
    finished++;
}

static void prepare(ucontext_t *context, char *stack, ucontext_t *next) {
    getcontext(context);
    context->uc_stack = (stack_t){.ss_sp = stack, .ss_size = STACK_SIZE};
    context->uc_link = next;
}

static void wander(void) {
    for (long step = 0, own = 5;; step++) {
        own = HIDE(own) * 7 + step;
        SHOW(own);
        swapcontext(&wanderer, &homes[step & 1]);
    }
}

static void *host(void *home) {
    swapcontext(home, &wanderer);
    return NULL;
}

static void abandoned(void) { longjmp(back, 1); }

int main(void) {
    for (int i = 0; i < FIBRES; i++) {
        prepare(&fibres[i], malloc(STACK_SIZE), &scheduler);
        makecontext(&fibres[i], (void (*)(void))fibre, 8, i, 2, 3, 4, 5, 6, 7, FIBRES - i);
    }
    while (finished < FIBRES) {
        for (current = 0; current < FIBRES; current++) {
            if (fibres[current].uc_link) swapcontext(&scheduler, &fibres[current]);
        }
    }
    SHOW(hash);

    char carved[STACK_SIZE];
    prepare(&wanderer, carved, NULL);
    makecontext(&wanderer, wander, 0);
    for (int i = 0; i < 4; i++) {
        pthread_t thread;
        pthread_create(&thread, NULL, host, &homes[i & 1]);
        pthread_join(thread, NULL);
    }

    static volatile int rounds;
    getcontext(&scheduler);
    if (++rounds < 3) setcontext(&scheduler);
    /* More than could be under way at once. */
    for (char *stack = malloc(STACK_SIZE); rounds < 40000; rounds++) {
        prepare(&wanderer, stack, NULL);
        makecontext(&wanderer, abandoned, 0);
        if (!_setjmp(back)) setcontext(&wanderer);
    }
    SHOW(rounds);
}
