/* Runs each case on the CPU and as lifted code, from the same states, and prints a verdict on each. */
#include <setjmp.h>
#include <signal.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>

enum { TRIALS = 400, MEMORY = 1024, RBX = 3, RSP = 4, RSI = 6, RDI = 7, FLOATS_LOADED = 4 };
enum { SSE, AVX, AVX512 };

/* harness.s knows these offsets. */
struct state {
    struct {
        uint16_t control, status;
        uint8_t tags, unused[19];
        uint32_t mxcsr, mxcsr_mask;
        uint8_t st[8][16], rest[352];
    } x87;
    uint64_t vector[32][8], general[16], mask[8], flags;
    uint8_t memory[MEMORY];
} __attribute__((aligned(64)));

struct test {
    void (*real)(void), (*lifted)(void);
    uint64_t defined_flags, may_fault;
};

extern const struct test tests[];
extern const uint64_t test_count;
extern uint8_t data[MEMORY];
void run_real(void (*)(void));
struct state current;
int level;

#define CSV(type, name) __thread type name __asm__("csv." #name) __attribute__((aligned(32)));
#define GENERAL(X) X(rax) X(rcx) X(rdx) X(rbx) X(rsp) X(rbp) X(rsi) X(rdi) X(r8) X(r9) X(r10) X(r11) X(r12) X(r13) X(r14) X(r15)
#define FLAGS(X) X(cf, 0) X(pf, 2) X(af, 4) X(zf, 6) X(sf, 7) X(df, 10) X(of, 11)
#define EIGHT(X) X(0) X(1) X(2) X(3) X(4) X(5) X(6) X(7)
#define VECTORS(X) EIGHT(X) X(8) X(9) X(10) X(11) X(12) X(13) X(14) X(15) X(16) X(17) X(18) X(19) X(20) X(21) X(22) X(23) \
    X(24) X(25) X(26) X(27) X(28) X(29) X(30) X(31)
typedef uint64_t half[2], whole[4];
#define DEFINE_GENERAL(name) CSV(uint64_t, name)
#define DEFINE_FLAG(name, bit) CSV(uint8_t, name)
#define DEFINE_EIGHT(n) CSV(half, st##n) CSV(uint64_t, k##n)
#define DEFINE_VECTOR(n) CSV(half, xmm##n) CSV(half, ymm##n##h) CSV(whole, zmm##n##h)
GENERAL(DEFINE_GENERAL) FLAGS(DEFINE_FLAG) EIGHT(DEFINE_EIGHT) VECTORS(DEFINE_VECTOR)
CSV(uint16_t, fcc)
/* How far the destination of the last jump, call or return was from the next instruction. */
CSV(uint64_t, pc)

static uint64_t seed = 0x9e3779b97f4a7c15;
static uint64_t next(void) {
    seed ^= seed << 13, seed ^= seed >> 7, seed ^= seed << 17;
    return seed * 0x2545f4914f6cdd1d;
}
static unsigned below(unsigned bound) { return (next() >> 32) % bound; }
#define PICK(array) array[below(sizeof array / sizeof *array)]

static uint64_t integer(int bits) {
    static const uint8_t edges[] = {0, 0, 0, 1, 3, 4, 5, 6, 7, 7, 8, 15, 15, 16, 31, 31, 32, 63, 63};
    uint64_t edge = (1ull << PICK(edges) % bits) + below(3) - 1;
    switch (below(5)) {
    case 0: return next();
    case 1: return next() >> below(64);
    case 2: return -edge;
    case 3: return below(2) ? edge : edge | next() << 32;
    default: return edge;
    }
}

static long double real(void) {
    static const long double edges[] = {0, 0, 1, 2, 0.5, 1.5, 2.5, 3, 0.1L, 32767.5, 0x1p31, 0x1p31 - 0.5, 0x1p63, 0x1p-140, 0x1p-1070,
        0x1p-16440L, 0x1.fffffep127, 0x1.fffffffffffffp1023, 0x1p16383L, __builtin_infl(), __builtin_nanl(""), __builtin_nanl("0x5550000000000000")};
    long double value = below(2) ? PICK(edges) : (long double)next() / (1ull << (24 + below(40)));
    return below(2) ? value : -value;
}

