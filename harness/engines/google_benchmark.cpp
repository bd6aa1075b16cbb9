#include "engines/google_benchmark.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>
#include <sstream>

#include "support/error.hpp"

namespace bench {
namespace {

/// A POSIX extended regular expression that matches only this name.
std::string pattern_for(std::string_view name) {
  constexpr std::string_view special = R"(.[\()*+?{|^$)";
  std::string pattern = "^";
  for (char const letter : name) {
    if (special.find(letter) != special.npos) pattern += '\\';
    pattern += letter;
  }
  return pattern + "$";
}

double seconds_per_unit(JsonNode const& unit) {
  return std::pow(1e-3, unit.one_of(std::array<std::string_view, 4>{"s", "ms", "us", "ns"}));
}

}  // namespace

void GoogleBenchmark::examine(Seconds timeout) {
  auto const process =
      run_process(completed({{"--benchmark_list_tests=true"}, ".", "", timeout}, entry().program));
  std::istringstream lines(process.output);
  for (std::string name; process.succeeded() && std::getline(lines, name);) {
    if (name.empty() || std::ranges::count(benchmarks_, name, &Problem::name) > 0) continue;
    benchmarks_.push_back({.name = name,
                           .description = "A benchmark of " + entry().name,
                           .folder = std::filesystem::current_path(),
                           .geometry = "",
                           .outside = std::nullopt,
                           .suites = {suite_names.begin(), suite_names.end()},
                           .per_event = 1,
                           .digest_primaries = 1,
                           .max_lost_tracks = usual_max_lost_tracks,
                           .input = JsonNode::parse("{}", name)});
  }
  if (benchmarks_.empty()) {
    throw InputError("{}: it lists no benchmarks ({})", entry().program.string(),
                     process.describe());
  }
}

Command GoogleBenchmark::command(Job const& job, Work const& work) const {
  return {{"--benchmark_filter=" + pattern_for(job.problem.name), "--benchmark_format=json",
           fmt::format("--benchmark_min_time={:g}", work.seconds)}};
}

Reading GoogleBenchmark::read(Job const&, Work const&, JsonNode const& output) const {
  JsonNode const runs = output["benchmarks"];
  Sample sample;
  for (JsonNode const& run : runs.elements()) {
    for (std::string const key : {"error_message", "skip_message"}) {
      if (auto const message = run.optional_text(key)) throw InputError("{}", *message);
    }
    if (run.optional_text("run_type") == "aggregate") continue;
    std::int64_t const iterations = run["iterations"].integer(1);
    sample.primaries += iterations;
    sample.transport_seconds +=
        iterations * run["real_time"].positive_number() * seconds_per_unit(run["time_unit"]);
    sample.threads = run.optional_count("threads");
  }
  if (sample.primaries == 0) runs.fail("it holds no timed run");
  // The rest is the context, which holds the host's name.
  return {sample, runs};
}

}  // namespace bench
