// A program whose sampler does as much more work as the file "percent" in its folder says. With
// arguments it is a Google Benchmark program, and without them a plain command.

#include <benchmark/benchmark.h>

#include <fstream>
#include <iostream>

namespace {

int percent = 0;
int volatile bulk = 4000;  // Unknown to the compiler too, so that both loops are alike.

inline void spin(int count) {
  for (int i = 0; i < count; ++i) asm volatile("");
}

__attribute__((always_inline)) inline void sample_angle() { spin(1000 + 50 * percent); }

__attribute__((noinline)) void transport() {
  spin(bulk);
  sample_angle();
}

void shower(benchmark::State& state) {
  std::cout << "{ a line of its own\n";
  for ([[maybe_unused]] auto const iteration : state) transport();
}

BENCHMARK(shower);

}  // namespace

int main(int count, char** arguments) {
  std::ifstream("percent") >> percent;
  std::cout << "Loading tables\n";
  if (count == 1) {
    for (int event = 0; event < 5000; ++event) transport();
    return 0;
  }
  benchmark::Initialize(&count, arguments);
  benchmark::RunSpecifiedBenchmarks();
}
