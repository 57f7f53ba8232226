/* flags: -fno-lto ; not: arm64-* *-musl-static; runs: "" */
#include "check.h"
#include <cpuid.h>
#include <immintrin.h>

#define FOR(features) APART __attribute__((target(features)))

static unsigned char data[256];

static FOR("sse4.2,popcnt") uint64_t with_sse4(void) {
    uint64_t hash = 0;
    for (int i = 0; i < 240; i += 16) {
        __m128i a = _mm_loadu_si128((void *)(data + i)), b = _mm_loadu_si128((void *)(data + i + 7));
        __m128i c = _mm_blendv_epi8(_mm_shuffle_epi8(a, b), _mm_mullo_epi32(a, _mm_cvtepu8_epi32(b)), b);
        c = _mm_alignr_epi8(_mm_max_epu32(c, a), _mm_insert_epi32(b, i, 2), 5);
        hash = _mm_crc32_u64(hash, _mm_extract_epi64(c, 1)) + _mm_popcnt_u64(_mm_cvtsi128_si64(c));
        hash += _mm_testz_si128(a, c) + _mm_cmpistri(a, b, _SIDD_CMP_EQUAL_ANY);
        hash += _mm_cvtsd_si64(_mm_floor_pd(_mm_set1_pd(data[i] / 3.0)));
    }
    return hash;
}

/* Whole 256-bit registers as arguments and result. */
static FOR("avx2") __m256i combine(__m256i a, __m256i b) {
    return _mm256_add_epi32(_mm256_permutevar8x32_epi32(a, b), _mm256_sad_epu8(a, _mm256_slli_epi16(b, 3)));
}

static FOR("avx2,bmi,bmi2,fma") uint64_t with_avx2(void) {
    __m256i total = _mm256_set1_epi8(data[0]);
    __m256d reals = _mm256_set1_pd(0.5);
    uint64_t hash = 0, words[4];
    for (int i = 0; i < 256; i += 32) {
        __m256i a = _mm256_loadu_si256((void *)(data + i));
        total = combine(total, a);
        total = _mm256_xor_si256(total, _mm256_i32gather_epi32((void *)data, _mm256_srli_epi32(a, 27), 4));
        reals = _mm256_fmadd_pd(reals, _mm256_set1_pd(0.25), _mm256_cvtepi32_pd(_mm256_extracti128_si256(a, 1)));
        uint32_t mask = _mm256_movemask_epi8(_mm256_cmpgt_epi8(a, total));
        hash = hash * 33 + _pext_u64(hash, mask) + _pdep_u32(i, mask) + _tzcnt_u32(mask) + (hash >> (mask & 31));
    }
    _mm256_storeu_si256((void *)words, _mm256_xor_si256(total, _mm256_castpd_si256(reals)));
    return hash ^ hash_bytes(words, sizeof words);
}

__attribute__((target_clones("avx2", "sse4.2", "default"))) int cloned(const unsigned char *bytes, int count) {
    int total = 0;
    for (int i = 0; i < count; i++) total += bytes[i] * (i & 15);
    return total;
}

static int plain_version(int x) { return x + 1; }
static int newer_version(int x) { return x + 2; }
static int (*resolve(void))(int) {
    __builtin_cpu_init();
    return __builtin_cpu_supports("sse4.1") ? newer_version : plain_version;
}
int resolved(int) __attribute__((ifunc("resolve")));
int (*resolved_in_data)(int) = resolved;

int main(void) {
    for (int i = 0; i < COUNT(data); i++) data[i] = draw();
    unsigned a, b, c, d;
    __cpuid(0, a, b, c, d);
    printf("%.4s%.4s%.4s\n", (char *)&b, (char *)&d, (char *)&c);
    __cpuid(1, a, b, c, d);
    if (c & bit_SSE4_2 && c & bit_POPCNT) SHOW(with_sse4());
    if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi2") && __builtin_cpu_supports("fma")) {
        SHOW(with_avx2());
    }
    SHOW(cloned(data, HIDE(COUNT(data))));
    SHOW(resolved(HIDE(10)));
    SHOW(resolved_in_data(20));
}
