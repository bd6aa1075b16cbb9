#include "backend/profiling/trace_file.hpp"

#include <unistd.h>

#include <cerrno>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <iterator>

#include "core/error.hpp"

namespace shower {
namespace {

constexpr std::uint64_t most_spans = 200'000;
constexpr std::size_t most_headcounts = 512;
constexpr double microseconds = 1e6;

std::string with_process_number(std::string name) {
  auto const place = name.find("%p");
  return place == std::string::npos ? name : name.replace(place, 2, std::to_string(::getpid()));
}

/// It is opened before the input is read, when nothing else tells it from one of the run's files.
std::FILE* open_trace(std::string const& name) {
  constexpr std::string_view opening = R"({"traceEvents":[)";
  std::string start(opening.size(), ' ');
  if (std::filesystem::is_regular_file(name) &&
      std::ifstream(name).read(start.data(), std::ssize(start)).gcount() > 0 && start != opening) {
    throw InputError("SHOWERBENCH_TRACE: it would replace {}, which is no trace", name);
  }
  return std::fopen(name.c_str(), "we");
}

}  // namespace

TraceFile::TraceFile(std::string name)
    : name_(with_process_number(std::move(name))), file_(open_trace(name_)) {
  if (file_ == nullptr) {
    throw InputError("SHOWERBENCH_TRACE: cannot write {}: {}", name_, std::strerror(errno));
  }
}

bool TraceFile::reserve_span() {
  std::scoped_lock const lock(mutex_);
  return ++spans_asked_ <= most_spans;
}

void TraceFile::add_span(std::string_view name, double start) {
  double const end = seconds();
  static int const process = ::getpid();
  thread_local int const thread = ::gettid();
  std::scoped_lock const lock(mutex_);
  fmt::format_to(std::back_inserter(spans_),
                 R"({}{{"name":"{}","ph":"X","pid":{},"tid":{},"ts":{:.3f},"dur":{:.3f}}})", ",\n",
                 name, process, thread, start * microseconds, (end - start) * microseconds);
}

void TraceFile::add_tracks(std::int64_t change, std::uint64_t rounds) {
  std::scoped_lock const lock(mutex_);
  now_ = {seconds(), now_.tracks + change, now_.rounds + rounds};
  if (!population_.empty() && now_.seconds < population_.back().seconds + interval_) return;
  population_.push_back(now_);
  if (population_.size() < most_headcounts) return;
  for (std::size_t i = 0; i < most_headcounts / 2; ++i) population_[i] = population_[2 * i];
  population_.resize(most_headcounts / 2);
  interval_ = 2 * (now_.seconds - population_.front().seconds) / most_headcounts;
}

void TraceFile::add_action_seconds(std::string_view action, double seconds) {
  std::scoped_lock const lock(mutex_);
  action_seconds_[action] += seconds;
}

void TraceFile::finish() {
  std::scoped_lock const lock(mutex_);
  if (!population_.empty() && population_.back().seconds < now_.seconds) {
    population_.push_back(now_);
  }
  std::string counters;
  std::string population;
  for (auto const& [seconds, tracks, rounds] : population_) {
    counters += fmt::format(
        R"({}{{"name":"tracks","ph":"C","pid":{},"ts":{:.3f},"args":{{"in flight":{}}}}})", ",\n",
        ::getpid(), seconds * microseconds, tracks);
    population +=
        fmt::format("{}[{:.9f},{},{}]", population.empty() ? "" : ",", seconds, tracks, rounds);
  }
  std::string actions;
  for (auto const& [name, seconds] : action_seconds_) {
    actions += fmt::format(R"({}"{}":{:.9f})", actions.empty() ? "" : ",", name, seconds);
  }
  std::string const text = fmt::format(
      R"({{"traceEvents":[
{{"name":"process_name","ph":"M","pid":{},"args":{{"name":"showerbench engine"}}}}{}{}],
"otherData":{{"spans_left_out":{},"cpu_actions":{{{}}},"population":[{}]}},
"format":1}}
)",
      ::getpid(), spans_, counters, spans_asked_ - std::min(spans_asked_, most_spans), actions,
      population);
  bool const is_written = std::fputs(text.c_str(), file_) >= 0;
  if (std::fclose(file_) != 0 || !is_written) {
    fmt::print(stderr, "SHOWERBENCH_TRACE: cannot write {}: {}\n", name_, std::strerror(errno));
  }
}

}  // namespace shower
