/* Part of runtime.h: what differs between CPUs. */

#define GCC_PLACES {98, 99, 100, 103}
#define LLVM_PLACES {33, 34, 70, 68}

static inline long system_call(long number, long first, long second, long third, long fourth) {
    register long x8 __asm__("x8") = number, x0 __asm__("x0") = first, x1 __asm__("x1") = second;
    register long x2 __asm__("x2") = third, x3 __asm__("x3") = fourth, x4 __asm__("x4") = -1, x5 __asm__("x5") = 0;
    __asm__ volatile("svc #0" : "+r"(x0) : "r"(x8), "r"(x1), "r"(x2), "r"(x3), "r"(x4), "r"(x5) : "memory");
    return x0;
}

static inline void call_without_stack(long number, long first) {
    register long x8 __asm__("x8") = number, x0 __asm__("x0") = first, x1 __asm__("x1") = 0;
    __asm__ volatile("mov x2, sp; mov sp, x1; svc #0; mov sp, x2" : "+r"(x0) : "r"(x8), "r"(x1) : "x2", "memory");
}

static inline uintptr_t thread_pointer(void) { return (uintptr_t)__builtin_thread_pointer(); }

/* A vector has one part. */
static inline int vector_width_up_to(__attribute__((unused)) int wanted) { return 0; }

static inline uintptr_t program_counter(const ucontext_t *context) { return context->uc_mcontext.pc; }

/* The vectors follow a header of two words, in the first record after the general registers. */
enum { GENERAL_WORDS = 34, SAVED_WORDS = GENERAL_WORDS + 2 * 32 };

static inline uint64_t saved_word(const mcontext_t *registers, int index) {
    typedef uint64_t __attribute__((may_alias)) word;
    return index < GENERAL_WORDS ? ((const word *)&registers->fault_address)[1 + index]
                                 : ((const word *)registers->__reserved)[2 + index - GENERAL_WORDS];
}
