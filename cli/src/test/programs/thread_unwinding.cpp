/* flags: -pthread; runs: "" */
#include "check.h"

#include <cxxabi.h>
#include <initializer_list>
#include <pthread.h>
#include <semaphore.h>

struct Noisy {
    const char *name;
    ~Noisy() { puts(name); }
};
struct Empty {
    ~Empty() { puts("empty"); }
};

static sem_t ready;

static void tidy(void *name) { puts((const char *)name); }

APART static void leave(long value) {
    Noisy noisy{"leave"};
    pthread_exit((void *)value);
}

static void *exits(void *) {
    Noisy noisy{"exits"};
    pthread_cleanup_push(tidy, (void *)"pushed");
    try {
        leave(7);
    } catch (abi::__forced_unwind &) {
        puts("forced");
        throw;
    }
    pthread_cleanup_pop(0);
    return nullptr;
}

static void *has_no_frame(void *) {
    Empty empty;
    pthread_exit((void *)8);
}

static void *is_cancelled(void *) {
    thread_local Noisy last{"thread local"};
    Noisy noisy{last.name + 7};
    sem_post(&ready);
    for (;;) pause();
}

int main() {
    sem_init(&ready, 0, 0);
    for (auto body : {exits, has_no_frame, is_cancelled, exits}) {
        pthread_t thread;
        void *result;
        pthread_create(&thread, nullptr, body, nullptr);
        if (body == is_cancelled) {
            sem_wait(&ready);
            pthread_cancel(thread);
        }
        pthread_join(thread, &result);
        SHOW(result);
    }
    Noisy noisy{"main"};
    pthread_exit(nullptr);
}
