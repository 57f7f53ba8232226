/* Runs image.c or json.cpp on one input: from a fuzzer, or with FORKS defined from standard input. */
#include <stddef.h>
#include <unistd.h>

int parse(const unsigned char *data, size_t size);

#ifdef FORKS
int main(void) {
    static unsigned char input[1 << 16];
    ssize_t size = read(STDIN_FILENO, input, sizeof input);
    return size < 0 || !parse(input, size);
}
#else
int LLVMFuzzerTestOneInput(const unsigned char *data, size_t size) {
    parse(data, size);
    return 0;
}
#endif
