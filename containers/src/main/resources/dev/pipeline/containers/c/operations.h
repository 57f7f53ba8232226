//: \bSTOP\b
enum STOP_REASON {
    STOP_BROKEN_RETURN,
    STOP_LONG_JUMP,
    STOP_KILLER,
    STOP_UNREACHABLE,
    STOP_UNRESOLVED_JUMP,
    STOP_INVALID_INSTRUCTION,
    STOP_UNEXPECTED_PC,
    STOP_UNKNOWN_CALLEE,
    STOP_NORETURN_RETURNED,
};
/* Says why the program cannot go on, and aborts. */
NORETURN __attribute__((cold)) void STOP(enum STOP_REASON, u64 source, u64 destination) SYMBOL("raise_exception_helper");

//: \bas_[uf]\d
/* The same bits as another type. */
#define BITS_AS(to, from) \
    static inline to as_##to(from x) { \
        union { to out; from in; } both = {0}; \
        both.in = x; \
        return both.out; \
    }
BITS_AS(u32, f32)
BITS_AS(f32, u32)
BITS_AS(u64, f64)
BITS_AS(f64, u64)
BITS_AS(u128, f80)
BITS_AS(f80, u128)

//: (COPY|FILL)_BYTES
static inline void COPY_BYTES(u64 to, u64 from, u64 size) {
    for (u64 i = 0; i < size; i++) *(U8 *)(to + i) = *(U8 *)(from + i);
}
static inline void FILL_BYTES(u64 to, u8 x, u64 size) {
    for (u64 i = 0; i < size; i++) *(U8 *)(to + i) = x;
}

//: \b(rot[lr]|sh[lr]d|ct[lt]z|ctpop|bswap)_u\d
#define BIT_OPERATIONS(type, bits) \
    static inline type rotl_##type(type x, u32 n) { return (u64)x << n % bits | x >> -n % bits; } \
    static inline type rotr_##type(type x, u32 n) { return x >> n % bits | (u64)x << -n % bits; } \
    static inline type shld_##type(type high, type low, u32 n) { return ((u128)high << bits | low) << n % bits >> bits; } \
    static inline type shrd_##type(type high, type low, u32 n) { return ((u128)high << bits | low) >> n % bits; } \
    static inline type ctlz_##type(type x) { return x ? __builtin_clzl(x) - (64 - bits) : bits; } \
    static inline type cttz_##type(type x) { return x ? __builtin_ctzl(x) : bits; } \
    static inline type ctpop_##type(type x) { return __builtin_popcountl(x); } \
    static inline type bswap_##type(type x) { return __builtin_bswap64(x) >> (64 - bits); }
BIT_OPERATIONS(u8, 8)
BIT_OPERATIONS(u16, 16)
BIT_OPERATIONS(u32, 32)
BIT_OPERATIONS(u64, 64)

//: TAKE_RESULT
#ifdef __x86_64__
/* One of two long double results. */
static inline f80 TAKE_RESULT(void) {
    f80 x;
    __asm__ volatile("fstpt %0" : "=m"(x) : : "memory", "st", "st(1)", "st(2)", "st(3)", "st(4)", "st(5)", "st(6)", "st(7)");
    return x;
}
#endif

//: \b(AT|TRY)\(
/* In a function with handlers, each call is marked with its address in the original, whose table says what an exception
 * does there. A call belongs to the next mark, so the mark before it lets an exception pass from any call that has none. */
#define CALL_SITE(address, note) \
    __asm__ volatile(".cfi_personality 0x1b, pipeline_personality\n.cfi_lsda 0x1b, pipeline_call_sites\n" \
                     "1: .pushsection .pipeline.call_sites, \"a\"\n.long 1b - ., " #address "\n.popsection /* " #note " */" \
                     : : : "memory")
#define AT(address, call) \
    ({ \
        CALL_SITE(0, address); \
        __auto_type RESULT = __builtin_choose_expr(__builtin_types_compatible_p(__typeof__(call), void), ((call), 0), (call)); \
        CALL_SITE(address, address); \
        RESULT; \
    })

//: helper_(unwinding|selector|exception)|caught_exception|\bTRY\(
#define caught_exception() ((void *)helper_exception())
#define helper_unwinding() __builtin_expect(STATE(bool, -951), 0)
#define helper_selector() STATE(u64, -935)
static inline u64 helper_exception(void) {
#ifdef __x86_64__
    __asm__ volatile("emms" : : : "st", "st(1)", "st(2)", "st(3)", "st(4)", "st(5)", "st(6)", "st(7)");
#endif
    STATE(bool, -951) = false;
    return STATE(u64, -943);
}

//: INSTRUCTION|\bsqrt_f|\bf\d+_to_[iu]
/* The CPU's own operations, which are defined for every operand and leave errno alone. */
#ifdef __aarch64__
#define INSTRUCTION(name, to, from, text, output) \
    static inline to name(from x) { \
        to result; \
        __asm__ volatile(text : output(result) : "w"(x)); \
        return result; \
    }
#define BINARY_INSTRUCTION(name, type, text) \
    static inline type name(type x, type y) { \
        __asm__(text : "+r"(x) : "r"(y)); \
        return x; \
    }
INSTRUCTION(sqrt_f32, f32, f32, "fsqrt %s0, %s1", "=w")
INSTRUCTION(sqrt_f64, f64, f64, "fsqrt %d0, %d1", "=w")
INSTRUCTION(f32_to_i32, u32, f32, "fcvtzs %w0, %s1", "=r")
INSTRUCTION(f32_to_i64, u64, f32, "fcvtzs %x0, %s1", "=r")
INSTRUCTION(f32_to_u32, u32, f32, "fcvtzu %w0, %s1", "=r")
INSTRUCTION(f32_to_u64, u64, f32, "fcvtzu %x0, %s1", "=r")
INSTRUCTION(f64_to_i32, u32, f64, "fcvtzs %w0, %d1", "=r")
INSTRUCTION(f64_to_i64, u64, f64, "fcvtzs %x0, %d1", "=r")
INSTRUCTION(f64_to_u32, u32, f64, "fcvtzu %w0, %d1", "=r")
INSTRUCTION(f64_to_u64, u64, f64, "fcvtzu %x0, %d1", "=r")
#else
#define INSTRUCTION(name, to, from, mnemonic, output) \
    static inline to name(from x) { \
        to result; \
        __asm__ volatile(mnemonic " %1, %0" : output(result) : "x"(x)); \
        return result; \
    }
#define BINARY_INSTRUCTION(name, to, from, mnemonic) \
    static inline to name(from x, from y) { \
        __asm__(mnemonic " %1, %0" : "+x"(x) : "x"(y)); \
        return (to)x; \
    }
INSTRUCTION(sqrt_f32, f32, f32, "sqrtss", "=x")
INSTRUCTION(sqrt_f64, f64, f64, "sqrtsd", "=x")
INSTRUCTION(f32_to_i32, u32, f32, "cvttss2si", "=r")
INSTRUCTION(f32_to_i64, u64, f32, "cvttss2si", "=r")
INSTRUCTION(f64_to_i32, u32, f64, "cvttsd2si", "=r")
INSTRUCTION(f64_to_i64, u64, f64, "cvttsd2si", "=r")
#endif
