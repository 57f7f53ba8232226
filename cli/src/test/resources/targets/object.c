/* Refers to a function and a variable of another file, and to its own. */
extern int outer_limit, outer_step(int);
int puts(const char *);
int counter;

int advance(int by) {
    if (by > outer_limit) return puts("too far");
    counter += by;
    return outer_step(counter) + 1;
}
