/* Runs each case on the CPU and as lifted code, from the same states, and prints a verdict on each. */
#include <math.h>
#include <setjmp.h>
#include <signal.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>

enum { TRIALS = 48, MEMORY = 2304, SP = 31, NONE = 99 };

struct state {
    uint64_t vector[32][2], general[32], flags, control;
    uint8_t memory[MEMORY];
};

struct test {
    void (*real)(void), (*lifted)(void);
    uint64_t base, index, commutes;
};

extern const struct test tests[];
extern const uint64_t test_count, rounds;
struct state current __attribute__((aligned(64)));

#define EACH(X) X(0) X(1) X(2) X(3) X(4) X(5) X(6) X(7) X(8) X(9) X(10) X(11) X(12) X(13) X(14) X(15) X(16) X(17) X(18) X(19) \
    X(20) X(21) X(22) X(23) X(24) X(25) X(26) X(27)
#define VECTORS(X) EACH(X) X(28) X(29) X(30) X(31)
#define FLAGS(X) X(vf, 28) X(cf, 29) X(zf, 30) X(nf, 31)
#define CSV(type, name) __thread type name __asm__("csv." #name) __attribute__((aligned(16)));
typedef uint64_t pair[2];
#define DEFINE_GENERAL(n) CSV(uint64_t, x##n)
#define DEFINE_VECTOR(n) CSV(pair, v##n)
#define DEFINE_FLAG(name, bit) CSV(uint8_t, name)
EACH(DEFINE_GENERAL) VECTORS(DEFINE_VECTOR) FLAGS(DEFINE_FLAG) CSV(uint64_t, sp)

/* No case names x28 to x30, so the first holds the state, and the second the harness's stack pointer. */
#define LOAD_GENERAL(n) "ldr x" #n ", [x28, #512 + 8 * " #n "]\n"
#define LOAD_VECTOR(n) "ldr q" #n ", [x28, #16 * " #n "]\n"
#define STORE_GENERAL(n) "str x" #n ", [x28, #512 + 8 * " #n "]\n"
#define STORE_VECTOR(n) "str q" #n ", [x28, #16 * " #n "]\n"
static sigjmp_buf recovery;
void recover(int signal) { siglongjmp(recovery, signal); }
void run_real(void (*code)(void));
__asm__("run_real: mov x30, x0\n adrp x28, current\n add x28, x28, :lo12:current\n mov x29, sp\n"
        "ldr x0, [x28, #760]\n mov sp, x0\n ldr x0, [x28, #768]\n msr nzcv, x0\n"
        EACH(LOAD_GENERAL) VECTORS(LOAD_VECTOR) "blr x30\n" EACH(STORE_GENERAL) VECTORS(STORE_VECTOR)
        "mov x0, sp\n str x0, [x28, #760]\n mrs x0, nzcv\n str x0, [x28, #768]\n mov sp, x29\n mov w0, #-1\n b recover");

static void run_lifted(void (*code)(void)) {
#define SET_GENERAL(n) x##n = current.general[n];
#define SET_VECTOR(n) v##n[0] = current.vector[n][0], v##n[1] = current.vector[n][1];
#define SET_FLAG(name, bit) name = current.flags >> bit & 1;
    EACH(SET_GENERAL) VECTORS(SET_VECTOR) FLAGS(SET_FLAG) sp = current.general[SP];
    code();
    current.flags = 0;
#define GET_GENERAL(n) current.general[n] = x##n;
#define GET_VECTOR(n) current.vector[n][0] = v##n[0], current.vector[n][1] = v##n[1];
#define GET_FLAG(name, bit) current.flags |= (uint64_t)(name & 1) << bit;
    EACH(GET_GENERAL) VECTORS(GET_VECTOR) FLAGS(GET_FLAG) current.general[SP] = sp;
    recover(-1);
}

static uint64_t next(void) {
    static uint64_t seed = 0x9e3779b97f4a7c15;
    seed ^= seed << 13, seed ^= seed >> 7, seed ^= seed << 17;
    return seed * 0x2545f4914f6cdd1d;
}

static unsigned below(unsigned bound) { return (next() >> 32) % bound; }

static uint64_t integer(int bits) {
    uint64_t edge = (1ull << (below(2) ? below(3) : (bits >> below(2)) - 1)) + below(3) - 1;
    return below(3) == 0 ? next() >> (below(2) ? 0 : below(64)) : below(2) ? edge : -edge;
}

