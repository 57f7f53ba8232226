#include <stdlib.h>

/* A library's interface: one struct that never flows between its functions, and whose state is of another type in each. */
struct stream { char *in; unsigned in_left; long in_total; char *out; unsigned out_left; long out_total; void *state; int sort; long sum; };
struct packer { long window, hash, limit; };
struct unpacker { short mode, bits; int held, needed; short codes[6]; };

#define ADVANCE(s) (s->in++, s->in_left -= 3, s->in_total += 5, s->out += 2, s->out_left -= 7, s->out_total += 9, s->sort ^= 1, s->sum *= 3)

long pack(struct stream *s) {
    struct packer *state = s->state;
    ADVANCE(s);
    return state->window * state->hash / state->limit;
}

int unpack(struct stream *s) {
    struct unpacker *state = s->state;
    ADVANCE(s);
    return state->mode * state->bits / state->held * state->needed + state->codes[3];
}

int main(int count, char **words) { return count > 9 && pack(calloc(1, 80)) + unpack(calloc(2, 80)); }
