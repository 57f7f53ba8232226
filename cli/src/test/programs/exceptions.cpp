/* flags: -pthread; runs: "" uncaught noexcept */
#include "check.h"

#include <algorithm>
#include <exception>
#include <functional>
#include <map>
#include <memory>
#include <setjmp.h>
#include <stdexcept>
#include <string>
#include <thread>
#include <vector>

struct Noisy {
    const char *name;
    ~Noisy() { printf("~%s %d\n", name, std::uncaught_exceptions()); }
};
struct Base {
    long tag = 1;
    virtual ~Base() {}
    virtual int kind() const { return 1; }
};
struct Other {
    long other = 77;
    virtual ~Other() {}
};
struct Derived : Base, Other {
    int kind() const override { return 2; }
};

APART static void thrower(int which) {
    Noisy noisy{"thrower"};
    switch (which) {
        case 0: throw 42;
        case 1: throw std::runtime_error("runtime");
        case 2: throw Derived();
        case 3: throw 2.5;
        case 4: std::vector<int>().at(3); break;
        case 5: std::stoi("none"); break;
        case 6: throw "text";
    }
}

APART static long by_type(int which) {
    long a = draw(), b = draw(), c = draw(), d = draw(), e = draw(), f = draw(), g = draw();
    try {
        Noisy noisy{"by_type"};
        thrower(which);
    } catch (int number) {
        a += number;
    } catch (const std::logic_error &error) {
        b += strlen(error.what());
    } catch (const std::exception &error) {
        c += error.what()[0];
    } catch (const Other &other) {
        d += other.other;
    } catch (double real) {
        e += real * 4;
    } catch (...) {
        f++;
    }
    return a ^ b * 3 ^ c * 5 ^ d * 7 ^ e * 11 ^ f * 13 ^ g;
}

APART static void rethrows(int depth) {
    Noisy noisy{"rethrows"};
    try {
        depth ? rethrows(depth - 1) : thrower(1);
    } catch (const std::exception &) {
        try {
            thrower(0);
        } catch (int) {
        }
        if (depth == 1) std::throw_with_nested(std::logic_error("outer"));
        throw;
    }
}

APART static long many(long a, long b, long c, long d, long e, long f, long g, long h, long i) {
    if (a & 1) throw g + h + i;
    return a + b + c + d + e + f + g + h + i;
}

APART static long double real_result(int fails) {
    if (fails) throw fails;
    return HIDE(1.5L);
}

/* It has no frame on the real stack, and is entered straight from the C library. */
static int compare(const void *first, const void *second) {
    if (*(const int *)first == 3) thrower(6);
    return *(const int *)first - *(const int *)second;
}

APART static int with_buffer(int depth) {
    char text[300];
    snprintf(text, sizeof text, "%d", depth);
    if (!depth) throw std::string(text);
    return with_buffer(depth - 1) + text[0];
}

APART static int with_array(int size) {
    char text[size];
    memset(text, 'a', size);
    try {
        with_buffer(size % 3);
    } catch (const std::string &caught) {
        return text[size - 1] + caught.size();
    }
    return 0;
}

APART static void promises(int which) noexcept { thrower(which); }

static void in_threads() {
    std::exception_ptr handed[4];
    std::vector<std::thread> threads;
    for (auto &each : handed) {
        threads.emplace_back([&each] {
            for (int i = 0; i < 200; i++) {
                try {
                    with_buffer(i % 5);
                } catch (...) {
                    each = std::current_exception();
                }
            }
        });
    }
    for (auto &thread : threads) thread.join();
    for (auto &each : handed) {
        try {
            std::rethrow_exception(each);
        } catch (const std::string &text) {
            puts(text.c_str());
        }
    }
}

int main(int count, char **arguments) {
    setvbuf(stdout, nullptr, _IOLBF, 0);
    if (count > 1) {
        Noisy noisy{"never"};
        if (arguments[1][0] == 'u') thrower(1);
        try {
            promises(HIDE(0));
        } catch (...) {
            puts("caught through noexcept");
        }
    }
    for (int i = 0; i < 8; i++) SHOW(by_type(i));
    try {
        rethrows(3);
    } catch (const std::nested_exception &nested) {
        try {
            nested.rethrow_nested();
        } catch (const std::exception &inner) {
            puts(inner.what());
        }
    }

    /* A leak of either stack, or of the x87's, would show after so many rounds. */
    uint64_t hash = 0;
    long double sum = 0;
    for (long i = 0; i < 40000; i++) {
        try {
            hash = mix(hash, many(i, 2, 3, 4, 5, 6, HIDE(7), i, 9));
            sum += real_result(i & 2);
            if (i % 8 == 0) with_buffer(1);
        } catch (long value) {
            hash = mix(hash, value);
        } catch (...) {
            sum += 1;
        }
    }
    SHOW(hash);
    SHOW_REAL(sum);
    SHOW(with_array(HIDE(100)));

    for (int round = 0; round < 3; round++) {
        int numbers[] = {5, 4, 3, 2, 1};
        try {
            qsort(numbers, COUNT(numbers), sizeof(int), compare);
        } catch (const char *text) {
            puts(text);
        }
    }
    try {
        std::map<int, std::function<void()>> actions{{1, [held = std::make_shared<Noisy>(Noisy{"held"})] { thrower(2); }}};
        actions.at(1)();
    } catch (const Base &base) {
        SHOW(base.kind());
    }
    in_threads();
}
