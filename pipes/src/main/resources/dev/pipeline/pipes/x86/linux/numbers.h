/* What layout.h needs to know of the CPU. */

/* The bytes of a return address on the guest stack, and on the host stack of a call that returns twice. */
#define RETURN_SLOT 8
#define HOST_RETURN_ROOM 8
#define PRESERVED_WORDS 6

/* What running erased code raises, and how far the program counter has moved by then. */
#define PAST_TRAP 1
#define TRAP_SIGNAL 5
#define TRAP_BYTE 0xcc

/* The first bytes of the C library's return from a signal handler: mov $SYS_rt_sigreturn, %rax; syscall. */
#define SIGNAL_RETURN 0x0f0000000fc0c748
