/* A library with one of everything that a user of it may rely on. */
#include <setjmp.h>
#include <stdio.h>
#include <stdexcept>

extern "C" {

int exported_count = 5;
__thread long exported_local = 11;
/* Larger than the room that glibc keeps for libraries that are opened late. */
static __thread char large_local[8000] = {3};
__attribute__((tls_model("local-dynamic"))) static __thread const char *pointing_local = "pointed to";

long second_value(long (*back)(long), long depth);

/* The program replaces it, with one that reads the arguments and has another result. */
__attribute__((noinline)) double hook(long, double) { return 0; }
__attribute__((noinline)) int not_replaced(int a, int b, int c, int d, int e, int f, int g, int h) { return a + g * h; }

long use(long value) {
    exported_count++;
    large_local[7999] += large_local[0];
    return exported_local++ + large_local[7999] + *pointing_local++ + hook(value, 1.5) + not_replaced(1, 2, 3, 4, 5, 6, value, 8);
}

int old_version(void) { return 1; }
int new_version(void) { return 2; }
__asm__(".symver old_version, versioned@FIRST_1\n.symver new_version, versioned@@FIRST_2");

static int chosen(int value) { return value * 3; }
static void *choose(void) { return (void *)chosen; }
int indirect(int) __attribute__((ifunc("choose")));
int through_indirect(int value) { return indirect(value) + 1; }

long bounce(long depth) { return depth ? second_value(bounce, depth - 1) + 1 : 0; }
long forward(long (*back)(long), long depth) { return second_value(back, depth); }
void jump(jmp_buf where) { longjmp(where, 1); }

int throws(int (*back)(int), int value) {
    struct Noisy {
        ~Noisy() { puts("left the library"); }
    } noisy;
    try {
        return back(value);
    } catch (int) {
        throw std::out_of_range("from the library");
    }
}

__attribute__((constructor)) static void begin(void) { puts("first begins"); }
__attribute__((destructor)) static void end(void) { puts("first ends"); }
}
