/* A struct of words, beside a longer one whose start is only ever copied. */
#define KEPT __attribute__((noipa))

struct state {
    long *words[4];
    long counts[3];
    char unused[64];
    short depth;
};

struct header {
    char name[96];
    short mode;
    int owner;
    char kind;
};

KEPT long sum(struct state *s) {
    return *s->words[0] + *s->words[1] + *s->words[2] + *s->words[3] + s->counts[0] * s->counts[1] * s->counts[2];
}

KEPT long descend(struct state *s) { return sum(s) + s->depth; }

KEPT int copy(struct header *to, const char *name) {
    __builtin_memcpy(to->name, name, sizeof to->name);
    return to->mode * to->owner * to->kind;
}

int main(void) {}
