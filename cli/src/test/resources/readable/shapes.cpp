#include <cstdio>

namespace geo {
struct Shape {
    virtual ~Shape() {}
    virtual int area() const = 0;
    virtual const char *name() const { return "shape"; }
};

struct Printable {
    virtual void print() const { puts("printable"); }
};

struct Box : Shape, Printable {
    int width = 2, height = 3;
    int area() const override { return width * height; }
    void print() const override { printf("box %d\n", width); }
};

struct Dot : Shape {
    int area() const override { return 77; }
};
}

__attribute__((noinline)) geo::Shape *make(int count) {
    if (count > 1) return new geo::Box;
    return new geo::Dot;
}

int main(int argc, char **) {
    geo::Shape *shape = make(argc);
    printf("%s %d\n", shape->name(), shape->area());
    if (auto *printable = dynamic_cast<geo::Printable *>(shape)) printable->print();
    delete shape;
}
