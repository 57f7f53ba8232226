/* Exceptions. The system's unwinder walks the host frames, and the original's own personality routine and tables decide what
 * each of them does. For that, a frame is shown to the routine as the original's frame at the same call.
 *
 * In a function that has a table of handlers, a mark follows every call. It names this personality routine, and adds a row
 * to pipeline_call_sites. */
#include "runtime.h"

#include <unwind.h>

struct call_site {
    int32_t distance_to_mark;
    /* In the original. It is 0 for a tail call, when the original's frame is gone. */
    uint32_t call;
};

/* One entry of the original's unwind table. */
struct handlers {
    uint32_t start, end, table, personality, is_indirect;
};

/* Which words of an unwinder's context hold a frame's stack pointer, return address, table and start. Its interface has no
 * way to set the last two. */
struct places {
    int stack_pointer, address, table, start;
};

/* Of GCC's unwinder, and of LLVM's. Only the first tells a frame that a signal interrupted, by the top bit of a word. */
static const struct places unwinders[] = {GCC_PLACES, LLVM_PLACES};

#pragma GCC visibility push(hidden)
extern const struct call_site pipeline_call_sites[], pipeline_call_sites_end[];
extern const struct handlers pipeline_handlers[], pipeline_handlers_end[];
void pipeline_land(void);
_Unwind_Reason_Code pipeline_personality(int, _Unwind_Action, _Unwind_Exception_Class, struct _Unwind_Exception *, uintptr_t *);
#pragma GCC visibility pop

/* The marks give the address of the call sites as their function's table, which shows whose context this is. */
static const struct places *places_in(const uintptr_t *context) {
    for (size_t i = 0; i < sizeof unwinders / sizeof *unwinders; i++) {
        if (context[unwinders[i].table] == (uintptr_t)pipeline_call_sites) return &unwinders[i];
    }
    pipeline_stop("an exception is thrown by an unwinder that is neither GCC's nor LLVM's");
}

/* By the first mark at or after a return address. */
static uint32_t call_before(uintptr_t address) {
    const struct call_site *low = pipeline_call_sites, *high = pipeline_call_sites_end;
    while (low < high) {
        const struct call_site *middle = low + (high - low) / 2;
        if ((uintptr_t)middle + middle->distance_to_mark < address) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low < pipeline_call_sites_end ? low->call : 0;
}

static const struct handlers *handlers_of(uint32_t call) {
    const struct handlers *low = pipeline_handlers, *high = pipeline_handlers_end - 1;
    while (low < high) {
        const struct handlers *middle = low + (high - low) / 2;
        if (middle->end <= call) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

_Unwind_Reason_Code pipeline_personality(
    int version, _Unwind_Action actions, _Unwind_Exception_Class class, struct _Unwind_Exception *exception, uintptr_t *context) {
    const struct places *places = places_in(context);
    uintptr_t address = context[places->address], start = context[places->start];
    if (places == unwinders && context[places->start + 1] >> 63) {
        if (actions & _UA_FORCE_UNWIND) return _URC_CONTINUE_UNWIND;
        pipeline_stop("a signal handler throws an exception into a function that has handlers");
    }
    uint32_t call = call_before(address);
    if (!call) return _URC_CONTINUE_UNWIND;
    /* In C, pthread_cleanup_push sets a jump buffer. glibc jumps there once it has passed that frame, which it cannot tell on
     * a host stack. So the frames further out wait until the clean-up has run and the unwinding starts again. */
    if (actions & _UA_FORCE_UNWIND && pipeline_is_set_deeper((uintptr_t *)exception->private_2, context[places->stack_pointer])) {
        return _URC_CONTINUE_UNWIND;
    }

    const struct handlers *handlers = handlers_of(call);
    char *personality = pipeline_image + handlers->personality;
    context[places->address] = (uintptr_t)pipeline_image + call + 1;
    context[places->table] = (uintptr_t)pipeline_image + handlers->table;
    context[places->start] = (uintptr_t)pipeline_image + handlers->start;
    _Unwind_Reason_Code result = ((_Unwind_Personality_Fn)(handlers->is_indirect ? *(char **)personality : personality))(
        version, actions, class, exception, (struct _Unwind_Context *)context);
    context[places->table] = (uintptr_t)pipeline_call_sites;
    context[places->start] = start;
    context[places->address] = address;
    if (result == _URC_INSTALL_CONTEXT) {
        stack_at(pipeline_is_natural ? pipeline_thread_state() : context[places->stack_pointer])->resume = address;
        context[places->address] = (uintptr_t)pipeline_land;
    }
    return result;
}
