enum state { STATE_DEAD, STATE_LIVE };

struct entry {
    struct entry *next;
    double weight;
    enum state state;
};

struct span {
    long start, end;
};

double live_total(const struct entry *list);
