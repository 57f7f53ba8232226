/* Host stacks. This code runs in signal handlers, on their small stacks, and before the C library is initialised. */
#include "runtime.h"

#include <sys/mman.h>
#include <sys/resource.h>

enum {
    /* A guest frame may be 16 bytes where the host's saves six registers and spills more. Untouched pages are free. */
    HOST_BYTES_PER_GUEST_BYTE = 32,
    SMALLEST_GUEST_STACK = 8 << 20,
    LARGEST_GUEST_STACK = 64 << 20,
    SMALLEST_HOST_STACK = 1 << 20,
    STATE_SIZE = 16 << 10,
    /* The stacks end at these multiples of 2 GiB, which lie above a sanitizer's shadow and below a program's heap. */
    FIRST_PLACE = 0x2200,
    PLACES = 0x8000,
    /* Pushed arguments may still be on the guest stack at one setjmp of a function, and gone at the next. */
    FRAME_SLACK = 512,
};

/* They grow up from the end of the state. */
struct record {
    uintptr_t host_sp, host_return, guest_sp, guest_return;
    /* How many records have had this place. */
    uintptr_t generation;
    uintptr_t registers[PRESERVED_WORDS], csvs[PRESERVED_WORDS];
    struct diversion *diversion;
};
_Static_assert(offsetof(struct record, csvs) == RECORD_CSVS, "see layout.h");

#pragma GCC visibility push(hidden)
extern struct stack *pipeline_roots[1 << ROOT_BITS];
extern const char pipeline_destinations[];
extern const char *pipeline_table;
extern unsigned char pipeline_vector_width;
extern const unsigned char pipeline_wanted_width;
#pragma GCC visibility pop

static unsigned places_tried;

static size_t wanted_size(void) {
    struct rlimit limit = {0, 0};
    system_call(SYS_getrlimit, RLIMIT_STACK, (long)&limit, 0, 0);
    size_t guest = SMALLEST_GUEST_STACK;
    while (guest < limit.rlim_cur && guest < LARGEST_GUEST_STACK) guest *= 2;
    size_t size = guest * HOST_BYTES_PER_GUEST_BYTE;
    /* Under ulimit -v, nearly all of the address space stays the program's. */
    system_call(SYS_getrlimit, RLIMIT_AS, (long)&limit, 0, 0);
    while (size > limit.rlim_cur / (32 + 8 * places_tried) && size > SMALLEST_HOST_STACK) size /= 2;
    return size;
}

/* Of a mapping, a sixteenth lies above the boundary, and as much is left out at the bottom, to part it from the next. */
static struct stack *map_stack(void) {
    const uintptr_t owner = (uintptr_t)pipeline_roots;
    for (size_t size = wanted_size(); size >= SMALLEST_HOST_STACK;) {
        unsigned tried = __atomic_fetch_add(&places_tried, 1, __ATOMIC_RELAXED);
        if (tried >= PLACES) pipeline_stop("over 32,000 threads, contexts and nested calls from libraries are under way");
        uintptr_t boundary = (FIRST_PLACE + (owner / 4096 * 40503 + tried) % PLACES) * (STACK_MASK + 1ul);
        struct stack *stack = stack_at(boundary - 1);
        long start = boundary - size / 8 * 7, length = size / 16 * 15;
        /* A library that was closed and is opened again takes back the places that it had. */
        int flags = MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_STACK;
        if (word_at(&stack->owner) == owner) flags |= MAP_FIXED;
        long mapped = system_call(SYS_mmap, start, length, PROT_READ | PROT_WRITE, flags);
        if (mapped == start) {
            system_call(SYS_madvise, start, length, MADV_NOHUGEPAGE, 0);
            stack->owner = owner;
            stack->unused = (struct record *)((char *)stack + STATE_SIZE);
            stack->unused++->host_sp = start + length;
            return stack;
        } else if (mapped < 0) {
            size /= 2;
        } else {
            system_call(SYS_munmap, mapped, length, 0, 0);
        }
    }
    pipeline_stop("there is no memory for a host stack");
}

