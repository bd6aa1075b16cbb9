#include <algorithm>
#include <cstdio>
#include <exception>

#include "benchmarks/benchmarks.hpp"

namespace {

/// The arguments or, if there are none, the geometries of the problems.
std::vector<std::filesystem::path> geometries(int argc, char** argv) {
  if (argc > 1) return {argv + 1, argv + argc};
  std::vector<std::filesystem::path> files;
  for (auto const& entry : std::filesystem::directory_iterator(SHOWERBENCH_GEOMETRIES)) {
    if (entry.path().extension() == ".gdml") files.push_back(entry.path());
  }
  std::ranges::sort(files);
  return files;
}

}  // namespace

int main(int argc, char** argv) {
  benchmark::Initialize(&argc, argv);
  try {
    shower::add_sampler_benchmarks();
    shower::add_table_benchmarks();
    for (auto const& file : geometries(argc, argv)) shower::add_navigation_benchmarks(file);
    shower::add_shower_benchmarks();
  } catch (std::exception const& error) {
    std::fprintf(stderr, "shower-benchmarks: %s\n", error.what());
    return 2;
  }
  bool const any_matched = benchmark::RunSpecifiedBenchmarks() > 0;
  benchmark::Shutdown();
  return any_matched ? 0 : 2;
}