/* Fills 16 bytes with lanes of one kind. */
static void fill(void *to, int kind) {
    static const int widths[] = {1, 2, 4, 8, 4, 8, 16};
    int width = widths[kind];
    for (int at = 0; at < 16; at += width) {
        union { uint64_t words[2]; float single; double twice; long double extended; } lane = {{integer(width > 8 ? 64 : 8 * width)}};
        if (kind == 4) lane.single = real();
        if (kind == 5) lane.twice = real();
        if (kind == 6) lane.extended = real(), lane.words[1] &= 0xffff;
        /* Without this bit, a NaN signals. */
        if (kind >= 4 && below(8) == 0) lane.words[0] &= ~(1ull << (kind == 4 ? 22 : kind == 5 ? 51 : 62));
        memcpy((char *)to + at, &lane, width);
    }
}

static void invent(struct state *state, int trial) {
    static const int kinds[] = {0, 1, 2, 3, 4, 4, 5, 5, 6};
    static const int precisions[] = {3, 3, 3, 2, 0};
    int kind = PICK(kinds), rounding = trial % 2 ? below(4) : 0;
    for (int i = 0; i < 16; i++) state->general[i] = integer(64);
    for (int i = 0; i < 8; i++) state->mask[i] = integer(64);
    for (size_t at = 0; at < sizeof state->vector; at += 16) fill((char *)state->vector + at, kind);
    for (int at = 0; at < MEMORY; at += 16) fill(state->memory + at, kind);
    for (int i = 0; i < FLOATS_LOADED; i++) fill(state->x87.st[i], 6);
    if (below(6) == 0) {
        state->general[1] = state->general[0];
        memcpy(state->vector[2], state->vector[1], 8);
        memcpy(state->memory + 256, below(2) ? state->general : state->vector[1], 8);
        memcpy(state->memory + 128, state->memory + 384, 11);
        memcpy(state->x87.st[1], state->x87.st[0], 16);
    }
    state->general[RSI] = (uint64_t)data + 128;
    state->general[RBX] = (uint64_t)data + 256;
    state->general[RDI] = (uint64_t)data + 384;
    state->general[RSP] = (uint64_t)data + 768;
    state->flags = (next() & 0xcd5) | 0x202;
    state->x87.control = 0x7f | PICK(precisions) << 8 | rounding << 10;
    state->x87.mxcsr = 0x1f80 | rounding << 13;
    state->x87.status = (8 - FLOATS_LOADED) << 11;
    state->x87.tags = 0xff << (8 - FLOATS_LOADED) & 0xff;
}

static void run_lifted(void (*function)(void)) {
    int i = 0;
#define SET_GENERAL(name) name = current.general[i++];
#define SET_FLAG(name, bit) name = current.flags >> bit & 1;
#define SET_EIGHT(n) memcpy(st##n, current.x87.st[n], 16), k##n = current.mask[n];
#define SET_VECTOR(n) memcpy(xmm##n, current.vector[n], 16), memcpy(ymm##n##h, current.vector[n] + 2, 16), memcpy(zmm##n##h, current.vector[n] + 4, 32);
    GENERAL(SET_GENERAL) FLAGS(SET_FLAG) EIGHT(SET_EIGHT) VECTORS(SET_VECTOR)
    fcc = pc = 0;
    __asm__ volatile("fninit; fldcw %0; ldmxcsr %1" : : "m"(current.x87.control), "m"(current.x87.mxcsr) : "memory");
    function();
    __asm__ volatile("fxsave %0" : "=m"(current.x87) : : "memory");
    i = current.flags = 0;
#define GET_GENERAL(name) current.general[i++] = name;
#define GET_FLAG(name, bit) current.flags |= (uint64_t)(name & 1) << bit;
#define GET_EIGHT(n) memcpy(current.x87.st[n], st##n, 16), current.mask[n] = k##n;
#define GET_VECTOR(n) memcpy(current.vector[n], xmm##n, 16), memcpy(current.vector[n] + 2, ymm##n##h, 16), memcpy(current.vector[n] + 4, zmm##n##h, 32);
    GENERAL(GET_GENERAL) FLAGS(GET_FLAG) EIGHT(GET_EIGHT) VECTORS(GET_VECTOR)
}

