/* flags: ; not: *-musl*; runs: "" "exit" "error" "assert" */
#include "check.h"
#include <assert.h>
#include <errno.h>
#include <error.h>

static APART __attribute__((cold)) void note(const char *what, long value) { printf("rare %s %ld\n", what, value); }

static APART _Noreturn void leave(int status) {
    printf("leaving with %d\n", status);
    exit(status);
}

static APART void leave_through_another(int status) { leave(status + 1); }

/* The cold part uses its parent's frame and registers, and jumps back into the loop. */
static APART long scan(const long *values, int count) {
    long total = 0, seen[4] = {0};
    for (int i = 0; i < count; i++) {
        if (values[i] % 7 == 0) {
            note("multiple", total);
            seen[i & 3] += values[i];
            total -= i;
        }
        total += values[i] + seen[values[i] & 3];
    }
    return total;
}

static APART long cold_cases(int key, long x) {
    switch (key) {
    case 0: return x + 1;
    case 1: note("one", x); return x * 3;
    case 2: return x ^ 99;
    case 3: note("three", x); break;
    case 4: x -= 40; break;
    case 5: return x / 7;
    case 6: abort();
    }
    return x * 2;
}

/* error() returns or not by its first argument. */
static APART int complain(int status, int n) {
    error(0, ENOENT, "warning %d", n);
    if (status == 9) error(9, EACCES, "fatal %d %s %g", n, "text", 1.5);
    error(status, 0, "perhaps fatal");
    return n + error_message_count;
}

int main(int argc, char **argv) {
    const char *how = argc > 1 ? argv[1] : "";
    setvbuf(stdout, NULL, _IOLBF, 0);
    dup2(1, 2);
    long values[100];
    for (int i = 0; i < COUNT(values); i++) values[i] = draw() % 1000;
    SHOW(scan(values, HIDE(COUNT(values))));
    for (int i = 0; i < 12; i++) SHOW(cold_cases(HIDE(i % 6), values[i]));
    SHOW(complain(HIDE(0), 1));
    if (!strcmp(how, "exit")) leave_through_another(HIDE(41));
    if (!strcmp(how, "error")) SHOW(complain(HIDE(9), 2));
    assert(strcmp(how, "assert") != 0);
}
