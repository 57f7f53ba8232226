/* A DLL with one of each thing that the reader of PE files knows. */
#define EXPORT __declspec(dllexport) __declspec(noinline)

__declspec(dllimport) int MessageBoxW(void *, const unsigned short *, const unsigned short *, unsigned);
__declspec(dllimport) void ExitProcess(unsigned);
__declspec(dllimport) int numbered(int), delayed(int);
int _fltused;
unsigned _tls_index;

static volatile int starts;
static void on_thread(void *module, unsigned reason, void *unused) { starts += reason * 77; }
static void *const callbacks[] = {on_thread, 0};
const void *const _tls_used[5] = {0, 0, &_tls_index, callbacks};

void *__delayLoadHelper2(void *descriptor, void **slot) { return *slot; }
int __C_specific_handler(void) { return 1; }

EXPORT int greet(int x) { return MessageBoxW(0, L"grüße aus Köln", L"title", 0) + numbered(x) + delayed(x); }

EXPORT int guarded(int x) {
    __try {
        return numbered(x);
    } __except (1) {
        ExitProcess(4242);
    }
    return 0;
}

static const short squares[8] = {0, 1, 4, 9, 16, 25, 36, 49};

EXPORT int leaf_switch(unsigned key, int x) {
    switch (key % 9) {
    case 0: return x + 3;
    case 1: return x * 5;
    case 2: return squares[x & 7];
    case 3: return x >> 2;
    case 5: return ~x;
    case 6: return x / 7;
    default: return -1;
    }
}

EXPORT int leaf_stack(int a, int b, int c, int d, int e, int f) { return a - 2 * b + 3 * c - 5 * d + 7 * e - 11 * f; }

EXPORT int leaf_frame(int a, int b) {
    volatile int cells[16];
    for (int i = 0; i < 16; i++) cells[i] = a * i;
    return cells[b & 15];
}

static __declspec(noinline) double mixed(int a, double b, int c, float d) { return a * b + c * d; }
EXPORT int leaf_reals(int a, int b) { return mixed(a % 100, b % 50 / 4.0, b % 9, a % 7); }

/* MSVC's table lies among the code, holds distances from the image's base, and is reached through a table of bytes. */
__asm__(".text\n.globl leaf_table\n.seh_proc leaf_table\nleaf_table:\n.seh_endprologue\n"
        "andl $7, %ecx; cmpl $5, %ecx; ja 3f; leaq __ImageBase(%rip), %r8; movslq %ecx, %rax\n"
        "movzbl .Lslots@IMGREL(%r8,%rax), %eax; movl .Ltargets@IMGREL(%r8,%rax,4), %ecx; addq %r8, %rcx; jmp *%rcx\n"
        ".Lfirst: leal 5(%rdx), %eax; ret\n.Lsecond: imull $9, %edx, %eax; ret\n.Lthird: 3: movl $-4, %eax; ret\n"
        ".p2align 2\n.Ltargets: .rva .Lfirst, .Lsecond, .Lthird\n.Lslots: .byte 0, 2, 1, 1, 2, 0\n.seh_endproc\n");
