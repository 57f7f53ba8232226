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

extern "C" {
int set_buffer(void *, int) __asm__("__sigsetjmp") __attribute__((returns_twice));
void __pthread_register_cancel(__pthread_unwind_buf_t *), __pthread_unwind_next(__pthread_unwind_buf_t *);
}

/* What pthread_cleanup_push stands for in C. */
APART static void as_in_c() {
    __pthread_unwind_buf_t buffer;
    if (set_buffer(buffer.__cancel_jmp_buf, 0)) {
        puts("as in C");
        __pthread_unwind_next(&buffer);
    }
    __pthread_register_cancel(&buffer);
    leave(7);
}

static void *exits(void *) {
    Noisy noisy{"exits"};
    pthread_cleanup_push(tidy, (void *)"pushed");
    try {
        as_in_c();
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
