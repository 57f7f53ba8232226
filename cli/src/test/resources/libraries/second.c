/* It is linked, preloaded and opened late. */
#include <stdio.h>

static __thread char calls[8000];
static int opened;

long second_value(long (*back)(long), long depth) { return back(depth); }
int count_calls(void) { return ++calls[7999] + opened++; }

#ifdef PRELOADED
int not_replaced(void) { return 1000; }
#endif
