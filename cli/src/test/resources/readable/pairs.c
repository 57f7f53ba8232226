/* Structs that travel by value, some with holes. */
#include <arpa/inet.h>
#include <search.h>
#include <stdio.h>
#include <stdlib.h>

#define KEPT __attribute__((noipa))

struct holed {
    int tag;
    long value;
};

struct mixed {
    float share;
    char *name;
};

struct spaced {
    int low;
    _Alignas(8) int high;
};

KEPT struct spaced spread(int low) { return (struct spaced){low, low + 40}; }

/* The second bit field starts a byte, which the first does not fill. */
struct __attribute__((packed)) flagged {
    unsigned first : 28;
    unsigned : 0;
    unsigned second : 4;
    int last;
} flagged = {1, 2, 3};

struct large {
    long words[5];
} large;

/* Nothing uses its result, so GCC makes a copy that takes no address for it. */
static __attribute__((noinline)) struct large step(void) {
    large.words[1] += flagged.last;
    puts("step");
    return large;
}

KEPT struct holed make(int tag) { return (struct holed){tag, 1000L * tag + 7}; }

KEPT struct mixed rename_to(struct mixed old, char *name) { return (struct mixed){old.share * 2, name}; }

KEPT long weigh(struct holed one) { return one.tag + one.value; }

int main(int count, char **words) {
    struct mixed named = rename_to((struct mixed){count + 0.5f, "old"}, "new");
    printf("%d\n", spread(count).high);
    step();
    printf("%ld\n", large.words[1]);
    hcreate(10);
    hsearch((ENTRY){"key", "found"}, ENTER);
    printf("%ld %g %s %d %s %s\n", weigh(make(count)), named.share, named.name, div(count + 16, 5).rem,
           inet_ntoa((struct in_addr){count}), (char *)hsearch((ENTRY){"key"}, FIND)->data);
}
