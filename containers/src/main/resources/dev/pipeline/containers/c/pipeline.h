/* What all decompiled functions share. It needs GCC or Clang. */

#include <stdbool.h>

#pragma GCC diagnostic ignored "-Waddress-of-packed-member"
#pragma GCC diagnostic ignored "-Wunused-function"

/* A name in small letters is the type of a value. In capitals it is that type in the program's memory, where every access
 * happens, may fault, and needs no alignment. */
#define TYPE(name, NAME, ...) \
    typedef __VA_ARGS__ name; \
    typedef volatile name __attribute__((__may_alias__, __aligned__(1))) NAME
#define VECTOR_TYPE(name, NAME, lane, count) TYPE(name, NAME, lane __attribute__((__vector_size__(count * sizeof(lane)))))

typedef volatile bool BOOL;
TYPE(u8, U8, unsigned char);
TYPE(i8, I8, signed char);
TYPE(u16, U16, unsigned short);
TYPE(i16, I16, short);
TYPE(u32, U32, unsigned);
TYPE(i32, I32, int);
TYPE(u64, U64, unsigned long);
TYPE(i64, I64, long);
TYPE(u128, U128, unsigned __int128);
TYPE(i128, I128, __int128);
TYPE(f32, F32, float);
TYPE(f64, F64, double);
TYPE(f80, F80, long double);
VECTOR_TYPE(v16u8, V16U8, u8, 16);
VECTOR_TYPE(v16i8, V16I8, i8, 16);
VECTOR_TYPE(v8u16, V8U16, u16, 8);
VECTOR_TYPE(v8i16, V8I16, i16, 8);
VECTOR_TYPE(v4u32, V4U32, u32, 4);
VECTOR_TYPE(v4i32, V4I32, i32, 4);
VECTOR_TYPE(v2u64, V2U64, u64, 2);
VECTOR_TYPE(v2i64, V2I64, i64, 2);
VECTOR_TYPE(v4f32, V4F32, f32, 4);
VECTOR_TYPE(v2f64, V2F64, f64, 2);

#define NULL 0
#define PACKED __attribute__((__packed__))
#define ALIGNED(bytes) __attribute__((__aligned__(bytes)))
#define TARGET(features) __attribute__((__target__(features)))
#define NORETURN __attribute__((__noreturn__))
#define RETURNS_TWICE __attribute__((__returns_twice__))
#define SYMBOL(name) __asm__(name) __attribute__((__visibility__("hidden")))

/* An array in a struct. The count is a guess, so the compiler must not rely on it. */
#define ARRAY(type, name, count) \
    union PACKED { \
        type name[0]; \
        type name##_room[count]; \
    }

/* The program's data stays where it was, and so does the address that stands for a function. */
extern char IMAGE_START[] SYMBOL("pipeline.image");
#define IMAGE ((u64)IMAGE_START)
#define DATA(address, ...) (IMAGE + address)
#define STRING(address, text) ((U8 *)DATA(address))
#define CODE(address, function) DATA(address)
#define GLOBAL(type, address) (*(type *)DATA(address))
#define GLOBAL_ARRAY(type, address) ((type *)DATA(address))

/* A function links by its address, so a rename changes no object. */
#define LIFTED(address) SYMBOL("pipeline.fn." #address) __attribute__((__noinline__))
/* Keeps the compiler from learning anything of a function from its body. */
#ifdef __clang__
#define UNSEEN __attribute__((__noinline__, __weak__))
#else
#define UNSEEN __attribute__((__noipa__))
#endif
#define ADAPTER(address) SYMBOL("pipeline.adapter." #address)
/* The runtime starts the program, so its main is a function like any other. */
#define main PROGRAM_MAIN

/* A library's function takes each integer or pointer as a whole word. */
#define WORD(x) __builtin_choose_expr(sizeof(x) == 16, (x), 1 ? __builtin_choose_expr(sizeof(x) == 16, 0, (x)) : 0ul)
#define WORDS_1(x, ...) WORD(x) __VA_OPT__(, __VA_ARGS__)
#define WORDS_2(x, ...) WORD(x) __VA_OPT__(, WORDS_1(__VA_ARGS__))
#define WORDS_3(x, ...) WORD(x) __VA_OPT__(, WORDS_2(__VA_ARGS__))
#define WORDS_4(x, ...) WORD(x) __VA_OPT__(, WORDS_3(__VA_ARGS__))
#define WORDS_5(x, ...) WORD(x) __VA_OPT__(, WORDS_4(__VA_ARGS__))
#define WORDS_6(x, ...) WORD(x) __VA_OPT__(, WORDS_5(__VA_ARGS__))
#define WORDS_7(x, ...) WORD(x) __VA_OPT__(, WORDS_6(__VA_ARGS__))
#define WORDS(x, ...) (u64)(x) __VA_OPT__(, WORDS_7(__VA_ARGS__))

