/* Part of runtime.h: what differs between CPUs. */
#include <cpuid.h>

#define GCC_PLACES {18, 19, 20, 23}
#define LLVM_PLACES {9, 18, 25, 23}

static inline long system_call(long number, long first, long second, long third, long fourth) {
    register long r10 __asm__("r10") = fourth, r8 __asm__("r8") = -1, r9 __asm__("r9") = 0;
    __asm__ volatile("syscall"
                     : "+a"(number)
                     : "D"(first), "S"(second), "d"(third), "r"(r10), "r"(r8), "r"(r9)
                     : "rcx", "r11", "memory");
    return number;
}

static inline void call_without_stack(long number, long first) {
    __asm__ volatile("mov %%rsp, %%rdx; xor %%esp, %%esp; syscall; mov %%rdx, %%rsp"
                     : "+a"(number)
                     : "D"(first), "S"(0L)
                     : "rcx", "rdx", "r11", "cc", "memory");
}

static inline uintptr_t thread_pointer(void) {
    uintptr_t thread;
    __asm__("mov %%fs:0, %0" : "=r"(thread));
    return thread;
}

/* A program may use wide vectors only on a CPU that has them. The width counts 1 for ymm and 2 for zmm. */
static inline int vector_width_up_to(int wanted) {
    enum { YMM_STATE = 0x06, ZMM_STATE = 0xe6 };
    unsigned features = 0, enabled = 0, unused;
    __get_cpuid(1, &unused, &unused, &features, &unused);
    if (features & bit_OSXSAVE) __asm__("xgetbv" : "=a"(enabled), "=d"(unused) : "c"(0));
    int has = ((enabled & YMM_STATE) == YMM_STATE) + ((enabled & ZMM_STATE) == ZMM_STATE);
    return has < wanted ? has : wanted;
}

static inline uintptr_t program_counter(const ucontext_t *context) { return context->uc_mcontext.gregs[REG_RIP]; }

enum { SAVED_WORDS = REG_EFL + 1 + 16 * 4 };

static inline uint64_t saved_word(const mcontext_t *registers, int index) {
    if (index <= REG_EFL) return registers->gregs[index];
    index -= REG_EFL + 1;
    return registers->fpregs ? registers->fpregs->_xmm[index / 4].element[index % 4] : 0;
}
