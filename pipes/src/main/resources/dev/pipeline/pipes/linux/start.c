/* What happens before the original's own code first runs. */
#include "runtime.h"

typedef void constructor(int count, char **arguments, char **environment);

#pragma GCC visibility push(hidden)
extern constructor *const pipeline_constructors[], *const pipeline_afl_constructors[], *const pipeline_constructors_end[];
#pragma GCC visibility pop

/* afl-coverage defines the first, and AFL++'s runtime the second. */
extern __attribute__((weak, visibility("hidden"))) uint32_t afl_map_size __asm__("pipeline.afl_map_size"), __afl_final_loc;
__asm__(".hidden pipeline.afl_map_size"); /* GCC forgets this for a renamed symbol */

static int starts_with(const char *text, const char *start) {
    while (*start && *text == *start) text++, start++;
    return !*start;
}

/* With no fuzzer to talk to, AFL++'s constructors would still take over SIGTERM and SIGCHLD, write to descriptor 199 and
 * set errno. Until they run, its counters go to an array of its own and its hooks do nothing. */
static int is_driven_by_afl(char **environment) {
    for (; environment && *environment; environment++) {
        if (starts_with(*environment, "__AFL_SHM_ID=") || starts_with(*environment, "AFL_DUMP_MAP_SIZE=")) return 1;
    }
    return 0;
}

/* The dynamic table lists only the original's constructors, so those of the objects that we link run from here. AFL++'s
 * come last: they start the fork server, and what is done before that is done once for all executions. */
void pipeline_construct(int count, char **arguments, char **environment) {
    constructor *const *each = pipeline_constructors;
    while (each < pipeline_afl_constructors) (*each++)(count, arguments, environment);
    if (&__afl_final_loc && is_driven_by_afl(environment)) {
        if (&afl_map_size) __afl_final_loc = afl_map_size;
        while (each < pipeline_constructors_end) (*each++)(count, arguments, environment);
    }
}
