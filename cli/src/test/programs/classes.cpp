/* flags: ; runs: "" */
#include "check.h"

#include <algorithm>
#include <iomanip>
#include <iostream>
#include <map>
#include <memory>
#include <sstream>
#include <typeinfo>
#include <vector>

struct Shape {
    virtual ~Shape() { std::cout << "gone\n"; }
    virtual double area() const = 0;
    virtual Shape *grown(double factor) const = 0;
};
struct Named : virtual Shape {
    std::string name = "a name that is too long to be kept in place";
};
struct Sized : virtual Shape {
    double side = 2;
};
struct Square final : Named, Sized {
    double area() const override { return side * side; }
    Square *grown(double factor) const override {
        auto *copy = new Square(*this);
        copy->side *= factor;
        return copy;
    }
};

/* The library calls it for each character. */
struct Shouting : std::streambuf {
    int overflow(int letter) override {
        if (letter == '!') throw std::length_error("too loud");
        return putchar(toupper(letter));
    }
};

static struct Global {
    Global() { std::cout << "first\n"; }
    ~Global() { std::cout << "last\n"; }
} global;

APART static int once() {
    static int value = HIDE(0) ? 0 : puts("once");
    return value >= 0;
}

int main() {
    std::unique_ptr<Shape> shape(new Square);
    std::unique_ptr<Shape> larger(HIDE(shape.get())->grown(1.5));
    double (Shape::*method)() const = HIDE(&Shape::area);
    std::cout << std::fixed << std::setprecision(2) << ((*larger).*method)() << ' '
              << dynamic_cast<Named &>(*larger).name << '\n';
    try {
        (void)dynamic_cast<std::exception &>(*HIDE(shape.get()));
    } catch (const std::bad_cast &error) {
        std::cout << error.what() << once() << once() << '\n';
    }

    std::map<std::string, std::vector<int>> words;
    std::istringstream text("b 2 a 9 b 1 c 4 a 3");
    std::string word;
    for (int number; text >> word >> number;) words[word].push_back(number);
    for (auto &each : words) {
        std::sort(each.second.begin(), each.second.end());
        std::cout << each.first << each.second.front() << '\n';
    }

    /* Thrown here and caught in the library; then thrown on by the library too. */
    Shouting buffer;
    std::ostream loud(&buffer);
    for (int i = 0; i < 3; i++) {
        loud.clear();
        loud << "quiet " << i << '!';
        std::cout << loud.bad() << '\n';
    }
    loud.clear();
    loud.exceptions(std::ios::badbit);
    try {
        loud << "again!";
    } catch (const std::length_error &error) {
        std::cout << error.what() << '\n';
    }
}
