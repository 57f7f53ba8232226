/* What happens around a signal handler of the program's.
 *
 * The kernel tells by the stack pointer whether the alternate stack is in use. While a handler's lifted code runs on a
 * host stack it would think not, and put the next signal on top of the handler's frames. So for as long as a handler
 * has the alternate stack, further signals are diverted to a spare one. */
#include "runtime.h"

#include <sys/mman.h>

enum { SPARE_ROOM = 64 << 10, DISARMED_IN_HANDLERS = (int)(1u << 31) };

/* It lies at the start of the spare stack's mapping. */
struct diversion {
    /* The complement of its own address, which tells a spare stack from one of the program's. */
    uintptr_t mark;
    stack_t in_use;
};

#pragma GCC visibility push(hidden)
extern const char pipeline_text[], pipeline_text_end[];
extern unsigned char pipeline_has_handled_signal;
#pragma GCC visibility pop

/* Of all threads. While there is none, nothing needs to ask the kernel. */
static unsigned diversions;

static int holds(const stack_t *stack, const void *address) {
    return (uintptr_t)address - (uintptr_t)stack->ss_sp < stack->ss_size;
}

/* The kernel refuses this while the stack pointer is in the old stack, so for one instruction there is none. */
static void set_alternate_stack(const stack_t *stack) {
    uint64_t all = -1, before;
    system_call(SYS_rt_sigprocmask, SIG_SETMASK, (long)&all, (long)&before, sizeof all);
    call_without_stack(SYS_sigaltstack, (long)stack);
    system_call(SYS_rt_sigprocmask, SIG_SETMASK, (long)&before, 0, sizeof before);
}

static struct diversion *diversion_to(const stack_t *stack) {
    struct diversion *diversion = (struct diversion *)((uintptr_t)stack->ss_sp - sizeof *diversion);
    return diversions && word_at(&diversion->mark) == ~(uintptr_t)diversion ? diversion : NULL;
}

/* The innermost one of this thread. */
struct diversion *pipeline_diversion(void) {
    stack_t current = {0};
    if (diversions) system_call(SYS_sigaltstack, 0, (long)&current, 0, 0);
    return diversion_to(&current);
}

static void use_spare_stack(struct diversion *diversion) {
    set_alternate_stack(&(stack_t){diversion + 1, 0, diversion->in_use.ss_size + SPARE_ROOM - sizeof *diversion});
}

static void divert(const stack_t *in_use) {
    size_t size = in_use->ss_size + SPARE_ROOM;
    long start = system_call(SYS_mmap, 0, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE);
    if (start < 0) pipeline_stop("there is no memory for a spare signal stack");
    struct diversion *diversion = (struct diversion *)start;
    *diversion = (struct diversion){~start, {in_use->ss_sp, 0, in_use->ss_size}};
    __atomic_fetch_add(&diversions, 1, __ATOMIC_RELAXED);
    use_spare_stack(diversion);
}

/* For handlers that have returned, or that a longjmp has left. */
void pipeline_undivert(struct diversion *until) {
    for (struct diversion *diversion; (diversion = pipeline_diversion()) && diversion != until;) {
        set_alternate_stack(&diversion->in_use);
        system_call(SYS_munmap, (long)diversion, diversion->in_use.ss_size + SPARE_ROOM, 0, 0);
        __atomic_fetch_sub(&diversions, 1, __ATOMIC_RELAXED);
    }
}

/* Stands in for sigaltstack, so that the program sees its own stack and never a spare one. */
int pipeline_sigaltstack(const stack_t *wanted, stack_t *old, int (*library)(const stack_t *, stack_t *)) {
    struct diversion *inner = pipeline_diversion(), *first = inner;
    if (!inner || !holds(&inner->in_use, __builtin_frame_address(0))) {
        pipeline_undivert(NULL);
        return library(wanted, old);
    }
    /* For this call the kernel knows again that a handler is running, and refuses a change. */
    set_alternate_stack(&inner->in_use);
    int result = library(wanted, old);
    use_spare_stack(inner);
    while (diversion_to(&first->in_use)) first = diversion_to(&first->in_use);
    if (old && result == 0) *old = (stack_t){first->in_use.ss_sp, SS_ONSTACK, first->in_use.ss_size};
    return result;
}

/* Of the general and vector registers. The float environment is the thread's real one, so a handler may change that. */
static uint64_t digest_of(const mcontext_t *registers) {
    uint64_t digest = 0;
    for (int i = 0; i < SAVED_WORDS; i++) digest = (digest ^ digest >> 29) * 0x9e3779b97f4a7c15u + saved_word(registers, i);
    return digest;
}

void pipeline_handle_signal(int number, siginfo_t *info, ucontext_t *context, uint64_t entry) {
    struct diversion *before = diversion_to(&context->uc_stack);
    const char *interrupted = (const char *)program_counter(context);
    int interrupts_lifted_code = interrupted >= pipeline_text && interrupted < pipeline_text_end;
    pipeline_has_handled_signal = 1;
    uint64_t digest = digest_of(&context->uc_mcontext);
    if (holds(&context->uc_stack, context) && !(context->uc_stack.ss_flags & DISARMED_IN_HANDLERS)) {
        divert(&context->uc_stack);
    }
    pipeline_enter(number, info, context, entry);
    pipeline_undivert(before);
    if (interrupts_lifted_code && digest != digest_of(&context->uc_mcontext)) {
        pipeline_stop("a signal handler changed the registers in its ucontext_t, which are not those of the original code");
    }
}
