/* Maps a DLL at its preferred address, and calls each of PAIRS there and as C. */
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>

#define AT(type, offset) (*(type *)(file + (offset)))

typedef int __attribute__((ms_abi)) Original(long, long, long, long, long, long);
typedef int Lifted(long, long, long, long, long, long);

static char file[1 << 22], state[1 << 16];
char *pipeline_thread_state(void) { return state; }
char pipeline_personality, pipeline_call_sites;


#define PAIR(address) Lifted lifted_##address __asm__("pipeline.fn." #address);
PAIRS
#undef PAIR

static int differs(Original *original, Lifted *lifted) {
    for (long n = 0; n < 500; n++) {
        int a = n * 2654435761U >> n % 29, b = n * n - 999;
        int expected = original(a, b, n, -n, 3, a ^ b), actual = lifted(a, b, n, -n, 3, a ^ b);
        if (expected != actual) return printf("%p(%d, %d) gives %d, not %d\n", original, a, b, actual, expected), 1;
    }
    return puts("agrees"), 0;
}

int main(int count, char **words) {
    fread(file, 1, sizeof file, fopen(words[1], "rb"));
    unsigned header = AT(unsigned, 0x3c), row = header + 24 + AT(unsigned short, header + 20);
    char *image = mmap(AT(void *, header + 48), AT(unsigned, header + 80), PROT_READ | PROT_WRITE | PROT_EXEC,
                       MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED_NOREPLACE, -1, 0);
    for (int left = AT(unsigned short, header + 6); left; left--, row += 40)
        memcpy(image + AT(unsigned, row + 12), file + AT(unsigned, row + 20), AT(unsigned, row + 16));
#define PAIR(address) | differs((Original *)0x##address, lifted_##address)
    return 0 PAIRS;
}
