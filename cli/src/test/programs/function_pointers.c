/* flags: -lm -ldl; not: *-musl-static; runs: "" */
#include "check.h"
#include <dlfcn.h>
#include <math.h>

static long twice(long x) { return 2 * x; }
static long same(long x) { return x; }
static long nothing(long x) { return 0; }
static long square(long x) { return x * x; }
static double half(double x) { return x / 2; }
static void empty(void) {}
static long nine(long a, long b, long c, long d, long e, long f, long g, long h, long i) {
    return a + 2 * b + 3 * c + 4 * d + 5 * e + 6 * f + 7 * g + 8 * h + 9 * i;
}

struct method { const char *name; long (*call)(long); };
static const struct method fixed[] = {{"twice", twice}, {"same", same}, {"nothing", nothing}, {"labs", labs}};
struct method changing[] = {{"square", square}, {"twice", twice}};
double (*reals[])(double) = {half, floor, sqrt, cos};
int (*comparer)(const char *, const char *) = strcmp;
void (*releaser)(void *) = free;
void (*idle)(void) = empty;

static APART long (*choose(int which))(long) { return which & 1 ? square : same; }
static APART long forward(const struct method *method, long x) { return method->call(x + 1); }

int main(void) {
    for (int i = 0; i < 24; i++) {
        const struct method *method = i % 3 ? &fixed[HIDE(i) % COUNT(fixed)] : &changing[i & 1];
        printf("%s %ld %ld %ld\n", method->name, method->call(i - 9), forward(method, -i), choose(HIDE(i))(i));
        SHOW_REAL(reals[i % COUNT(reals)](i + 0.5));
        changing[i & 1].call = fixed[i % COUNT(fixed)].call;
        idle();
    }
    SHOW(HIDE(&nine)(1, 2, 3, 4, 5, 6, 7, 8, HIDE(9)));
    HIDE(&printf)("%d %g %s %d %d %d %d %d\n", 1, 2.5, "three", 4, 5, 6, 7, 8);
    SHOW(comparer("a", HIDE("b")) < 0);
    releaser(HIDE(&malloc)(10));

    /* A function has one address, whoever takes it. */
    SHOW(HIDE(&twice) == fixed[HIDE(0)].call);
    SHOW(HIDE(&twice) == HIDE(&square));
    SHOW(HIDE(&strcmp) == comparer);
    SHOW(HIDE(&free) == releaser);
    SHOW(dlsym(RTLD_DEFAULT, "free") == (void *)releaser);
    SHOW(dlsym(RTLD_DEFAULT, "puts") == (void *)HIDE(&puts));
    SHOW(((int (*)(const char *))dlsym(RTLD_DEFAULT, "atoi"))("4321"));
    extern void not_in_any_library(void) __attribute__((weak));
    SHOW(HIDE(&not_in_any_library) == NULL);
}
