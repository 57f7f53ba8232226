#include <ctype.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>

#define KEPT __attribute__((noipa))

unsigned char input[300];
unsigned position, filled;

KEPT int refill(void) {
    static int rounds;
    for (position = filled = 0; rounds < 2 && filled < 256; filled++) input[filled] = filled * 7 + rounds;
    return rounds++ < 2 ? input[position++] : -1;
}

#define NEXT() (position < filled ? input[position++] : refill())

KEPT int next_pair(void) {
    int low = NEXT();
    int high = NEXT();
    return high * 256 + low;
}

KEPT void show(int c) {
    if (isalpha(c)) putc_unlocked(c, stdout);
    puts(".");
}

KEPT void classify(int c) {
    switch (c) {
    case -70000: puts("far"); break;
    case '0' ... '9': puts("digit"); break;
    case '\t': putchar(c); break;
    case 200: printf("%d\n", c); break;
    case 70000: perror(""); break;
    }
    fflush(stdout);
}

KEPT void describe(unsigned char c) {
    switch (c) {
    case '!' ... 'Z': puts("early"); break;
    case '[': putchar(c); break;
    case ']': printf("%d\n", c); break;
    case '_': perror(""); break;
    case '^': fputs("hat", stderr); break;
    case ' ': fflush(stderr); break;
    }
    fflush(stdout);
}

KEPT long exchange(void *memory, long at) {
    long old = __sync_lock_test_and_set((long *)(memory + at), -1);
    free(memory);
    return old;
}

#ifdef THREADS
static void *idle(void *unused) { return unused; }
#endif

int main(void) {
#ifdef THREADS
    pthread_t thread;
    pthread_create(&thread, NULL, idle, NULL);
#endif
    for (int pair; (pair = next_pair()) >= 0;) {
        show(pair & 255);
        classify(pair >> 8);
    }
    classify(-70000);
    printf("%ld\n", exchange(calloc(9, 8), 16));
}
