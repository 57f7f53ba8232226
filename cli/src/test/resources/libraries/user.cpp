#include <dlfcn.h>
#include <setjmp.h>
#include <stdio.h>
#include <stdexcept>
#include <thread>

extern "C" {
extern int exported_count;
extern __thread long exported_local;
long use(long), bounce(long), forward(long (*)(long), long);
int versioned(void), earlier(void), indirect(int), through_indirect(int), throws(int (*)(int), int);
void jump(jmp_buf);
double hook(long whole, double part) { return whole * 100 + part * 2; }
}
__asm__(".symver earlier, versioned@FIRST_1");

static jmp_buf back;
static long leave(long) {
    jump(back);
    return 0;
}
static long again(long depth) { return depth ? forward(again, depth - 1) : 7; }

static int fail(int value) {
    if (value == 1) throw value;
    if (value == 2) throw 2.0;
    return value;
}

int main() {
    printf("%ld ", use(2));
    std::thread([] { printf("%ld ", use(3)), printf("%ld ", exported_local); }).join();
    printf("%ld %d\n", exported_local, exported_count);
    printf("%d %d %d %d\n", earlier(), versioned(), indirect(4), through_indirect(5));
    printf("%ld %ld\n", bounce(500), again(100));
    for (int i = 0; i < 3; i++) {
        try {
            printf("%d\n", throws(fail, i));
        } catch (const std::exception &error) {
            puts(error.what());
        } catch (double) {
            puts("passed through");
        }
    }
    /* More calls are abandoned than could be under way at once. */
    static volatile int rounds;
    for (setjmp(back); ++rounds < 70000;) forward(leave, 0);
    int sum = 0;
    for (int i = 0; i < 200; i++) {
        void *late = dlopen("./late.so", RTLD_NOW);
        int (*count)(void) = (int (*)(void))dlsym(late, "count_calls");
        sum += count() + count();
        dlclose(late);
    }
    int mappings = 0;
    FILE *maps = fopen("/proc/self/maps", "r");
    for (int letter; (letter = getc(maps)) != EOF;) mappings += letter == '\n';
    printf("%d %d\n", sum, mappings < 2000);
}
