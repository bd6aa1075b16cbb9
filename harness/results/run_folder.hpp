#pragma once

#include <map>
#include <string>
#include <vector>

#include "results/summary.hpp"

namespace bench {

inline constexpr char summary_file_name[] = "summary.json";

/// In a run that `prune` has shrunk. Its summary is then the record, and it cannot be resumed.
inline constexpr char pruned_mark_name[] = "pruned.json";

/// The runs in a system's folder, the newest first.
std::vector<Path> runs_in(Path const& system_folder);

/// Their folders, in a folder of results.
std::vector<Path> systems_with_runs(Path const& results);

/// The folders of the systems that have runs, given one of them or a results folder. Throws
/// `InputError` if there are none.
std::vector<Path> systems_in(Path const& given);

/// A run's folder, given that, its summary, or a folder above runs, of which the newest is meant.
Path find_run(Path const& given);

/// A run as it stands on disk. The case files are the record; the summary's rows follow from them.
struct RunRecord {
  RunHeader header;
  std::vector<Case> plan{};
  Words damage{};
  std::map<std::string, CaseSummary> finished{};  ///< By the case's name.

  /// A damaged case file is named in `damage`, and its case counts as pending.
  static RunRecord load(Path const& folder);

  /// Null while the case is pending.
  CaseSummary const* find(Case const& key) const;

  Summary summary() const;
};

/// Writes a run, which no other process may write meanwhile.
class RunFolder {
 public:
  /// Makes a folder named for the header's date, or without one for the present second, and fills
  /// in the header's name and date.
  static RunFolder create(Path const& system_folder, RunHeader header);

  /// Throws `InputError` if another process is writing the run.
  static RunFolder reopen(Path const& folder);

  Path const& path() const { return path_; }
  RunRecord const& record() const { return record_; }

  /// Adds those that the run does not have yet.
  void plan(std::vector<Case> const& cases, std::vector<EngineRecord> const& engines);

  /// For a whole run at once. Readers see none of it until all is there.
  void store_all(std::vector<CaseResult> const& results);

  void store(CaseResult const& result);

 private:
  RunFolder(Path path, Descriptor lock, RunRecord record)
      : path_(std::move(path)), lock_(std::move(lock)), record_(std::move(record)) {}
  void write_case(CaseResult const& result);
  void write_summary() const;

  Path path_;
  Descriptor lock_;
  RunRecord record_;
};

}  // namespace bench
