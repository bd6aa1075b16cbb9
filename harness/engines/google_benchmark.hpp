#pragma once

#include "engines/engine.hpp"

namespace bench {

/// Drives any Google Benchmark program. Each benchmark is a problem, and an iteration a primary.
class GoogleBenchmark : public Engine {
 public:
  using Engine::Engine;

  bool simulates_showers() const override { return false; }
  std::vector<Problem const*> problems(std::vector<Problem> const&) const override {
    return Engine::problems(benchmarks_);
  }
  std::optional<std::string> limitation(Job const&) const override { return std::nullopt; }
  Command command(Job const& job, Work const& work) const override;
  Reading read(Job const& job, Work const& work, ProcessResult const& process) const override;

 private:
  void examine(Seconds timeout) override;

  std::vector<Problem> benchmarks_;
};

}  // namespace bench
