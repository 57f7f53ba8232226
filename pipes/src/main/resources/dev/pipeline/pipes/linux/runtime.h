/* What the runtime's C files and crossings.S call of each other.
 *
 * The runtime uses no library, no thread-local data and no relocation. So it works beside any C library, in a library that
 * dlopen loads, and in a static program that has not set those things up yet. */
#pragma GCC target("general-regs-only")
#define _GNU_SOURCE
#include <signal.h>
#include <stddef.h>
#include <stdint.h>
#include <sys/syscall.h>
#include <ucontext.h>

#include "layout.h"

#pragma GCC visibility push(hidden)

struct diversion;
struct record;

/* The start of a host stack's state. */
struct stack {
    uintptr_t caller_sp, return_address;
    /* Which call from native code is using it, or 0. */
    uintptr_t key;
    struct stack *children[2];
    uintptr_t owner;
    uintptr_t resume;
    struct record *unused;
};
_Static_assert(offsetof(struct stack, children) == STACK_CHILDREN && offsetof(struct stack, resume) == STACK_RESUME,
               "see layout.h");

static inline struct stack *stack_at(uintptr_t host_sp) { return (struct stack *)((host_sp | STACK_MASK) - STATE_START); }

/* Address 0 of the original, and the bounds of its code from there. */
extern char pipeline_image[] __asm__("pipeline.image");
extern const struct {
    uint32_t start, end;
} pipeline_code;

extern const char pipeline_is_natural;

uintptr_t pipeline_thread_state(void);
void pipeline_construct(int count, char **arguments, char **environment);
void pipeline_add_stack(struct stack **place);
int pipeline_is_set_deeper(const uintptr_t *jump_buffer, uintptr_t host_sp);
struct record *pipeline_record(const uintptr_t *host_sp, uintptr_t guest, uintptr_t guest_return);
void pipeline_resume(struct record *record, uintptr_t generation);
void pipeline_forget_frame(void) __asm__("helper.forget_frame");

void pipeline_handle_signal(int number, siginfo_t *info, ucontext_t *context, uint64_t entry);
void pipeline_enter(int number, siginfo_t *info, ucontext_t *context, uint64_t entry);
struct diversion *pipeline_diversion(void);
void pipeline_undivert(struct diversion *until);
int pipeline_sigaltstack(const stack_t *wanted, stack_t *old, int (*library)(const stack_t *, stack_t *));

void pipeline_watch_traps(void);
void pipeline_leave_traps(void);
_Noreturn void pipeline_stop(const char *cause);
_Noreturn void raise_exception_helper(int reason, uint64_t source, uint64_t destination);

#pragma GCC visibility pop

#include "machine.h"

/* A word that may not be readable, or else 0. A wait on it for no time lets the kernel try first. */
static inline uintptr_t word_at(const uintptr_t *address) {
    enum { PRIVATE_WAIT = 128, DIFFERS = -11, TIMED_OUT = -110 };
    const long no_time[2] = {0, 0};
    long outcome = system_call(SYS_futex, (long)address, PRIVATE_WAIT, 1, (long)no_time);
    return outcome == DIFFERS || outcome == TIMED_OUT ? *address : 0;
}
