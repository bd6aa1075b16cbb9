#include <cstdio>
#include <cstdlib>

#if defined(__x86_64__) && defined(__AVX2__)
namespace {

/// Runs before the other static initialisers, any of which may hold an instruction that would trap.
__attribute__((constructor(101), target("arch=x86-64"))) void check_cpu() {
  __builtin_cpu_init();
  if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma")) return;
  std::fputs(
      "showerbench: this build needs a CPU with AVX2 and FMA; for this one, configure with "
      "-DSHOWERBENCH_CPU_FLAGS=\n",
      stderr);
  std::_Exit(1);
}

}  // namespace
#endif
