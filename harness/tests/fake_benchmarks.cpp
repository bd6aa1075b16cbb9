// A Google Benchmark program whose times are given by FAKE_MILLISECONDS, and not spent.

#include <benchmark/benchmark.h>

#include <cstdlib>

namespace {

void timed(benchmark::State& state) {
  char const* const variable = std::getenv("FAKE_MILLISECONDS");
  for ([[maybe_unused]] auto const iteration : state) {
    state.SetIterationTime(1e-3 * state.range(0) * (variable ? std::atof(variable) : 1));
  }
}

void broken(benchmark::State& state) { state.SkipWithError("no such table"); }

BENCHMARK(timed)
    ->Name("sort<a+b>(x)")
    ->Arg(1)
    ->Arg(10)
    ->UseManualTime()
    ->Unit(benchmark::kMicrosecond);
BENCHMARK(broken);

}  // namespace
