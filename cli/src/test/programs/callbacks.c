/* flags: -rdynamic -ldl; not: *-musl*; runs: "" "quick" */
#include "check.h"
#include <dlfcn.h>
#include <search.h>

static int order;

static void earliest(int argc, char **argv, char **environment) { order = 10 * argc; }
__attribute__((section(".preinit_array"), used)) static void (*preinit)(int, char **, char **) = earliest;
__attribute__((constructor(102))) static void second(void) { printf("second %d\n", order++); }
__attribute__((constructor(101))) static void first(void) { printf("first %d\n", order++); }
__attribute__((constructor)) static void with_arguments(int argc, char **argv) { printf("last %s\n", argv[argc - 1]); }
__attribute__((destructor(101))) static void final(void) { printf("final %d\n", order++); }
__attribute__((destructor)) static void before_final(void) { printf("before final %d\n", order++); }
static void added_late(void) { printf("added late %d\n", order++); fflush(stdout); }
static void on_the_way_out(void) { printf("atexit %d\n", order++); atexit(added_late); }
static void with_status(int status, void *text) { printf("on_exit %d %s\n", status, (char *)text); }

static int ascending(const void *a, const void *b) { return *(const int *)a - *(const int *)b; }
static int by_remainder(const void *a, const void *b, void *modulus) {
    int difference = *(const int *)a % *(int *)modulus - *(const int *)b % *(int *)modulus;
    return difference ? difference : ascending(a, b);
}

/* Library and program call each other, forty levels deep. */
static int nesting(const void *a, const void *b, void *depth) {
    int inner[2] = {*(const int *)b + 1, *(const int *)a + 2}, next = *(int *)depth + 1;
    if (next < 40) qsort_r(inner, 2, sizeof *inner, nesting, &next);
    printf("depth %d: %d %d\n", next, inner[0], inner[1]);
    return ascending(a, b);
}

static void visit(const void *node, VISIT when, int depth) {
    if (when == postorder || when == leaf) printf("node %d at %d\n", **(int *const *)node, depth);
}

static ssize_t shout(void *total, const char *bytes, size_t size) {
    *(size_t *)total += size;
    for (size_t i = 0; i < size; i++) putchar(bytes[i] >= 'a' ? bytes[i] - 32 : bytes[i]);
    return size;
}

int only_found_by_name(int x) { return x * 3 + order; }

int main(int argc, char **argv) {
    atexit(on_the_way_out);
    on_exit(with_status, "text");
    at_quick_exit(added_late);
    int values[500], modulus = HIDE(17), depth = 0;
    for (int i = 0; i < COUNT(values); i++) values[i] = draw() % 10000;
    void *tree = NULL;
    for (int i = 0; i < 20; i++) tsearch(&values[i], &tree, ascending);
    twalk(tree, visit);
    qsort_r(values, 2, sizeof *values, nesting, &depth);
    qsort_r(values, COUNT(values), sizeof *values, by_remainder, &modulus);
    SHOW(hash_bytes(values, sizeof values));
    qsort(values, COUNT(values), sizeof *values, ascending);
    SHOW(*(int *)bsearch(&values[123], values, COUNT(values), sizeof *values, ascending));
    size_t total = 0;
    FILE *loud = fopencookie(&total, "w", (cookie_io_functions_t){.write = shout});
    fprintf(loud, "through a cookie %d\n", values[7]);
    fclose(loud);
    SHOW(total);
    SHOW(((int (*)(int))dlsym(RTLD_DEFAULT, "only_found_by_name"))(5));
    if (argc > 1) quick_exit(6);
    return 5;
}
