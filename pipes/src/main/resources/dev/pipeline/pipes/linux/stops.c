/* How a recompiled program says that it cannot go on. */
#include "runtime.h"

#define FIX "  add to the model file:  "

/* In the order of docs/ir.md. */
enum reason {
    BROKEN_RETURN,
    LONG_JUMP,
    KILLER,
    UNREACHABLE,
    UNRESOLVED_JUMP,
    INVALID_INSTRUCTION,
    UNEXPECTED_PC,
    NOT_LIFTED,
    NORETURN_RETURNED,
};
_Static_assert(NOT_LIFTED == UNKNOWN_CALLEE, "see layout.h");

static const char causes[][64] = {
    [BROKEN_RETURN] = "a function returned with the wrong stack height",
    [LONG_JUMP] = "a jump lost the stack pointer or the return address",
    [KILLER] = "a fatal system call returned",
    [UNREACHABLE] = "control went past a trap or the end of a function",
    [UNRESOLVED_JUMP] = "a jump has unknown targets",
    [INVALID_INSTRUCTION] = "an instruction or a system call replaces the CPU's state",
    [UNEXPECTED_PC] = "a jump table has no case for the destination",
    [NOT_LIFTED] = "no function was lifted at the destination",
    [NORETURN_RETURNED] = "a noreturn function returned",
};

/* The kernel's own form. */
struct action {
    void (*handler)(int, siginfo_t *, void *);
    unsigned long flags;
    void (*restorer)(void);
    uint64_t mask;
};

static volatile sig_atomic_t watches_traps;

/* Writes the text, with an address for each % in it. */
static void say(const char *text, uint64_t first, uint64_t second) {
    char line[256], *end = line;
    for (; *text; text++) {
        if (*text != '%') {
            *end++ = *text;
            continue;
        }
        *end++ = '0';
        *end++ = 'x';
        for (int shift = (63 - __builtin_clzl(first | 1)) & ~3; shift >= 0; shift -= 4) {
            *end++ = "0123456789abcdef"[first >> shift & 15];
        }
        first = second;
    }
    system_call(SYS_write, 2, (long)line, end - line, 0);
}

static void set_default(int number) {
    static const struct action untouched;
    system_call(SYS_rt_sigaction, number, (long)&untouched, 0, sizeof untouched.mask);
}

/* No handler of the program's may turn this into something else. */
static _Noreturn void die(int number) {
    uint64_t mask = 1ul << (number - 1);
    set_default(number);
    system_call(SYS_rt_sigprocmask, SIG_UNBLOCK, (long)&mask, 0, sizeof mask);
    system_call(SYS_tkill, system_call(SYS_gettid, 0, 0, 0, 0), number, 0, 0);
    __builtin_trap();
}

void pipeline_stop(const char *cause) {
    say("pipeline: ", 0, 0);
    say(cause, 0, 0);
    say("\n", 0, 0);
    die(SIGABRT);
}

void raise_exception_helper(int reason, uint64_t source, uint64_t destination) {
    say("pipeline: ", 0, 0);
    say(causes[reason], 0, 0);
    if (source) say(", at %", source, 0);
    if (destination) say(", going to %", destination, 0);
    say("\n", 0, 0);
    if (reason == NOT_LIFTED) {
        say(FIX "extraCodeAddresses: [%]\n", destination, 0);
    } else if ((reason == UNRESOLVED_JUMP || reason == UNEXPECTED_PC) && destination) {
        say(FIX "jumps: [{at: %, targets: [%]}]\n", source, destination);
    } else if (reason == NORETURN_RETURNED) {
        say(FIX "noreturn: false  (for the function or import that % calls)\n", source, 0);
    }
    die(SIGABRT);
}

/* The original's code is all traps, so this is how a library's call of an address that was not lifted ends. */
static void on_trap(int number, siginfo_t *info, void *context) {
    uint64_t address = program_counter(context) - PAST_TRAP - (uintptr_t)pipeline_image;
    if (info->si_code > 0 && address >= pipeline_code.start && address < pipeline_code.end) {
        raise_exception_helper(NOT_LIFTED, 0, address);
    }
    die(number);
}

/* The kernel wants a restorer even for a handler that never returns. */
void pipeline_watch_traps(void) {
    enum { HAS_RESTORER = 0x04000000 };
    struct action action = {0};
    if (system_call(SYS_rt_sigaction, TRAP_SIGNAL, 0, (long)&action, sizeof action.mask) == 0 && !action.handler) {
        action.handler = on_trap;
        action.flags = SA_SIGINFO | HAS_RESTORER;
        watches_traps = system_call(SYS_rt_sigaction, TRAP_SIGNAL, (long)&action, 0, sizeof action.mask) == 0;
    }
}

void pipeline_leave_traps(void) {
    if (watches_traps) set_default(TRAP_SIGNAL);
    watches_traps = 0;
}
