/* A library that hides a crash behind a magic word, a length and a function that it does not export. */
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

int records;

__attribute__((noipa)) static int parse_record(const uint8_t *data, size_t size, long a, long b, long c, long d, long e, uint32_t key) {
    uint32_t found;
    if (size < 12) return a + b + c + d + e;
    memcpy(&found, data + 8, sizeof found);
    if (found == key) abort();
    return ++records;
}

int parse(const uint8_t *data, size_t size) {
    return size >= 8 && !memcmp(data, "RECORDS!", 8) ? parse_record(data, size, 1, 2, 3, 4, 5, 0x5eedc0de) : -1;
}

#ifdef PROGRAM
int main(void) { return parse(0, 0); }
#endif
