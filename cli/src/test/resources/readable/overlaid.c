#include <stdio.h>
#include <stdlib.h>

/* The text seems to end where the mode begins. */
union block {
    struct { long id; char name[4]; int mode; long size; } head;
    struct { long id; char text[60]; } raw;
};

__attribute__((noipa)) int fill(union block *block, const char *from, long at) {
    block->head.mode = 7;
    block->head.size = 9;
    for (long i = 0; i < 50; i++)
        if (!(block->raw.text[i] = from[i])) break;
    block->head.mode ^= 1;
    block->raw.text[at] = 'x';
    return printf("%d %ld\n", block->head.mode, block->head.size);
}

int main(int count, char **words) {
    union block *block = calloc(1, sizeof *block);
    fill(block, "abcdefghijklmnopqrstuvwxyz", count + 3);
    puts(block->raw.text);
}
