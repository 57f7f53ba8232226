#include <cstdio>

struct Noisy {
    const char *name;
    ~Noisy() { std::puts(name); }
};

extern "C" __attribute__((noipa)) void fail_at(int step, int wanted) {
    if (step == wanted) throw step;
}

extern "C" __attribute__((noipa)) void work(int wanted) {
    fail_at(0, wanted);
    Noisy outer{"outer"};
    fail_at(1, wanted);
    {
        Noisy inner{"inner"};
        fail_at(2, wanted);
    }
    fail_at(3, wanted);
}

int main() {
    for (int wanted = 0; wanted < 5; wanted++) {
        try {
            work(wanted);
        } catch (int step) {
            std::printf("caught %d\n", step);
        }
    }
}
