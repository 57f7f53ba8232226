/* flags: -pthread -rdynamic; not: *-musl* *-static* patches; runs: "" */
/* The rarer ways from the program to a library and back. */
#include "check.h"
#include <dlfcn.h>
#include <errno.h>
#include <execinfo.h>
#include <pthread.h>
#include <setjmp.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <ucontext.h>

__thread _Alignas(128) const char *greeting = "relocated in every thread";
__thread long exported_count = 41;
int exported(int n) { return n * 3; }

/* Functions with no room for a jump between them, and a table among the code. */
int only_returns(void), gives_zero(void), gives_argument(int);
__asm__(".text\n"
        ".globl only_returns, gives_zero, gives_argument\n"
        ".hidden only_returns, gives_zero, gives_argument\n"
        "only_returns: ret\n"
        BY_CPU("gives_zero: xor %eax, %eax; ret\n"
               "gives_argument: mov %edi, %eax; ret\n"
               "from_table: mov among_code+4(%rip), %eax; ret\n",
               "gives_zero: mov w0, #0; ret\n"
               "gives_argument: ret\n"
               "from_table: ldr w0, among_code+4; ret\n")
        ".p2align 4\n"
        "among_code: .long 0x06060606, 0x12345678\n"
        ".p2align 4");
int from_table(void);

static void *in_thread(void *unused) { return (void *)(strlen(greeting) + (uintptr_t)HIDE(&greeting) % 128); }

static void *through_library(void *body, void *argument) {
    pthread_t thread;
    void *result;
    pthread_create(&thread, NULL, body, argument);
    pthread_join(thread, &result);
    return result;
}

static int nested(const void *left, const void *right) {
    int depth = *(const int *)left, pair[] = {depth - 1, depth - 1};
    if (depth > 0) qsort(pair, 2, sizeof *pair, nested);
    exported_count++;
    return 0;
}

static volatile int seen_errno;
static void reads_errno(int number) { seen_errno = errno; }
static void faults_once(int number, siginfo_t *info, void *context) {
    seen_errno = errno;
    mprotect(info->si_addr, 1, PROT_READ | PROT_WRITE);
}

/* The stack has room for the kernel's frame and little more, and an unmapped page below it. */
static APART void on_tiny_stack(void) {
    size_t size = sysconf(_SC_MINSIGSTKSZ) + 1024;
    char *pages = mmap(NULL, size + 4096, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    mprotect(pages + 4096, size, PROT_READ | PROT_WRITE);
    sigaltstack(&(stack_t){.ss_sp = pages + 4096, .ss_size = size}, NULL);
    /* The original binds lazily, which takes more stack than the handler has. */
    mprotect(HIDE(NULL), 0, 0);
    sigaction(SIGSEGV, &(struct sigaction){.sa_sigaction = faults_once, .sa_flags = SA_ONSTACK | SA_SIGINFO}, NULL);
    sigaction(SIGUSR1, &(struct sigaction){.sa_handler = reads_errno, .sa_flags = SA_ONSTACK}, NULL);
    *(volatile int *)&errno = 77;
    *(volatile char *)pages = 1;
    SHOW(seen_errno);
    errno = 78;
    raise(SIGUSR1);
    SHOW(seen_errno);
}

static APART int resumes(void) {
    static ucontext_t context;
    static volatile int rounds;
    getcontext(&context);
    if (++rounds < 5) setcontext(&context);
    return rounds;
}

/* Without a PLT, Clang keeps the address of a function that a loop calls in a register. */
static APART int jumps_in_a_loop(int rounds) {
    static jmp_buf place;
    static volatile int total, round;
    for (round = 0; round < rounds; round++) {
        if (!_setjmp(place)) _longjmp(place, 1);
        if (!_setjmp(place)) _longjmp(place, 1);
        if (!_setjmp(place)) _longjmp(place, 1);
        total += round;
    }
    return total;
}

static APART int forks_through_a_pointer(void) {
    int status;
    pid_t child = HIDE(&vfork)();
    if (child == 0) _exit(exported(HIDE(3)));
    waitpid(child, &status, 0);
    return WEXITSTATUS(status);
}

int main(void) {
    SHOW(through_library(in_thread, NULL));
    SHOW(dlsym(RTLD_DEFAULT, "exported_count") == &exported_count);
    SHOW(((int (*)(int))dlsym(RTLD_DEFAULT, "exported"))(5));
    SHOW(dlsym(RTLD_DEFAULT, "puts") == HIDE((void *)puts));

    through_library(only_returns, NULL);
    SHOW(through_library(gives_zero, &errno));
    SHOW(through_library(gives_argument, (void *)9));
    SHOW(from_table());

    /* An emulator takes long to map each stack. */
    int pair[] = {HIDE(BY_CPU(3000, 200)), HIDE(BY_CPU(3000, 200))};
    qsort(pair, 2, sizeof *pair, nested);
    SHOW(exported_count);

    void *frames[64];
    SHOW(backtrace(frames, COUNT(frames)) > 2);
    on_tiny_stack();
    SHOW(resumes());
    SHOW(jumps_in_a_loop(HIDE(10)));
    SHOW(forks_through_a_pointer());

    struct sigaction before;
    sigaction(SIGTRAP, NULL, &before);
    printf("%d %x\n", before.sa_handler == SIG_DFL, before.sa_flags);

#define TEN(n) n, n + 1, n + 2, n + 3, n + 4, n + 5, n + 6, n + 7, n + 8, n + 9
#define FIFTY(n) TEN(n), TEN(n + 10), TEN(n + 20), TEN(n + 30), TEN(n + 40)
    char format[3 * 200 + 1] = "";
    for (int i = 0; i < 200; i++) strcat(format, "%x ");
    HIDE(&printf)(format, FIFTY(0), FIFTY(50), FIFTY(100), FIFTY(150));
}
