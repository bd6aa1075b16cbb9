#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "catalog/node.hpp"
#include "results/summary.hpp"

namespace bench {

class Engine;

/// One case, ready to run on this machine.
struct Job {
  Case key;
  Engine const* engine;
  Problem const& problem;
  GeometryLookup geometry;
  Division division;
  Path output_folder{};  ///< Gets a scratch folder for each process. Empty: the temporary one.

  // Only `shower-sim` takes these.
  Settings settings{};
  std::optional<double> range_cut{};  ///< In place of the problem's.
  int ranks = 0;                      ///< Of MPI. 0 is without it.
  Words launcher{};                   ///< The command that starts them, or a profiler.
  int seed_offset = 0;                ///< Added to the problem's.
};

/// The same case with another engine.
inline Job with_engine(Job job, Engine const& engine) {
  job.engine = &engine;
  return job;
}

/// How much one process is to do. An engine goes by one or the other.
struct Work {
  std::int64_t primaries = 0;
  double seconds = 0;
  bool is_for_digest = false;
};

/// What an adapter makes of a program's output.
struct Reading {
  Sample sample;
  JsonNode result;  ///< The part of the output that is worth storing.
};

/// Adapts a program to the harness: it says how to start it, and how to read what it prints.
class Engine {
 public:
  explicit Engine(EngineEntry entry)
      : record_{entry.name, std::string(adapter_names[static_cast<int>(entry.adapter)]), {}},
        entry_(std::move(entry)) {}
  virtual ~Engine() = default;

  EngineEntry const& entry() const { return entry_; }
  EngineRecord const& record() const { return record_; }

  /// Asks the program about itself. Throws `InputError` if there is no such program.
  void prepare(Seconds timeout);
  bool is_prepared() const { return record_.sha256.has_value(); }

  /// Whether it runs the catalogue's problems. If not, it has its own once it is prepared, and goes
  /// by `Work::seconds`.
  virtual bool simulates_showers() const { return true; }
  virtual std::vector<Problem const*> problems(std::vector<Problem> const& catalogue) const;

  /// Its cases of a problem in a mode. `chosen` is what the system asks for.
  virtual std::vector<Case> cases(Problem const& problem, std::string const& mode,
                                  Choices const& /*chosen*/, Selection const& /*selection*/) const {
    return {{problem.name, mode, entry_.name, entry_.navigator, entry_.precision}};
  }

  virtual Path program_for(Job const& /*job*/) const { return entry_.program; }

  /// The job's primaries are rounded up to a multiple of this.
  virtual std::int64_t work_unit(Job const& /*job*/) const { return 1; }

  /// Why it cannot run a job, if it cannot.
  virtual std::optional<std::string> limitation(Job const& /*job*/) const { return std::nullopt; }

  /// The problem's input as the job's program takes it.
  virtual Json input_for(Job const& job) const;

  /// The arguments after the entry's own, the input, and what it needs of the environment.
  virtual Command command(Job const& job, Work const& work) const = 0;

  /// Throws `InputError` if the output is not that of the work asked for.
  virtual Reading read(Job const& job, Work const& work, ProcessResult const& process) const = 0;

  /// The cause of a failure, where the output gives it better than the log's last line.
  virtual std::optional<std::string> cause(std::string const& /*output*/) const {
    return std::nullopt;
  }

  /// Whether a process has ended by saying that it cannot do what is special about the job.
  virtual bool has_declined(Job const& /*job*/, ProcessResult const& /*process*/) const {
    return false;
  }

  /// Completes a `command` with the program, and with the entry's arguments and environment.
  Command completed(Command command, Path const& program) const;

 protected:
  virtual void examine(Seconds /*timeout*/) {}

  /// The entry's `input` merged into the adapter's.
  std::string patched(Json input) const;

  EngineRecord record_;

 private:
  EngineEntry entry_;
};

/// A text that a program has printed, as JSON. Throws `InputError`.
inline JsonNode parse_result(std::string_view text) {
  return JsonNode::parse(text, "the engine's result");
}

/// The entry's adapter, with its defaults filled in.
std::unique_ptr<Engine> make_engine(EngineEntry entry);

// The adapters, each in the file of its name.
std::unique_ptr<Engine> make_shower_sim(EngineEntry const& entry);
std::unique_ptr<Engine> make_celer_sim(EngineEntry const& entry);
std::unique_ptr<Engine> make_google_benchmark(EngineEntry const& entry);
std::unique_ptr<Engine> make_plain_command(EngineEntry const& entry);

}  // namespace bench