/* Fills 16 bytes with lanes of one kind. */
static void fill(void *to, int kind) {
    static const double edges[] = {0, 1, 0.5, 2.5, 0.1, 0x1p31, 0x1p32, 0x1p63, 0x1p64, 0x1p-140, 0x1p-1070, INFINITY, NAN};
    int width = kind < 4 ? 1 << kind : kind == 4 ? 4 : 8;
    for (int at = 0; at < 16; at += width) {
        union { uint64_t word; float single; double twice; } lane = {integer(8 * width)};
        double real = (below(2) ? 1 : -1) * (below(2) ? edges[below(13)] : (double)next() / (1ull << (24 + below(40))));
        if (kind == 4) lane.single = real;
        if (kind == 5) lane.twice = real;
        memcpy((char *)to + at, &lane, width);
    }
}

static void invent(struct state *state, int trial) {
    int kind = trial % 8 < 4 ? trial % 8 : 4 + trial % 2;
    for (int i = 0; i < 32; i++) fill(state->vector[i], kind), state->general[i] = integer(64);
    for (int at = 0; at < MEMORY; at += 16) fill(state->memory + at, kind);
    for (int i = 1; i < 32 && trial % 7 == 0; i++) {
        state->general[i] = state->general[0];
        memcpy(state->vector[i], state->vector[0], 16);
        memcpy(state->memory + 1104 + 8 * (i % 2), state->general, 8);
    }
    state->flags = (uint64_t)(trial * 7 % 16) << 28;
    state->control = rounds ? (uint64_t)below(4) << 22 : 0;
}

/* Leaves the outcome in current, and gives the signal that was raised, or -1. */
static int attempt(void (*run)(void (*)(void)), void (*code)(void), const struct test *test, const struct state *start) {
    current = *start;
    if (test->index != NONE) current.general[test->index] = (current.general[test->index] & 31) - (start->flags >> 31) * 16;
    if (test->base != NONE) current.general[test->base] = (uint64_t)current.memory + 1104;
    __builtin_aarch64_set_fpcr(current.control);
    int signal = sigsetjmp(recovery, 0);
    if (signal == 0) run(code);
    return signal;
}

/* A compiler may swap the operands of a sum or a product, which decides only which of two NaNs comes out. */
static int are_alike(uint64_t one, uint64_t other) {
    union { uint64_t word; double twice; float single[2]; } a = {one}, b = {other};
    return (isnan(a.twice) && isnan(b.twice))
        || (((uint32_t)one == (uint32_t)other || (isnan(a.single[0]) && isnan(b.single[0])))
            && (one >> 32 == other >> 32 || (isnan(a.single[1]) && isnan(b.single[1]))));
}

static struct state starts[TRIALS], expected;

static void judge(const struct test *test) {
    int runs = 0;
    for (int trial = 0; trial < TRIALS; trial++) {
        if (attempt(run_real, test->real, test, starts + trial) > 0) continue;
        runs++;
        expected = current;
        int signal = attempt(run_lifted, test->lifted, test, starts + trial);
        const uint64_t *real = (uint64_t *)&expected, *lifted = (uint64_t *)&current;
        for (size_t i = 0; i < sizeof current / 8; i++) {
            if (signal > 0 || (real[i] != lifted[i] && !(test->commutes && i < 64 && are_alike(real[i], lifted[i])))) {
                printf("word %zu is %lx, not %lx, with signal %d in trial %d\n", i, lifted[i], real[i], signal, trial);
                return;
            }
        }
    }
    puts(runs ? "equal" : "unsupported");
}

int main(void) {
    static char signal_stack[1 << 17];
    static const int signals[] = {SIGSEGV, SIGBUS, SIGILL};
    sigaltstack(&(stack_t){.ss_sp = signal_stack, .ss_size = sizeof signal_stack}, NULL);
    for (int i = 0; i < 3; i++) sigaction(signals[i], &(struct sigaction){.sa_handler = recover, .sa_flags = SA_ONSTACK | SA_NODEFER}, NULL);
    for (int trial = 0; trial < TRIALS; trial++) invent(starts + trial, trial);
    for (uint64_t i = 0; i < test_count; i++) judge(tests + i);
    return 0;
}