#define NEVER_RETURNS(call) ((void)(call), STOP(STOP_NORETURN_RETURNED, 0, 0))
#define NO_WAY_BACK(call) NEVER_RETURNS(call)

/* A value that the compiler cannot compute with, so that the CPU does. */
static inline f32 opaque_f32(f32 x) { return *(F32 *)&x; }
static inline f64 opaque_f64(f64 x) { return *(F64 *)&x; }

/* A register that crosses calls outside their parameters and result lies in the state, above the compiler's own stack. */
static inline __attribute__((__always_inline__)) u64 OWN_STACK(void) {
    u64 top;
#ifdef __aarch64__
    __asm__("mov %0, sp" : "=r"(top));
#else
    __asm__("mov %%rsp, %0" : "=r"(top));
#endif
    return top;
}
#define STATE(type, offset) (((struct __attribute__((__may_alias__)) { type x; } *)((OWN_STACK() | 0x7fffffff) + offset))->x)
#define csv_pc STATE(u64, -919)
#define csv_sp STATE(u64, -927)

/* A callee whose prototype is unknown gets the integers that the call shows, and the other registers as they are. */
#ifdef __aarch64__
#define RETURN_SLOT 0
#define csv_x0 STATE(u64, -903)
#define csv_x1 STATE(u64, -895)
#define csv_x2 STATE(u64, -887)
#define csv_x3 STATE(u64, -879)
#define csv_x4 STATE(u64, -871)
#define csv_x5 STATE(u64, -863)
#define csv_x6 STATE(u64, -855)
#define csv_x7 STATE(u64, -847)
#define csv_v0 STATE(v2u64, -831)
#define csv_v1 STATE(v2u64, -815)
#define csv_v2 STATE(v2u64, -799)
#define csv_v3 STATE(v2u64, -783)
#define csv_v4 STATE(v2u64, -767)
#define csv_v5 STATE(v2u64, -751)
#define csv_v6 STATE(v2u64, -735)
#define csv_v7 STATE(v2u64, -719)
#define NINTH(_1, _2, _3, _4, _5, _6, _7, _8, x, ...) x
#define REST(...) \
    NINTH(__VA_ARGS__ __VA_OPT__(,) AFTER_8, AFTER_7, AFTER_6, AFTER_5, AFTER_4, AFTER_3, AFTER_2, AFTER_1, AFTER_0, 0)()
#define AFTER_0() , csv_x0 AFTER_1()
#define AFTER_1() , csv_x1 AFTER_2()
#define AFTER_2() , csv_x2 AFTER_3()
#define AFTER_3() , csv_x3 AFTER_4()
#define AFTER_4() , csv_x4 AFTER_5()
#define AFTER_5() , csv_x5 AFTER_6()
#define AFTER_6() , csv_x6 AFTER_7()
#define AFTER_7() , csv_x7 AFTER_8()
#define AFTER_8()
#define ALL_WORDS(_1, _2, _3, _4, _5, _6, _7, _8) \
    (u64)(_1), (u64)(_2), (u64)(_3), (u64)(_4), (u64)(_5), (u64)(_6), (u64)(_7), (u64)(_8)
#define ALL_VECTORS csv_v0, csv_v1, csv_v2, csv_v3, csv_v4, csv_v5, csv_v6, csv_v7
#else
#define RETURN_SLOT 8
#define csv_rsp csv_sp
#define csv_rdi STATE(u64, -903)
#define csv_rsi STATE(u64, -895)
#define csv_rdx STATE(u64, -887)
#define csv_rcx STATE(u64, -879)
#define csv_r8 STATE(u64, -871)
#define csv_r9 STATE(u64, -863)
#define csv_xmm0 STATE(v2u64, -847)
#define csv_xmm1 STATE(v2u64, -831)
#define csv_xmm2 STATE(v2u64, -815)
#define csv_xmm3 STATE(v2u64, -799)
#define csv_xmm4 STATE(v2u64, -783)
#define csv_xmm5 STATE(v2u64, -767)
#define csv_xmm6 STATE(v2u64, -751)
#define csv_xmm7 STATE(v2u64, -735)
#define SEVENTH(_1, _2, _3, _4, _5, _6, x, ...) x
#define REST(...) SEVENTH(__VA_ARGS__ __VA_OPT__(,) AFTER_6, AFTER_5, AFTER_4, AFTER_3, AFTER_2, AFTER_1, AFTER_0, 0)()
#define AFTER_0() , csv_rdi AFTER_1()
#define AFTER_1() , csv_rsi AFTER_2()
#define AFTER_2() , csv_rdx AFTER_3()
#define AFTER_3() , csv_rcx AFTER_4()
#define AFTER_4() , csv_r8 AFTER_5()
#define AFTER_5() , csv_r9 AFTER_6()
#define AFTER_6()
#define ALL_WORDS(_1, _2, _3, _4, _5, _6) (u64)(_1), (u64)(_2), (u64)(_3), (u64)(_4), (u64)(_5), (u64)(_6)
#define ALL_VECTORS csv_xmm0, csv_xmm1, csv_xmm2, csv_xmm3, csv_xmm4, csv_xmm5, csv_xmm6, csv_xmm7
/* The canary of the stack protector. */
#define STACK_GUARD (*(__seg_fs U64 *)40)
#endif