/* If another thread has filled the place meanwhile, the new stack goes further down the tree. */
void pipeline_add_stack(struct stack **place) {
    if (!pipeline_table) {
        if (pipeline_wanted_width) pipeline_vector_width = vector_width_up_to(pipeline_wanted_width);
        __atomic_store_n(&pipeline_table, pipeline_destinations, __ATOMIC_RELEASE);
    }
    struct stack *stack = map_stack(), *found;
    while ((found = __sync_val_compare_and_swap(place, NULL, stack))) place = found->children;
}

/* Where C runs on the real stack, a thread has one host stack, for its state and for frames of an unknown size. */
uintptr_t pipeline_thread_state(void) {
    uintptr_t thread = thread_pointer();
    struct stack **place = pipeline_roots;
    for (uintptr_t turns = thread / 4096;; turns /= 2) {
        if (!*place) pipeline_add_stack(place);
        struct stack *stack = *place;
        if (!stack->key && __sync_bool_compare_and_swap(&stack->key, 0, thread)) {
            *(uintptr_t *)((char *)stack + STATE_SP) = (uintptr_t)stack - 4096 - RETURN_SLOT;
        }
        if (stack->key == thread) return (uintptr_t)stack + STATE_START;
        place = &stack->children[turns % 2];
    }
}

/* A frame that runs again has outlived all deeper ones, so the table of records is a stack. Its first row holds only the end of
 * the mapping, which is above every frame. */
static struct record *drop_deeper_records(uintptr_t host, uintptr_t guest) {
    struct stack *stack = stack_at(host);
    struct record *end = stack->unused;
    while (end[-1].host_sp < host || (end[-1].host_sp == host && end[-1].guest_sp + FRAME_SLACK < guest)) end--;
    return stack->unused = end;
}

/* A function that has called setjmp calls this before it returns. */
void pipeline_forget_frame(void) { drop_deeper_records((uintptr_t)__builtin_dwarf_cfa(), UINTPTR_MAX); }

/* Runs at each return of setjmp. A program may bring its own frames back from a copy, but not the host's. */
void pipeline_resume(struct record *record, uintptr_t generation) {
    if (record >= stack_at(record->host_sp)->unused || record->generation != generation) {
        pipeline_stop("longjmp leads into a function that has ended, as it does where coroutines copy the stack");
    }
    drop_deeper_records(record->host_sp, record->guest_sp);
    pipeline_undivert(record->diversion);
}

/* The record of one call site in one frame. */
struct record *pipeline_record(const uintptr_t *host_sp, uintptr_t guest, uintptr_t guest_return) {
    uintptr_t host = (uintptr_t)host_sp;
    struct stack *stack = stack_at(host);
    const struct record *first = (struct record *)((char *)stack + STATE_SIZE);
    struct record *end = drop_deeper_records(host, guest);
    for (struct record *at = end - 1; at->host_sp == host && at->guest_sp <= guest + FRAME_SLACK; at--) {
        if (at->guest_sp == guest && at->host_return == *host_sp && at->guest_return == guest_return) {
            at->diversion = pipeline_diversion();
            return at;
        }
    }
    if ((uintptr_t)(end + 1) > first->host_sp) pipeline_stop("too many calls of setjmp are pending");
    end->generation++;
    end->host_sp = host;
    end->host_return = *host_sp;
    end->guest_sp = guest;
    end->guest_return = guest_return;
    end->diversion = pipeline_diversion();
    stack->unused = end + 1;
    return end;
}

/* Whether lifted code filled the buffer, in a frame that this one has called. Its first word is then a record. */
int pipeline_is_set_deeper(const uintptr_t *jump_buffer, uintptr_t host_sp) {
    const struct record *record = (const struct record *)word_at(jump_buffer);
    uintptr_t place = (uintptr_t)record / (STACK_MASK + 1ul);
    if (place - FIRST_PLACE >= PLACES || word_at(&record->host_sp) / (STACK_MASK + 1ul) != place - 1) return 0;
    const struct stack *stack = stack_at(host_sp);
    return stack_at(record->host_sp) == stack ? record->host_sp + HOST_RETURN_ROOM < host_sp
                                              : record->guest_sp + RETURN_SLOT < stack->caller_sp;
}
