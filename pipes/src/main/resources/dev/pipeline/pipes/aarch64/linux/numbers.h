/* What layout.h needs to know of the CPU. */

/* The bytes of a return address on the guest stack, and on the host stack of a call that returns twice. */
#define RETURN_SLOT 0
#define HOST_RETURN_ROOM 16
/* x19 to x30, and the lower halves of v8 to v15. */
#define PRESERVED_WORDS 20

/* What running erased code raises, and how far the program counter has moved by then. */
#define PAST_TRAP 0
#define TRAP_SIGNAL 4
#define TRAP_BYTE 0

/* The kernel's return from a signal handler: mov x8, #SYS_rt_sigreturn; svc #0. */
#define SIGNAL_RETURN 0xd4000001d2801168
/* From the handler's stack pointer to its context. */
#define SIGNAL_CONTEXT 128
