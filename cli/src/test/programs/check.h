/* What the differential programs share. Each starts with a line that gives its extra compiler flags, any builds that it cannot have and, one quoted
 * word per run, its arguments. */
#ifndef _GNU_SOURCE
#define _GNU_SOURCE
#endif
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#ifdef __aarch64__
#define BY_CPU(x86, aarch64) aarch64
#else
#define BY_CPU(x86, aarch64) x86
#endif

#define APART __attribute__((noinline))
#define COUNT(array) ((int)(sizeof(array) / sizeof *(array)))

/* The value, in a way that the optimiser cannot see through. */
#define HIDE(value) ({ __typeof__(((void)0, value)) volatile hidden_ = (value); hidden_; })
#define SHOW(value) printf("%s = %" PRIx64 "\n", #value, (uint64_t)(value))
#define SHOW_REAL(value) printf("%s = %La\n", #value, (long double)(value))

static inline uint64_t mix(uint64_t hash, uint64_t value) {
    hash = (hash ^ value) * 0x9e3779b97f4a7c15u;
    return hash ^ hash >> 29;
}

static inline uint64_t draw(void) {
    static volatile uint64_t drawn;
    return mix(mix(1, ++drawn), 2);
}

static inline uint64_t hash_bytes(const void *bytes, size_t size) {
    uint64_t hash = size;
    for (size_t i = 0; i < size; i++) hash = mix(hash, ((const unsigned char *)bytes)[i]);
    return hash;
}
