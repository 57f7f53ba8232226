/* Only a call leads to the second function. */
__attribute__((noinline)) static int scaled(int x) { return x * 1234; }

__attribute__((section(".text.startup"))) int reset(volatile int *port) { return scaled(*port) + scaled(port[1]); }
