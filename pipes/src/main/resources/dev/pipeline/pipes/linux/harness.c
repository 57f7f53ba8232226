/* The main function of a program that is made of a harness. Under afl-fuzz it runs in persistent mode, on inputs in shared
 * memory. Otherwise it runs each file that it is given, or else its standard input. */
#include <errno.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { RUNS_PER_PROCESS = 10000 };

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);
__attribute__((weak)) int LLVMFuzzerInitialize(int *count, char ***arguments);
int pipeline_drive(int count, char **arguments);

extern unsigned char *__afl_fuzz_ptr;
extern unsigned *__afl_fuzz_len;
int __afl_persistent_loop(unsigned runs);
void __afl_manual_init(void);
int __afl_sharedmem_fuzzing = 1;

/* afl-fuzz looks for these in the file. */
__attribute__((used)) static const char signatures[] = "##SIG_AFL_PERSISTENT##\0##SIG_AFL_DEFER_FORKSRV##";

static _Noreturn void fail(const char *name) {
    fprintf(stderr, "%s: %s\n", name, strerror(errno));
    exit(2);
}

static void run_file(FILE *file, const char *name) {
    uint8_t *data = NULL;
    size_t size = 0;
    for (size_t room = 4096; !feof(file); room *= 2) {
        if (!(data = realloc(data, room))) fail(name);
        size += fread(data + size, 1, room - size, file);
        if (ferror(file)) fail(name);
    }
    LLVMFuzzerTestOneInput(data, size);
    free(data);
}

int pipeline_drive(int count, char **arguments) {
    if (LLVMFuzzerInitialize) LLVMFuzzerInitialize(&count, &arguments);
    __afl_sharedmem_fuzzing = count == 1;
    if (getenv("__AFL_SHM_ID")) __afl_manual_init();
    if (__afl_fuzz_ptr) {
        while (__afl_persistent_loop(RUNS_PER_PROCESS)) LLVMFuzzerTestOneInput(__afl_fuzz_ptr, *__afl_fuzz_len);
    } else if (count == 1) {
        run_file(stdin, "standard input");
    }
    for (int i = 1; i < count; i++) {
        FILE *file = fopen(arguments[i], "rb");
        if (!file) fail(arguments[i]);
        run_file(file, arguments[i]);
        fclose(file);
    }
    return 0;
}
