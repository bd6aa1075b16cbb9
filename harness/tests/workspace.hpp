#pragma once

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <nlohmann/json.hpp>
#include <string>
#include <vector>

#include "support/json.hpp"
#include "support/process.hpp"

namespace bench {

using Words = std::vector<std::string>;

/// A scratch folder in which to run `showerbench` with the fake engine. It starts with the problems
/// `alpha` (quick and full) and `beta` (full), and the system `rig`: one core, `cpu` and `gpu`.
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
  std::vector<Json> take_inputs() const;

  /// Waits for a hanging engine to end, and says whether it got to the end of its sleep.
  bool engine_survived() const;

  Path root;
};

/// Expects exit code 2, no output, and one line of message that holds `cause`.
void expect_refusal(ProcessResult const& process, std::string const& cause);

}  // namespace bench
