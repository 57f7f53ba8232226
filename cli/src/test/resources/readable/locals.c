#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef int grams;

struct item {
    char *name;
    grams weight;
    struct item *next;
};

/* No address of its variables is taken, so none of them stays in memory. */
__attribute__((noinline)) grams total(struct item *list, const char *prefix) {
    grams sum = 0;
    for (; list; list = list->next) {
        char *found = strdup(list->name);
        if (strstr(found, prefix))
            sum += list->weight;
        free(found);
    }
    return sum;
}

__attribute__((noinline)) void twice(void) {
    char *out = strdup("first");
    {
        char *out = strdup("second");
        puts(out);
        puts(out);
    }
    puts(out);
}

int main(int count, char **words) {
    struct item one = {"apple", 150 * count, NULL};
    twice();
    printf("%d\n", total(&one, words[1] ? words[1] : "p"));
}
