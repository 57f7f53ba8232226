#include <stdint.h>
#include <stdio.h>

extern int records;
int parse(const uint8_t *data, size_t size);
int hidden(const uint8_t *data, size_t size, long a, long b, long c, long d, long e, uint32_t key);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static __thread int runs = 10;
    int result = parse(data, size);
    printf("%d %d %d %d\n", runs++, result, hidden(data, 0, 1, 2, 3, 4, 50, 0), records);
    return 0;
}
