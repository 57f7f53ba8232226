/* flags: -D_FORTIFY_SOURCE=2 -fstack-protector-strong -fstack-clash-protection; not: *-musl* ReadableC; runs: "" "overflow" "canary" */
#include "check.h"
#include <setjmp.h>

static jmp_buf back;

static APART void copies(const char *text, size_t size) {
    char first[24], second[64] = "";
    memcpy(first, text, size);
    first[size - 1] = '\0';
    strcat(strcpy(second, first), "!");
    snprintf(first, sizeof first, "%zu %.1f %s", size, size / 2.0, "and more than fits in here");
    printf("%s %s\n", first, second);
}

/* The compiler probes a large frame page by page, in a loop. */
static APART uint64_t probed(int extra) {
    char fixed[100000], variable[extra];
    memset(fixed, extra, sizeof fixed);
    memset(variable, 1, extra);
    return hash_bytes(HIDE(&fixed[0]), sizeof fixed) + hash_bytes(variable, extra);
}

/* The checked longjmp refuses to go to a frame that seems to be below the current one. */
static APART void jump_back(int depth) {
    char text[16];
    sprintf(text, "depth %d", depth);
    if (depth == 0) longjmp(back, 1);
    jump_back(depth - 1);
    puts(text);
}

/* Changes the reference value, so that the check fails with no write out of bounds. */
static APART void spoils_canary(void) {
    char text[16];
    sprintf(text, "%d", HIDE(5));
    puts(text);
    __asm__ volatile(BY_CPU("notq %%fs:0x28", "") ::: "memory");
}

int main(int argc, char **argv) {
    const char *how = argc > 1 ? argv[1] : "";
    setvbuf(stdout, NULL, _IOLBF, 0);
    for (size_t size = 1; size <= 24; size++) copies(HIDE("a text of more than twenty-four letters"), HIDE(size));
    SHOW(probed(HIDE(9000)));
    if (!setjmp(back)) jump_back(HIDE(5));
    if (!strcmp(how, "overflow")) {
        char small[8];
        puts(__builtin___strcpy_chk(small, HIDE("longer than eight"), sizeof small));
    }
    if (!strcmp(how, "canary")) spoils_canary();
    puts("survived");
    fflush(stdout);
    _exit(0);
}
