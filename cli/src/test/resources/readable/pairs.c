/* Small structs that travel in registers, with holes. */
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

KEPT struct holed make(int tag) { return (struct holed){tag, 1000L * tag + 7}; }

KEPT struct mixed rename_to(struct mixed old, char *name) { return (struct mixed){old.share * 2, name}; }

KEPT long weigh(struct holed one) { return one.tag + one.value; }

int main(int count, char **words) {
    struct mixed named = rename_to((struct mixed){count + 0.5f, "old"}, "new");
    printf("%d\n", spread(count).high);
    hcreate(10);
    hsearch((ENTRY){"key", "found"}, ENTER);
    printf("%ld %g %s %d %s %s\n", weigh(make(count)), named.share, named.name, div(count + 16, 5).rem,
           inet_ntoa((struct in_addr){count}), (char *)hsearch((ENTRY){"key"}, FIND)->data);
}
