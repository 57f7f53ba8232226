/* Counts the blocks of patches in AFL++'s map. Its runtime has the hooks for comparisons of integers. */
#pragma GCC visibility push(hidden)
extern unsigned char *__afl_area_ptr;
extern const unsigned map_size __asm__("pipeline.afl_map_size");

/* A distance does not change when the program is loaded elsewhere. The runtime keeps id 0 for itself. */
void __sanitizer_cov_trace_pc(void) {
    unsigned distance = (char *)__builtin_return_address(0) - (char *)__sanitizer_cov_trace_pc;
    unsigned char *counter = &__afl_area_ptr[1 + distance * 0x9e3779b1u % (map_size - 1)];
    *counter += 1 + (*counter == 255);
}

void __sanitizer_cov_trace_cmpf(float left, float right) {}

void __sanitizer_cov_trace_cmpd(double left, double right) {}