static sigjmp_buf recovery;
static void recover(int signal) { siglongjmp(recovery, signal); }

/* Leaves the outcome in current, and gives the signal that was raised, or 0. */
static int attempt(void (*run)(void (*)(void)), void (*code)(void), const struct state *start) {
    current = *start;
    memcpy(data, start->memory, MEMORY);
    int signal = sigsetjmp(recovery, 0);
    if (signal == 0) run(code);
    memcpy(current.memory, data, MEMORY);
    return signal;
}

static char verdict[400];

static int differs(const char *what, int index, const void *real, const void *lifted, int size) {
    if (memcmp(real, lifted, size) == 0) return 0;
    char *at = verdict + sprintf(verdict, "%s %d is ", what, index);
    for (int i = size; i--;) at += sprintf(at, "%02x", ((const uint8_t *)lifted)[i]);
    at += sprintf(at, ", not ");
    for (int i = size; i--;) at += sprintf(at, "%02x", ((const uint8_t *)real)[i]);
    return 1;
}

static int disagree(const struct state *real, const struct state *lifted, uint64_t defined_flags) {
    uint64_t zero = 0, flags[] = {real->flags & defined_flags, lifted->flags & defined_flags};
    uint32_t modes[] = {real->x87.mxcsr >> 6, lifted->x87.mxcsr >> 6};
    int found = differs("flags", 0, flags, flags + 1, 2) || differs("destination", 0, &zero, &pc, 8)
        || differs("mxcsr", 0, modes, modes + 1, 2) || differs("x87 control", 0, &real->x87.control, &lifted->x87.control, 2)
        || differs("host's x87 tags", 0, &zero, &lifted->x87.tags, 1);
    for (int i = 0; i < 16 && !found; i++) found = differs("register", i, real->general + i, lifted->general + i, 8);
    for (int i = 0; i < 32 && !found; i++) found = differs("vector", i, real->vector[i], lifted->vector[i], 16 << level);
    for (int i = 0; i < 8 && !found; i++) {
        int in_use = real->x87.tags >> ((real->x87.status >> 11) + i) % 8 & 1;
        found = differs("mask", i, real->mask + i, lifted->mask + i, 8) || (in_use && differs("st", i, real->x87.st[i], lifted->x87.st[i], 10));
    }
    for (int i = 0; i < MEMORY && !found; i += 16) found = differs("memory", i, real->memory + i, lifted->memory + i, 16);
    return found;
}

static struct state starts[TRIALS], expected;

static const char *judge(const struct test *test) {
    int faults = 0;
    for (int trial = 0; trial < TRIALS; trial++) {
        int real = attempt(run_real, test->real, starts + trial);
        if (real && !test->may_fault) return real == SIGILL ? "unsupported" : "the case itself faults";
        expected = current;
        int lifted = attempt(run_lifted, test->lifted, starts + trial);
        if (differs("signal", 0, &real, &lifted, 1) || (!real && disagree(&expected, &current, test->defined_flags))) {
            sprintf(verdict + strlen(verdict), " in trial %d", trial);
            return verdict;
        }
        faults += real != 0;
    }
    return test->may_fault && !faults ? "the case never faults" : "equal";
}

int main(void) {
    static char signal_stack[1 << 17];
    static const int signals[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP};
    sigaltstack(&(stack_t){.ss_sp = signal_stack, .ss_size = sizeof signal_stack}, NULL);
    for (size_t i = 0; i < sizeof signals / sizeof *signals; i++)
        sigaction(signals[i], &(struct sigaction){.sa_handler = recover, .sa_flags = SA_ONSTACK | SA_NODEFER}, NULL);
    level = __builtin_cpu_supports("avx512bw") ? AVX512 : __builtin_cpu_supports("avx") ? AVX : SSE;
    for (int trial = 0; trial < TRIALS; trial++) invent(starts + trial, trial);
    for (uint64_t i = 0; i < test_count; i++) printf("%s\n", judge(tests + i));
    return 0;
}

void raise_exception_helper(void) { __builtin_trap(); }
