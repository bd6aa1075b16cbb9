#include <algorithm>
#include <cmath>
#include <set>
#include <sstream>

#include "engines/engine.hpp"
#include "support/error.hpp"
#include "support/words.hpp"

namespace bench {
namespace {

/// A POSIX extended regular expression that matches only this name.
std::string pattern_for(std::string_view name) {
  return "^" + escaped(name, R"(.[\()*+?{|^$)") + "$";
}

/// The library writes a counter that is not finite as a bare word.
std::string with_nulls(std::string_view text) {
  std::string json;
  bool is_quoted = false;
  while (!text.empty()) {
    std::size_t length = is_quoted && text[0] == '\\' ? 2 : 1;
    std::string_view piece = text.substr(0, length);
    is_quoted ^= piece == "\"";
    for (std::string_view const word : {"NaN", "-NaN", "Infinity", "-Infinity"}) {
      if (is_quoted || !text.starts_with(word)) continue;
      piece = "null";
      length = word.size();
    }
    json += piece;
    text.remove_prefix(std::min(length, text.size()));
  }
  return json;
}

/// A program with a reporter of its own ignores `--benchmark_out`.
JsonNode report_of(ProcessResult const& process) {
  if (!process.side_output.empty()) return parse_result(with_nulls(process.side_output));
  std::string_view const text = process.output;
  std::size_t const key = text.find("\"context\"");
  std::size_t const start = key == text.npos ? text.find('{') : text.rfind('{', key);
  std::size_t const end = text.rfind('}');
  return parse_result(with_nulls(start < end ? text.substr(start, end + 1 - start) : text));
}

/// From 1.9.0 on, a time is that of one thread's iteration, and no longer divided by the threads.
bool has_time_of_one_thread(JsonNode const& report) {
  auto const context = report.find("context");
  std::string const version = context ? context->optional_text("library_version").value_or("") : "";
  std::istringstream text(version.substr(version.starts_with('v') ? 1 : 0));
  std::pair<int, int> number;
  (text >> number.first).ignore() >> number.second;
  return number >= std::pair(1, 9);
}

double seconds_of(JsonNode const& run) {
  constexpr std::array<std::string_view, 4> units = {"s", "ms", "us", "ns"};
  return run["real_time"].positive_number() * std::pow(1e-3, run["time_unit"].one_of(units));
}

/// Drives any Google Benchmark program. Each benchmark is a problem, and an iteration a primary.
class GoogleBenchmark : public Engine {
 public:
  using Engine::Engine;

  bool simulates_showers() const override { return false; }
  std::vector<Problem const*> problems(std::vector<Problem> const&) const override {
    return Engine::problems(benchmarks_);
  }
  Command command(Job const& job, Work const& work) const override {
    return {.arguments = {"--benchmark_filter=" + pattern_for(job.problem.name),
                          "--benchmark_format=json", "--benchmark_out_format=json",
                          fmt::format("--benchmark_out={}", side_output_file),
                          fmt::format("--benchmark_min_time={:g}", work.seconds)},
            .folder = entry().folder,
            .has_side_output = true};
  }

  Reading read(Job const&, Work const&, ProcessResult const& process) const override {
    JsonNode const report = report_of(process);
    JsonNode const runs = report["benchmarks"];
    Sample sample;
    Sample aggregate;
    for (JsonNode const& run : runs.elements()) {
      for (std::string const key : {"error_message", "skip_message"}) {
        if (auto const message = run.optional_text(key)) throw InputError("{}", *message);
      }
      bool const is_aggregate = run.optional_text("run_type") == "aggregate";
      if (is_aggregate && run.optional_text("aggregate_name") != "mean") continue;
      // An aggregate's count is of repetitions, but its time is still that of an iteration.
      Sample& sum = is_aggregate ? aggregate : sample;
      std::int64_t const iterations = run["iterations"].integer(1);
      sum.threads = run.optional_count("threads");
      std::int64_t const sharing = has_time_of_one_thread(report) ? sum.threads.value_or(1) : 1;
      sum.primaries += iterations;
      sum.transport_seconds += iterations * seconds_of(run) / std::max<std::int64_t>(sharing, 1);
    }
    if (sample.primaries == 0) sample = aggregate;
    if (sample.primaries == 0) runs.fail("it holds no timed run");
    // The rest is the context, which holds the host's name.
    return {sample, runs};
  }

 private:
  void examine(Seconds timeout) override {
    auto const list = [&](Words arguments) {
      arguments.insert(arguments.begin(), "--benchmark_list_tests=true");
      return run_process(completed({arguments, entry().folder, "", timeout}, entry().program));
    };
    ProcessResult const process = list({});
    Words names = process.succeeded() ? lines_of(process.output) : Words();
    // What it prints when nothing matches is its own, though a date in that may have moved on.
    auto const shape = [](std::string line) {
      std::erase_if(line, [](unsigned char letter) { return std::isdigit(letter); });
      return line;
    };
    ProcessResult const none = list({"--benchmark_filter=^$"});
    for (std::string const& line :
         none.output == process.output ? Words() : lines_of(none.output)) {
      auto own = std::ranges::find(names, line);
      if (own == names.end()) own = std::ranges::find(names, shape(line), shape);
      if (own != names.end()) names.erase(own);
    }
    for (std::set<std::string> seen; std::string const& name : names) {
      if (!seen.insert(name).second) {
        throw InputError("{}: two benchmarks are named '{}'; give each a name of its own",
                         entry().program.string(), name);
      }
      benchmarks_.push_back(own_problem(name, "A benchmark of " + entry().name));
    }
    if (benchmarks_.empty()) {
      throw InputError("{}: it lists no benchmarks ({})", entry().program.string(),
                       process.describe());
    }
  }

  std::vector<Problem> benchmarks_;
};

}  // namespace

std::unique_ptr<Engine> make_google_benchmark(EngineEntry const& entry) {
  return std::make_unique<GoogleBenchmark>(entry);
}

}  // namespace bench
