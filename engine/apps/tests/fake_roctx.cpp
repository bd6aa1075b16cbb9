// Stands in for AMD's ROCTX library, and prints each call to standard error.

#include <cstdio>

#pragma GCC visibility push(default)

extern "C" int roctxRangePushA(char const* name) { return std::fprintf(stderr, "push %s\n", name); }

extern "C" int roctxRangePop() { return std::fputs("pop\n", stderr); }
