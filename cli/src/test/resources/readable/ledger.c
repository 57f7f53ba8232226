#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

#include "ledger.h"

#define APART __attribute__((noinline))

struct entry entries[3] = {{&entries[1], 1.5, STATE_LIVE}, {&entries[2], 2, STATE_DEAD}, {0, 4, STATE_LIVE}};
const char *names[] = {"one", "two", "three"};

APART double live_total(const struct entry *list) {
    double total = 0;
    for (; list; list = list->next) {
        if (list->state == STATE_LIVE) total += list->weight;
    }
    return total;
}

APART struct span widened(struct span span, long by) { return (struct span){span.start - by, span.end + by / 7}; }

APART int quarters(int amount) { return amount / 4; }

APART void say(const char *format, ...) {
    va_list rest;
    va_start(rest, format);
    vfprintf(stdout, format, rest);
    va_end(rest);
}

APART long last_digit_of_size(const char *path) {
    struct stat status;
    char line[64];
    int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0) {
        if (errno == ENOENT) say("no %s\n", path);
        return -1;
    }
    fstat(descriptor, &status);
    strcpy(line, "a size: ");
    puts(line);
    return status.st_size % 10;
}

int main(int count, char **words) {
    signal(SIGINT, SIG_IGN);
    struct span span = widened((struct span){count, 2 * count}, -100 * count);
    for (int i = 1; i < count; i++) printf("%s %ld\n", names[i % 3], last_digit_of_size(words[i]));
    printf("%g %ld %ld %d\n", live_total(entries), span.start, span.end, quarters(-9 * count));
}
