#pragma once

#include <memory>
#include <vector>

#include "engines/engine.hpp"
#include "launch/launch.hpp"
#include "results/tuning.hpp"
#include "tasks/options.hpp"

namespace bench {

/// The problems, the system and the engines that the options name, on this machine.
class Workbench {
 public:
  /// Puts the system's environment into this process's. It starts no engine.
  explicit Workbench(CatalogOptions const& options, Seconds timeout = Seconds(30));
  explicit Workbench(MeasureOptions const& options)
      : Workbench(options.catalog, Seconds(options.timeout)) {
    // The temporary folder may be in memory, and other nodes do not see it.
    output_folder_ = Path(options.work) / "outputs";
  }

  System const& system() const { return system_; }
  Path system_folder(Path const& results) const { return results / system_.name; }
  Hardware const& detected() const { return detected_; }

  /// The engine that `--engine` replaces, and that builds make.
  EngineEntry const& main_engine() const { return engines_.front()->entry(); }
  bool simulates_showers() const { return engines_.front()->simulates_showers(); }
  bool has_quick_problems() const;
  bool has_file() const { return !file_.empty(); }

  /// That engine with another program, prepared.
  std::unique_ptr<Engine> variant(Path const& program, Path const& folder = ".") const;
  void use_program(Path const& program, Path const& folder = ".") {
    engines_.front() = variant(program, folder);
  }

  /// Null if the engine has none for the case.
  Problem const* find_problem(Engine const& engine, Case const& key) const;

  std::vector<Case> select(Selection const& selection);

  /// The main engine's case that the selection means. Throws `InputError`, naming the command, if
  /// there are several.
  Case one_case(Selection const& selection, std::string_view command);

  /// Throws `InputError` if a case's engine or problem is not here. The engine is not prepared.
  Job job(Case const& key);

  /// The same for several, with their engines prepared.
  std::vector<Job> prepared_jobs(std::vector<Case> const& cases);

  /// Prepared. Throws `InputError` unless it is a case of `shower-sim` that can run here.
  Job job_to_study(Case const& key);

  TuningConditions tuning_conditions(Job const& job) const;

  /// Those that have been prepared.
  std::vector<EngineRecord> engine_records() const;

  /// Tells standard error if the system has no file, or one that does not fit this machine.
  void note_system() const;

  Launch launch(MeasureOptions const& options) const;

 private:
  Engine& engine_of(Case const& key);

  Seconds timeout_;
  std::vector<Problem> problems_;
  std::vector<Path> data_;
  Hardware detected_;
  System system_;
  Path file_;  ///< The system's, if it has one.
  Division division_;
  Path output_folder_;
  std::vector<std::unique_ptr<Engine>> engines_;
  std::map<std::string, GeometryLookup> geometries_;  ///< By problem.
};

}  // namespace bench
