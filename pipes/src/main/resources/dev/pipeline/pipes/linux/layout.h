/* The records that the runtime's C and assembly share. docs/recompiling.md describes the two stacks. */

#include "numbers.h"

/* A host stack ends at a multiple of 2 GiB, so code that runs on one finds its state by setting these bits of its stack pointer. */
#define STACK_MASK 0x7fffffff
/* How far below that address the state starts. The frames lie below the state. */
#define STATE_START 1023

/* The runtime's own part of the state. StateLayout.java gives the rest, which compiled code uses too. */
#define STACK_CALLER_SP 0
#define STACK_RETURN 8
#define STACK_KEY 16
#define STACK_CHILDREN 24
#define STACK_RESUME 48

#define STATE_SP 96
#define ROOT_BITS 6

/* The low bits of the address to which a library returns, in every recompiled file. */
#define RETURN_MARK 0x3d4

/* What a call that returns twice must bring back. */
#define RECORD_HOST_SP 0
#define RECORD_HOST_RETURN 8
#define RECORD_GUEST_SP 16
#define RECORD_GUEST_RETURN 24
#define RECORD_GENERATION 32
#define RECORD_REGISTERS 40
#define RECORD_CSVS (RECORD_REGISTERS + 8 * PRESERVED_WORDS)

/* The first arguments of raise_exception_helper that the runtime passes itself. */
#define UNKNOWN_CALLEE 7
