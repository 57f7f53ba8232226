//: ^
/* Build with -fwrapv -fno-strict-aliasing -fsigned-char -fno-builtin. */
#include <stdbool.h>
#pragma GCC diagnostic ignored "-Wincompatible-pointer-types"
#pragma GCC diagnostic ignored "-Wpointer-sign"
#define NULL 0
#define NORETURN __attribute__((__noreturn__))
#define SYMBOL(name) __asm__(name) __attribute__((__visibility__("hidden")))
#define LIFTED(address) SYMBOL("pipeline.fn." #address)

//: \bORIGINAL\b
/* A string, a global or a function at the address that it has in the original, to which the program's data points. */
extern char IMAGE_START[] SYMBOL("pipeline.image");
#define ORIGINAL(thing, address) (*(__typeof__(thing) *)(IMAGE_START + address))

//: \bIMPORTED\b
/* A variable of another file, at the address that a slot of the original holds. */
#define IMPORTED(variable, slot) (*ORIGINAL(&variable, slot))

//: \bcode\b
/* A function whose prototype is unknown. */
typedef long code();

//: \balloca\b
#define alloca __builtin_alloca

//: \bALIGNED\b
#define ALIGNED(bytes) __attribute__((__aligned__(bytes)))

//: \bTARGET\b
#define TARGET(features) __attribute__((__target__(features)))

//: \bRETURNS_TWICE\b
#define RETURNS_TWICE __attribute__((__returns_twice__))

//: \bva_(list|start|arg)\b
struct __va_list_tag {
#ifdef __aarch64__
    void *stack, *gr_top, *vr_top;
    int gr_offs, vr_offs;
#else
    unsigned gp_offset, fp_offset;
    void *overflow_arg_area, *reg_save_area;
#endif
};
typedef struct __va_list_tag va_list[1];
#define va_start(list, last) __builtin_va_start(*(__builtin_va_list *)(list), last)
#define va_arg(list, type) __builtin_va_arg(*(__builtin_va_list *)(list), type)

//: \b(v\d+)?[uifUIF]\d+\b|_[uif]\d+\b
typedef unsigned char u8, U8;
typedef signed char i8;
typedef unsigned short u16;
typedef short i16;
typedef unsigned u32;
typedef int i32;
typedef unsigned long u64;
typedef long i64;
typedef unsigned __int128 u128;
typedef float f32;
typedef double f64;
typedef long double f80;

//: \bv\d+[uif]\d+\b
#define VECTOR_TYPE(name, NAME, lane, count) typedef lane name __attribute__((__vector_size__(count * sizeof(lane)), __aligned__(1)))
#define LANES(count, bits) VECTOR_TYPE(v##count##u##bits, , u##bits, count); VECTOR_TYPE(v##count##i##bits, , i##bits, count)
LANES(16, 8);
LANES(8, 16);
LANES(4, 32);
LANES(2, 64);
VECTOR_TYPE(v4f32, , f32, 4);
VECTOR_TYPE(v2f64, , f64, 2);

//: \bSTATE\b|\bcsv_
/* Each thread has room for the registers that C has no place for, and a second stack for frames of an unknown size. */
char *THREAD_STATE(void) SYMBOL("pipeline_thread_state");
#define STATE(type, offset) (*(type *)(THREAD_STATE() + offset))

//: \bTRY\b
/* A call that has a handler. If it throws, control goes to the label after it. With no label the call then returns at once, and
 * helper_unwinding is true. */
#define TRY(address, call, ...) \
    ({ \
        __auto_type OUTCOME = AT(address, call); \
        __VA_OPT__(if (helper_unwinding()) goto __VA_ARGS__;) \
        OUTCOME; \
    })
