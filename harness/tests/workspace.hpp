#pragma once

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <nlohmann/json.hpp>
#include <string>
#include <vector>

#include "support/json.hpp"
#include "support/process.hpp"

namespace bench {

/// A scratch folder in which to run `showerbench` with the fake engine. It starts with the problems
/// `alpha` (quick and full) and `beta` (full), and the system `rig`: one core, `cpu` and `gpu`,
/// and no variations.
class Workspace : public testing::Test {
 protected:
  Workspace();
  ~Workspace() override;

  void write(Path const& file, std::string const& text) const;
  Json read(Path const& file) const;

  /// Applies a JSON merge patch to a file.
  void patch(Path const& file, std::string const& changes) const;

  void add_problem(std::string const& name) const;

  /// `fault` is one that fake_engine.cpp knows, or empty for none.
  void set_fault(std::string const& case_name, std::string const& fault) const;

  ProcessResult showerbench(Words arguments) const;

  /// `showerbench`, with the options that name `rig` and its problems.
  Command on_rig(std::string const& command, Words const& arguments) const;

  /// An executable that is the fake engine with this JSON merge patch on its script.
  void write_engine(Path const& file, std::string const& changes) const;
  void write_program(Path const& file, std::string const& text) const;

  /// Runs `rig`, and dates the run back so that the next need not wait for a new second.
  Path night(Words const& arguments = {});
  Path date_back();

  /// `CASE ASPECT VERDICT` for each bad verdict that a command prints, and each fault. Its exit
  /// code must agree.
  Words bad_verdicts(Words arguments) const;

  /// What `check` says of one aspect of a case.
  Json verdict(std::string const& case_name, std::string const& aspect) const;

  /// `showerbench run` on `rig`, with these further arguments.
  ProcessResult run(Words const& arguments = {}) const;

  /// The runs of `rig`, the newest first.
  std::vector<Path> runs() const;

  /// The newest run's summary, and one of its rows.
  Json summary() const;
  Json row(std::string const& case_name) const;

  /// `PROBLEM/MODE STATUS` for each row of the newest run.
  Words statuses() const;

  /// What the engine was given since the last call.
  std::vector<Json> take_inputs() const { return take_lines("inputs.jsonl"); }
  std::vector<Json> take_lines(Path const& file) const;

  /// Waits for a hanging engine to end, and says whether it got to the end of its sleep.
  bool engine_survived() const;

  /// The processes that were started from here and still run, once they have had time to end.
  Words processes_left() const;

  Path root;
  int nights = 0;
};

/// Expects exit code 2, no output, and one line of message that holds `cause`.
void expect_refusal(ProcessResult const& process, std::string const& cause);

}  // namespace bench