/* Stack arguments with no bound go on the guest stack, where libraries look for them. */
static inline u64 PUSH_WORDS(u64 from, u64 size) {
    u64 top = csv_sp, to = (top - size) & -64;
    if (from == top + RETURN_SLOT) return top;
    for (u64 i = 0; i < size; i += 8) *(U64 *)(to + i) = *(U64 *)(from + i);
    csv_sp = to - RETURN_SLOT;
    return top;
}
#define PUSH_ARGUMENTS(from, size) PUSH_WORDS((u64)(from), size)
#define POP_ARGUMENTS(top) (csv_sp = (top))

/* A frame whose address escapes lies on the guest stack, which is the thread's real one. It lies deeper the more the
 * compiler's own stack has grown, so that a program can still tell the depth of a recursion by the address of a local.
 * One with the alignment 8 lies right below its stack arguments. */
static inline void *ENTER_FRAME(u64 size, u64 x) {
    u64 top = STATE(u64, -959) + OWN_STACK() / 16;
    csv_sp = (((x > 8 && top < csv_sp ? top : csv_sp) + RETURN_SLOT) & -x) - 2 * RETURN_SLOT - size;
    return (void *)(csv_sp + RETURN_SLOT);
}
static inline void LEAVE_FRAME(const u64 *top) { csv_sp = *top; }
#define FRAME(type, bytes) \
    const u64 FRAME_TOP __attribute__((__cleanup__(LEAVE_FRAME))) = csv_sp; \
    __typeof__(type) *const FRAME_START = ENTER_FRAME(sizeof(type), bytes)
#define frame (*FRAME_START)
/* The stack pointer on entry, whether or not the function has a frame. */
static const u64 FRAME_TOP __attribute__((__unused__)) = 0;
#define csv_top (FRAME_TOP ? FRAME_TOP : csv_sp)

/* A call of unknown code. */
#define SPREAD(...) ALL_WORDS(__VA_ARGS__)
#define COMPLETED(...) SPREAD(__VA_ARGS__ REST(__VA_ARGS__))
#define UNKNOWN_PARAMETERS v2u64, v2u64, v2u64, v2u64, v2u64, v2u64, v2u64, v2u64, ...
#define UNKNOWN_ARGUMENTS(...) ALL_VECTORS __VA_OPT__(, WORDS(__VA_ARGS__)) REST(__VA_ARGS__)

u64 DISPATCH(UNKNOWN_PARAMETERS) SYMBOL("function_dispatcher");
#define CALL(target, ...) (csv_pc = (u64)(target) - IMAGE, DISPATCH(UNKNOWN_ARGUMENTS(__VA_ARGS__)))

/* For a pointer that may lead to setjmp, vfork or one of their kin. */
u64 DISPATCH_TWICE(UNKNOWN_PARAMETERS) SYMBOL("function_dispatcher") RETURNS_TWICE;
#define CALL_TWICE(target, ...) (csv_pc = (u64)(target) - IMAGE, DISPATCH_TWICE(UNKNOWN_ARGUMENTS(__VA_ARGS__)))
/* A function that has called setjmp says that it returns, after which no longjmp may lead into it. */
void helper_forget_frame(void) SYMBOL("helper.forget_frame");

/* A call that has a handler. If it throws, it returns at once, and helper_unwinding is true. */
#define TRY(address, call) \
    ({ \
        const u64 TOP = csv_sp; \
        __auto_type OUTCOME = AT(address, call); \
        csv_sp = TOP; \
        OUTCOME; \
    })
